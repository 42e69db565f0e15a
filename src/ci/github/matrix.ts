import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/group-by.js';
import { asList, isMapping, type Mapping } from '../yaml-file.js';
import { type Lookup, resolveValue, UNKNOWN } from './expression.js';

const MAX_COMBINATIONS = 256;
/** Keys that divide the work, so that each value is a check of its own. Others repeat it on another platform. */
const DIVIDES_WORK =
  /^(task|script|command|cmd|run|check|package|pkg|project|workspace|service|app|(working[-_])?dir(ectory)?|folder|path|module|crate|suite|component|group|partition|split|shard.*)s?$/i;
const UNUSUAL =
  /nightly|beta|canary|head|next|pre|dev|pypy|jruby|truffle|low|min|oldest|msrv|arm|aarch|musl|i686|wasm|valgrind|sanitiz|[atm]san|clang|true/gi;

/** A job's combinations as GitHub forms them. Undefined if only CI can compute them. */
export function combinationsOf(field: unknown, lookup: Lookup): Mapping[] | undefined {
  const matrix = resolveValue(field ?? {}, lookup);
  if (!isMapping(matrix)) return undefined;
  const { include, exclude, ...axes } = matrix;
  const entries = (list: unknown): Mapping[] => asList(resolveValue(list, lookup)).filter(isMapping);
  if (resolveValue(include, lookup) === UNKNOWN && Object.keys(axes).length === 0) return undefined;

  let product: Mapping[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [key, values] of Object.entries(axes)) {
    const resolved = asList(resolveValue(values, lookup)).map((value) => resolveValue(value, lookup));
    product = product
      .flatMap((row) => resolved.map((value) => ({ ...row, [key]: value })))
      .slice(0, MAX_COMBINATIONS);
  }
  const kept = product.filter(
    (row) =>
      !entries(exclude).some((entry) =>
        Object.keys(entry).every((key) => isDeepStrictEqual(entry[key], row[key])),
      ),
  );
  const added = entries(include).filter((entry) => {
    const fitting = kept.filter((row) =>
      Object.keys(entry).every((key) => !(key in axes) || isDeepStrictEqual(entry[key], row[key])),
    );
    for (const row of fitting) Object.assign(row, entry);
    return fitting.length === 0;
  });
  return kept.length + added.length > 0 ? [...kept, ...added].slice(0, MAX_COMBINATIONS) : [{}];
}

/** For each part of the work, the most ordinary combination: the first, among equals. */
export function chooseCombinations(combinations: Mapping[]): Mapping[] {
  const oddness = (row: Mapping): number =>
    Object.keys(row).length + 10 * (JSON.stringify(Object.values(row)).match(UNUSUAL)?.length ?? 0);
  const parts = groupBy(combinations, (row) =>
    JSON.stringify(Object.entries(row).filter(([key]) => DIVIDES_WORK.test(key))),
  );
  return [...parts.values()].flatMap((rows) => rows.toSorted((a, b) => oddness(a) - oddness(b)).slice(0, 1));
}
