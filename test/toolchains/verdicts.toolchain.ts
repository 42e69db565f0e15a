import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openAgentContext } from '../../src/engine/agents/context.js';
import { GateRunner } from '../../src/engine/gates/runner.js';
import { openProject } from '../../src/engine/startup/project.js';
import { Pool } from '../../src/engine/worktrees/pool.js';
import { Project, SUPERVISE } from '../support/project.js';
import { LANGUAGES, type Language, type Model } from './languages.js';
import { provideNodeTools, sh } from './tools.js';

const RUNS = Number(process.env.VERDICT_RUNS ?? 4);
const SEED = Number(process.env.VERDICT_SEED ?? 1);

const START: Model = {
  modules: { one: 1, two: 2 },
  tests: {
    first: { module: 'one', expects: 1 },
    second: { module: 'two', expects: 2 },
    third: { module: 'gen', expects: 0 },
  },
  schema: 'gen',
};

/** `isWhole`: the tests follow the change. `isDropped`: it does not land even if it is green, as behind a red one. */
const step = fc.record({
  kind: fc.constantFrom('add', 'rename', 'delete', 'edit', 'regenerate'),
  pick: fc.nat(9),
  isWhole: fc.boolean(),
  isDropped: fc.nat(4).map((draw) => draw === 0),
});

function change(before: Model, { kind, pick, isWhole }, serial: number): Model {
  const model = structuredClone(before);
  const { modules, tests } = model;
  const names = Object.keys(modules);
  const chosen = kind === 'regenerate' ? model.schema : names[pick % names.length];
  const users = Object.keys(tests).filter((name) => isWhole && tests[name].module === chosen);
  const fresh = `${kind === 'regenerate' ? 'gen' : 'module'}${serial}`;
  if (kind === 'add' || chosen === undefined) {
    modules[fresh] = pick;
    tests[`test${serial}`] = { module: fresh, expects: isWhole ? pick : pick + 1 };
  } else if (kind === 'edit') {
    modules[chosen] = (modules[chosen] + 1) % 10;
    for (const name of users) tests[name].expects = modules[chosen];
  } else if (kind === 'delete') {
    delete modules[chosen];
    for (const name of users) delete tests[name];
  } else {
    if (kind === 'regenerate') model.schema = fresh;
    else modules[fresh] = modules[chosen];
    delete modules[chosen];
    for (const name of users) tests[name].module = fresh;
  }
  return model;
}

/** Gates the start and each step in one reused checkout, and in a fresh clone. Returns both lists of verdicts. */
async function judge(language: Language, steps, settings = {}) {
  const project = new Project({ settings: { setup: language.setup, gates: language.gates, ...settings } });
  try {
    provideNodeTools(project);
    const gate = await openGates(project);
    const verdicts = { reused: [], fresh: [] };
    let landed = START;
    for (const [serial, next] of [undefined, ...steps].entries()) {
      const model = next ? change(landed, next, serial) : START;
      project.git('rm', '-r', '--quiet', '--ignore-unmatch', 'src', 'test');
      project.write({ ...language.files(model), schema: model.schema });
      project.git('add', '--all');
      project.git('commit', '--quiet', '--allow-empty', '--message', 'Candidate');
      verdicts.reused.push(await gate(project.git('rev-parse', 'HEAD')));
      verdicts.fresh.push(inFreshClone(project, language));
      if (verdicts.fresh.at(-1) === 'green' && !next?.isDropped) landed = model;
    }
    return verdicts;
  } finally {
    await project.remove();
  }
}

async function openGates({ root, env }: Project) {
  const project = await openProject({ cwd: root, env, flags: {} });
  const context = {
    ...(await openAgentContext(project, { env, copies: new Set(), self: [process.execPath, SUPERVISE] })),
    recorder: { record: () => {}, warn: (text) => expect.unreachable(text) },
    planFiles: { checkout: root },
  };
  const runner = new GateRunner(context, new Pool(context));
  const checks = project.settings.gates.map((gate) => ({ ...gate, title: gate.name }));
  return async (commit: string) =>
    (await runner.run({ id: 1, commit, checks, triesSetup: false }, new AbortController().signal)).result
      .verdict;
}

function inFreshClone(project: Project, { setup, gates }: Language) {
  const clone = mkdtempSync(join(project.scratch, 'clone-'));
  project.git('clone', '--quiet', '.', clone);
  return [setup, ...gates].every((line) => !sh(project, line, clone).failed) ? 'green' : 'red';
}

test.each(Object.keys(LANGUAGES))('with %s, every verdict is that of a fresh clone', async (name) => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 12 }), async (steps) => {
      const { reused, fresh } = await judge(LANGUAGES[name], steps);
      expect(fresh[0]).toBe('green');
      expect(reused).toEqual(fresh);
      for (const verdict of fresh.slice(1)) seen.add(verdict);
    }),
    { seed: SEED, numRuns: RUNS, endOnFailure: true },
  );
  expect([...seen].sort()).toEqual(['green', 'red']);
});

test.each(Object.keys(LANGUAGES))('with %s, keeping all output would give a wrong verdict', async (name) => {
  const rename = { kind: 'rename', pick: 0, isWhole: false, isDropped: false };
  expect(await judge(LANGUAGES[name], [rename], { keep: ['**'] })).toEqual({
    reused: ['green', 'green'],
    fresh: ['green', 'red'],
  });
});
