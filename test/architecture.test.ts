import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findCycle } from '../src/core/plan/graph.js';

const SOURCE = join(import.meta.dirname, '../src');

const FOUNDATIONS = ['core', 'config', 'plan', 'git', 'process', 'agents'];

/** The other folders that each may import, besides `base`. */
const MAY_IMPORT = {
  base: [],
  core: [],
  config: ['core'],
  plan: ['core'],
  git: ['core'],
  process: ['core'],
  agents: ['core', 'process'],
  checks: FOUNDATIONS,
  ci: ['config', 'git', 'checks'],
  engine: [...FOUNDATIONS, 'checks'],
  remote: [...FOUNDATIONS, 'checks', 'engine'],
  temporal: ['remote'],
  report: ['core'],
  tui: ['core', 'report'],
  cli: [...FOUNDATIONS, 'checks', 'ci', 'engine', 'remote', 'report', 'tui'],
};

const NOT_FOR_THE_CORE = [
  'base/asset-path.ts',
  'base/coalesce.ts',
  'base/durable.ts',
  'base/encoding.ts',
  'base/yaml-bounds.ts',
  'base/remove-tree.ts',
];
const PURE_PACKAGES = ['zod', 'picomatch', 'fastest-levenshtein'];
const IMPURE =
  /\b(Date\.now|new Date\(\)|Math\.random|(process|console|performance|crypto|globalThis)\.\w|(set(Timeout|Interval|Immediate)|fetch|require)\(|await )/;

const modules = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => {
    const text = readFileSync(join(SOURCE, path), 'utf8');
    const imports = [...text.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)].map(([, name]) => name);
    return { path, folder: path.split('/')[0], text, imports };
  });

test('every folder has its place in the table', () => {
  expect(modules.length).toBeGreaterThan(0);
  expect(modules.filter(({ folder }) => !(folder in MAY_IMPORT)).map(({ path }) => path)).toEqual([]);
});

test('imports go one way', () => {
  const crossings = modules.flatMap(({ path, folder, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => ({ path, folder, into: join(dirname(path), name).split('/')[0] }))
      .filter(({ into }) => into !== folder),
  );
  expect(crossings).toContainEqual(expect.objectContaining({ folder: 'cli', into: 'engine' }));
  expect(
    crossings.filter(({ folder, into }) => into !== 'base' && !MAY_IMPORT[folder]?.includes(into)),
  ).toEqual([]);
});

test('only src/temporal knows Temporal, and it takes nothing but types from the rest', () => {
  const users = modules.filter(({ imports }) => imports.some((name) => name.startsWith('@temporalio/')));
  expect([...new Set(users.map(({ folder }) => folder))]).toEqual(['temporal']);
  const borrowers = modules.filter(
    ({ folder, text }) => folder === 'temporal' && /^import (?!type )[^;]*'\.\.\//m.test(text),
  );
  expect(borrowers.map(({ path }) => path)).toEqual([]);
});

test('no file imports itself through others, not even for a type', () => {
  const stem = (path) => path.replace(/\.\w+$/, '');
  const nodes = modules.map(({ path, imports }) => ({
    id: stem(path),
    after: imports.filter((name) => name.startsWith('.')).map((name) => stem(join(dirname(path), name))),
  }));
  expect(nodes).toContainEqual({ id: 'core/decide', after: expect.arrayContaining(['core/state']) });
  expect(findCycle(nodes)).toBeUndefined();
});

test('the core, and what it uses of base, has no I/O, clock or randomness', () => {
  const faults = modules
    .filter(
      ({ folder, path }) => folder === 'core' || (folder === 'base' && !NOT_FOR_THE_CORE.includes(path)),
    )
    .flatMap(({ path, text, imports }) => {
      const packages = imports.filter((name) =>
        name.startsWith('.')
          ? NOT_FOR_THE_CORE.includes(join(dirname(path), name).replace(/js$/, 'ts'))
          : !PURE_PACKAGES.includes(name),
      );
      const lines = text.split('\n').filter((line) => !/^\s*(\/?\*|\/\/)/.test(line) && IMPURE.test(line));
      return [...packages, ...lines].map((fault) => `${path}: ${fault.trim()}`);
    });
  expect(faults).toEqual([]);
});
