import { globSync } from 'tinyglobby';
import type { LeftOut } from '../job.js';
import { asList, isMapping, type Mapping, REFERENCE, readYamlFile } from '../yaml-file.js';

export const MAIN_FILE = '.gitlab-ci.yml';
const MAX_FILES = 150;
/** GitLab's own bound for `extends` and `!reference`, give or take one. */
const MAX_DEPTH = 11;
const MAX_VALUES = 200_000;

export interface Configuration {
  /** By top-level key, with `extends` and `!reference` resolved. */
  entries: Mapping;
  /** The file that last defined each key. */
  files: Map<string, string>;
  leftOut: LeftOut[];
}

/** `.gitlab-ci.yml`, merged with the local files that it includes. */
export function readConfiguration(top: string): Configuration {
  const files = new Map<string, string>();
  const leftOut: LeftOut[] = [];
  const opened = new Set<string>();
  const load = (path: string): Mapping => {
    if (opened.has(path) || opened.size >= MAX_FILES) return {};
    opened.add(path);
    const file = readYamlFile(top, path);
    if (!file.ok) {
      leftOut.push({ origin: path, reason: file.error });
      return {};
    }
    const { include, ...own } = file.value;
    const included = asList(include).flatMap((entry) => {
      const local = isMapping(entry) ? entry.local : entry;
      if (typeof local === 'string' && !/^https?:/.test(local)) return localFiles(top, local).map(load);
      leftOut.push({
        origin: path,
        what: `include ${JSON.stringify(entry)}`,
        reason: 'it is not in this repository',
      });
      return [];
    });
    for (const key of Object.keys(own)) files.set(key, path);
    return [...included, own].reduce(merge, {});
  };

  const raw = load(MAIN_FILE);
  try {
    return { entries: resolveReferences(resolveExtends(raw)), files, leftOut };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { entries: {}, files, leftOut: [...leftOut, { origin: MAIN_FILE, reason: error.message }] };
  }
}

function localFiles(top: string, pattern: string): string[] {
  const path = pattern.replace(/^\.?\//, '');
  // To GitLab, `**.yml` is any such file at any depth.
  const glob = path.replace(/\*\*(?=[^/])/, '**/*');
  return path.includes('*') && !path.includes('..')
    ? globSync(glob, { cwd: top, dot: true, ignore: ['**/node_modules'] }).sort()
    : [path];
}

function resolveExtends(raw: Mapping): Mapping {
  const resolved = new Map<string, unknown>();
  const resolve = (name: string): unknown => {
    if (resolved.has(name)) return resolved.get(name);
    const entry = Object.hasOwn(raw, name) ? raw[name] : undefined;
    // Set first, so that a job which extends itself ends.
    resolved.set(name, entry);
    if (!isMapping(entry)) return entry;
    const parents = asList(entry.extends).map((parent) => resolve(String(parent)));
    resolved.set(name, [...parents.filter(isMapping), entry].reduce(merge, {}));
    return resolved.get(name);
  };
  return Object.fromEntries(Object.keys(raw).map((name) => [name, resolve(name)]));
}

function resolveReferences(entries: Mapping): Mapping {
  let valuesLeft = MAX_VALUES;
  const resolve = (value: unknown, depth: number): unknown => {
    if (depth > MAX_DEPTH || --valuesLeft < 0) throw new RangeError('its references are nested too deep');
    if (Array.isArray(value)) return value.flatMap((each) => resolve(each, depth));
    if (!isMapping(value)) return value;
    if (!(REFERENCE in value)) return resolveIn(value, depth);
    const path = asList(value[REFERENCE]).map(String);
    const target = path.reduce<unknown>(
      (parent, key) => (isMapping(parent) ? parent[key] : undefined),
      entries,
    );
    // One that leads into another repository stays as it is, and fails its job's schema.
    return target === undefined ? value : resolve(target, depth + 1);
  };
  const resolveIn = (values: Mapping, depth: number): Mapping =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, resolve(value, depth)]));
  return resolveIn(entries, 0);
}

/** Mappings are merged at any depth, and anything else is replaced. */
function merge(base: Mapping, over: Mapping): Mapping {
  const merged = Object.entries(over).map(([key, value]) => {
    const earlier = base[key];
    return [
      key,
      isMapping(earlier) && isMapping(value) && !(REFERENCE in value) && !(REFERENCE in earlier)
        ? merge(earlier, value)
        : value,
    ];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
