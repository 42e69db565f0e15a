import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../../base/user-error.js';
import { fileAndLine, MAX_ITEMS, type TextEdit, tooManyItems } from '../format.js';
import { addMembers, removeMembers } from './commas.js';
import type { OffsetRange, OffsetText } from './offset-text.js';
import type { JsonRow, JsonTable, RowValues } from './table.js';

/** Parses the JSON in `range`, which may have comments and trailing commas. Offsets count from its start. */
export function parseJson(source: OffsetText, { start, end }: OffsetRange, path: string): Node {
  const errors: ParseError[] = [];
  const refusal = (offset: number, cause: string): UserError =>
    new UserError(
      `${fileAndLine(path, source.lineAt(start + offset))}: the plan is not valid JSON: ${cause}`,
      'Correct it there, or just before.',
    );
  let root: Node | undefined;
  try {
    root = parseTree(source.text.slice(start, end), errors, { allowTrailingComma: true });
  } catch {
    throw refusal(0, 'it is nested too deeply');
  }
  const [error] = errors;
  if (error)
    throw refusal(
      error.offset,
      printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase(),
    );
  if (!root) throw refusal(0, 'it is empty');
  return root;
}

/** The value under `key`. Of two, the last counts, as for `JSON.parse`. */
export function propertyOf(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

export function jsonTable(source: OffsetText, list: Node, path: string): JsonTable {
  const nodes = list.children ?? [];
  const excess = nodes[MAX_ITEMS];
  if (excess) throw tooManyItems(path, source.lineAt(excess.offset));
  const rows = nodes.map((node) => jsonRow(source, node, 0));
  const step = /\n([ \t]+)\S/.exec(source.text)?.[1] ?? '';
  return {
    rows,
    append(added) {
      const last = nodes.at(-1);
      const isSpread = !last || source.lineAt(last.offset) !== source.lineAt(last.offset + last.length);
      const members = added.map((values) => JSON.stringify(values, null, isSpread ? step : ''));
      if (last) return addMembers(source, rangeOf(last, 0), members);
      const margin = step && `\n${source.indentAt(list.offset)}`;
      const text = members.map((member) => `\n${member}`.replaceAll('\n', margin + step)).join(',');
      return [source.insert(list.offset + 1, list.length === 2 ? text + margin : text)];
    },
    remove: (gone) =>
      removeMembers(
        source,
        nodes.map((node) => rangeOf(node, 0)),
        (at) => gone.has(rows[at] as JsonRow),
      ),
  };
}

/** `base` is where the text that `node` was parsed from starts. */
export function jsonRow(source: OffsetText, node: Node, base: number): JsonRow {
  return {
    line: source.lineAt(base + node.offset),
    data: getNodeValue(node),
    set: (values) => setKeys(source, node, base, values),
    drop(key, isGone) {
      const list = propertyOf(node, key);
      if (list?.type !== 'array')
        return list && isGone(getNodeValue(list)) ? setKeys(source, node, base, { [key]: [] }) : [];
      const gone = (list.children ?? []).map((member) => isGone(getNodeValue(member)));
      if (!gone.includes(true)) return [];
      const isPlain = !source.text.slice(base + list.offset, base + list.offset + list.length).includes('/');
      if (isPlain && !gone.includes(false)) return [source.replace(rangeOf(list, base), '[]')];
      return removeMembers(
        source,
        (list.children ?? []).map((member) => rangeOf(member, base)),
        (at) => gone[at] === true,
      );
    },
  };
}

function setKeys(source: OffsetText, object: Node, base: number, values: RowValues): TextEdit[] {
  const edits: TextEdit[] = [];
  const added: string[] = [];
  const last = object.children?.at(-1);
  const colon = last && source.matchAt(base + last.offset, /"[^"]*":\S/y) ? ':' : ': ';
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const json = JSON.stringify(value);
    const old = propertyOf(object, key);
    if (!old) added.push(`${JSON.stringify(key)}${colon}${json}`);
    else if (JSON.stringify(getNodeValue(old)) !== json) edits.push(source.replace(rangeOf(old, base), json));
  }
  return last ? [...edits, ...addMembers(source, rangeOf(last, base), added)] : edits;
}

function rangeOf({ offset, length }: Node, base: number): OffsetRange {
  return { start: base + offset, end: base + offset + length };
}
