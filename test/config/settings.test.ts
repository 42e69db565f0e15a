import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings, requireGates } from '../../src/config/settings.js';
import { SAVED } from '../plan/saved.js';
import { project } from './project.js';

function load(yaml, flags = {}) {
  const root = project({ 'supervise.yaml': yaml });
  return loadSettings(root, flags, root);
}

const CLAUDE = { use: 'claude', args: [], env: {} };

test.each(['', '# nothing yet\n', '---\n', 'limits:\nroles:\ncopy:\nslots:\ngates:\npush: null\n'])(
  '%j gives the defaults',
  (yaml) => {
    expect(load(yaml)).toMatchObject({
      workers: 4,
      agent: CLAUDE,
      roles: { scheduler: CLAUDE, reviewer: CLAUDE, resolver: CLAUDE, critic: CLAUDE },
      slots: { build: 2, test: 1 },
      batch: 32,
      ports: 20_000,
      isolation: 'auto',
      gatesFrom: 'none',
      limits: { attempts: 3, attemptTimeMs: 2_700_000, memoryBytes: 2 ** 33, tokens: undefined },
    });
  },
);

test.each(Object.entries(SAVED))('reads a file saved as %s', (_, save) => {
  const yaml = `target: 1.10
agent: {command: ./agent, env: {DEBUG: 1}}
roles:
  reviewer: {use: claude, model: haiku, args: [--x], prices: {input: 1, output: 5}}
  critic: off
gates:
  - {name: types, run: npx tsc, slot: build, timeout: 1h30m}
  - true
  - true
slots: {test: 3}
isolation: off
limits:
  tokens: 200_000
  cost: 2.5
  output: 1.5MB
  backoff: 0ms
`;
  const settings = load(save(yaml));
  expect(settings).toMatchObject({
    target: '1.10',
    agent: { command: './agent', env: { DEBUG: '1' } },
    gates: [
      { name: 'types', run: 'npx tsc', slot: 'build', timeoutMs: 5_400_000 },
      { name: 'true', run: 'true', slot: 'test', timeoutMs: 1_800_000 },
      { name: 'true-2', run: 'true' },
    ],
    slots: { build: 2, test: 3 },
    isolation: 'off',
    limits: { tokens: 200_000, costUsd: 2.5, outputBytes: 1_572_864, backoffMs: 0 },
  });
  expect(settings.roles).toEqual({
    reviewer: { ...CLAUDE, model: 'haiku', args: ['--x'], prices: { input: 1, output: 5, cached: 1 } },
  });
});

test('flags win, and paths start from where they were written', () => {
  const root = project({
    'supervise.yml': 'plan: a.md\nworktrees: w\nspecs: ./docs/\nworkers: 2\ngates: [a]',
  });
  const cwd = join(root, 'sub');
  expect(loadSettings(root, {}, cwd)).toMatchObject({
    file: join(root, 'supervise.yml'),
    plan: join(root, 'a.md'),
    worktrees: join(root, 'w'),
    specs: 'docs',
  });
  const flagged = loadSettings(root, { plan: 'b.md', workers: '8', gate: ['b'], agentCommand: 'x' }, cwd);
  expect(flagged).toMatchObject({
    plan: join(cwd, 'b.md'),
    workers: 8,
    gates: [{ run: 'b' }],
    gatesFrom: 'flags',
  });
  expect(flagged.roles).toEqual({});
});

test('only --no-gates allows a run without gates', () => {
  expect(() => requireGates(load('gates: []'), {})).toThrow('--no-gates');
  const settings = load('gates: [a]', { noGates: true });
  expect(settings).toMatchObject({ gates: [], gatesFrom: 'flags' });
  expect(() => requireGates(settings, { noGates: true })).not.toThrow();
});

test.each([
  ['batch: 1\nwrokers: 2', /^supervise.yaml:2: unknown key "wrokers"\nDid you mean "workers"/],
  ['limits:\n  atempts:', /:2: unknown key "limits.atempts"\nDid you mean "attempts"/],
  ['\nworkers: 257', /:2: workers: expected a whole number from 0 to 256, but got 257/],
  ['temporal: https://box:7233', /:1: temporal.*: expected a host and port/],
  ['limits:\n  silence: 10', /:2: limits.silence: expected a duration .* but got 10/],
  ['limits: {runTime: 30d}', /limits.runTime: expected a duration from 1ms to 24d/],
  ['agent: cloud', /:1: agent: expected the name of an agent CLI \(claude.*but got cloud/],
  ['agent: {use: claude, command: x}', /agent: expected only one of "use" and "command"/],
  ['agent: {acp: x, command: y}', /agent: expected only one of "command" and "acp"/],
  ['agent: {acp: x, model: y}', /an "acp" line holds its own arguments/],
  ['agent: {acp: ""}', /agent.acp: expected a shell line/],
  ['agent: {acp: x}\nescalate: opus', /reads as a model, but the agent is an ACP line/],
  ['gates:\n  - a\n  - name: b', /:3: gates\[1\].run: expected a shell line.*nothing\nAdd gates\[1\].run/],
  ['gates:\n  - {run: a, slot: tset}', /:2: gates\[0\].slot: .*\nDid you mean "test"/],
  ['slots: {tests: 2}', /slots.tests: .*\nDid you mean "test"/],
  ['gates:\n  - ! grep TODO', /:2: YAML reads "!" as a tag\nPut a value in quotes/],
  ['gates:\n  - echo a: b', /:2: .*\nPut a shell line in quotes/],
  ['protect:\n  - *.md', /:2: YAML reads "\*.md" as an alias/],
  ['workers: 1\nworkers: 2', /:2: not valid YAML.*\nKeep one/],
  ['```yaml\nworkers: 2\n```', /:1: the file starts with a Markdown fence/],
  ['- a', /:1: the file: expected "key: value" pairs/],
])('refuses %j', (yaml, message) => {
  expect(() => load(yaml)).toThrow(message);
});

test.each([
  [{ workers: '-1' }, '--workers: expected a whole number from 0 to 256, but got "-1"'],
  [{ temporal: 'box:7233', repo: '--upload-pack=x' }, '--repo: expected a git remote'],
  [{ repo: 'origin' }, '--repo is for remote workers'],
  [{ agent: 'claude', agentCommand: 'x' }, '--agent and --agent-command'],
  [{ gate: ['x'], noGates: true }, '--gate and --no-gates'],
  [{ gate: [' '] }, '--gate: expected a shell line'],
  [{ target: '-f' }, '--target: expected a branch name'],
  [{ config: 'missing.yaml' }, '--config: there is no file'],
])('refuses the flags %j', (flags, message) => {
  expect(() => load('', flags)).toThrow(message);
});

test.each([
  ['agent:', 'agent: expected the name of an agent CLI'],
  ['agent: ~', 'agent: expected the name of an agent CLI'],
  ['agent: {use: claude, model: }', 'agent.model: expected the name of a model'],
  ['workers:', 'workers: expected a whole number'],
  ['setup:', 'setup: expected a shell line'],
  ['push:', 'push: expected the name of a remote'],
  ['escalate:', 'escalate: expected'],
  ['copy:\nroles:\n  reviewer:', 'supervise.yaml:3: roles.reviewer: expected'],
  ['limits:\n  cost: # 20', 'supervise.yaml:2: limits.cost: expected US dollars'],
  ['gates:\n  - run: make\n    timeout:', 'gates[0].timeout: expected a duration'],
])('a key with no value is refused: %j', (yaml, problem) => {
  expect(() => load(yaml)).toThrow(problem);
  expect(() => load(yaml)).toThrow(/but got nothing\nGive \S+ a value, or remove it/);
});

const repeated = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');

test.each([
  ['brackets', '['.repeat(100_000), '1: the file is nested more than 100 deep'],
  ['dashes', '- '.repeat(50_000), '1: the file is nested more than 100 deep'],
  ['indents', repeated(1000, (n) => `${' '.repeat(n)}a:`), '100: the file is nested more than 100 deep'],
  ['aliases', `a: &a x\ncopy:\n${'- *a\n'.repeat(30_000)}`, '1003: the file has more than 1,000 aliases'],
  ['keys', repeated(60_000, (n) => `k${n}: 1`), '2501: the file has more than 5,000 keys and values'],
])('too many %s are refused before the parse', (_, yaml, problem) => {
  expect(() => load(yaml)).toThrow(`supervise.yaml:${problem}`);
});

test('what only looks nested, in a script or over many lines, is not', () => {
  const gates = repeated(200, (n) => `  - name: g${n}\n    run: |\n      echo ${'['.repeat(200)}`);
  expect(load(`precheck: &line make\ngoal: {until: *line}\ngates:\n${gates}`).gates).toHaveLength(200);
});
