import { expect, test } from 'vitest';
import { createProject, planOf } from '../../support/project.js';
import { inTurn, ONE_TRY, scripted } from '../../support/scripts.js';

/** Like most compilers, it never removes the output of a source that is gone. */
const BUILD = 'mkdir -p dist && cp src/* dist';
const RUN = 'for file in dist/*.test.sh; do sh -e "$file" || exit; done';
const FILES = {
  '.gitignore': 'dist/\ncache/\n',
  'src/lib.sh': 'true\n',
  'src/lib.test.sh': '. dist/lib.sh\n',
};

test('output of an earlier commit cannot pass a broken one, and one gate builds for the next', async () => {
  const project = createProject({
    plan: planOf('renames'),
    files: FILES,
    agent: 'mv src/lib.sh src/moved.sh',
    settings: { gates: [BUILD, RUN], ...ONE_TRY },
  });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed()], all).toEqual([3, []]);
});

test("a refused item's output reaches no later gate and no later worker", async () => {
  const project = createProject({
    plan: planOf('red', 'b', 'c'),
    files: FILES,
    agent: `ls dist >> "$MARKS/found" 2>/dev/null
      ${scripted({ red: 'echo false > src/red.test.sh', b: 'touch src/b', c: 'touch src/c' })}; ${BUILD}`,
    settings: { gates: [`${BUILD} && ${RUN}`], workers: 1, ...ONE_TRY },
  });

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ red: 'parked', b: 'landed', c: 'landed' });
  expect(project.readMark('found')).toBe('');
});

test("a gate does not see an earlier gate's fixes, and the fixer is named", async () => {
  const project = createProject({
    files: { 'a.txt': 'tidy\n' },
    agent: scripted({ 'a-1': 'echo messy > a.txt', a: 'echo tidy and more > a.txt' }),
    settings: {
      gates: [{ name: 'fixer', run: 'grep -q tidy a.txt || echo tidy > a.txt' }, 'grep -q tidy a.txt'],
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.read('a.txt')).toBe('tidy and more\n');
  expect(all).toContain('Warning: gate fixer changed a.txt');
  expect(project.readMark('prompt-a-2')).toContain('gate fixer changed a.txt');
});

test("a gate's edits are undone even if it hides them from its own git", async () => {
  const hide = 'git update-index --skip-worktree a.txt; echo tidy > a.txt';
  const project = createProject({
    files: { 'a.txt': 'tidy\n' },
    agent: 'echo messy > a.txt',
    settings: { gates: [hide, 'grep -q tidy a.txt'], ...ONE_TRY },
  });

  expect((await project.supervise()).exitCode).toBe(3);
});

test("gates see the whole tree, though the person's checkout is sparse", async () => {
  const project = createProject({
    files: { 'app/a': '', 'lib/value': 'good\n', 'lib/test.sh': 'grep -q good lib/value\n' },
    plan: planOf('breaks', 'sound'),
    agent: scripted({ breaks: 'mkdir -p lib; echo bad > lib/value', sound: 'echo new > lib/new' }),
    settings: { gates: ['[ ! -e lib/test.sh ] || sh lib/test.sh'], ...ONE_TRY },
  });
  project.git('sparse-checkout', 'set', '--sparse-index', 'app', 'plans');

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ breaks: 'parked', sound: 'landed' });
  expect([project.has('lib'), project.git('status', '--porcelain')]).toEqual([false, '']);
});

test('new attributes apply to the files that did not change', async () => {
  const project = createProject({
    files: { 'run.sh': 'true\n' },
    agent: 'echo "*.sh text eol=crlf" > .gitattributes',
    settings: { gates: ['sh run.sh'], ...ONE_TRY },
  });

  expect((await project.supervise()).exitCode).toBe(3);
});

test('`keep` survives, but for its exceptions, and the tip then passes once in a brand-new checkout', async () => {
  const project = createProject({
    plan: planOf(...inTurn('a', 'b')),
    files: FILES,
    settings: {
      keep: ['cache', '!cache/*.out'],
      gates: [
        'mkdir -p cache; printf + | tee -a cache/runs >> cache/a.out; cat cache/* >> "$MARKS/seen"; echo >> "$MARKS/seen"',
      ],
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.readMark('seen')).toBe('++\n+++\n++++\n++\n');
  expect(project.events('gate-started').map(({ purpose }) => purpose)).toEqual([
    'line',
    'batch',
    'batch',
    'fresh',
  ]);
});

test('with nothing reused, no tree is gated a second time', async () => {
  const project = createProject({ files: FILES, settings: { gates: [BUILD] } });

  await project.supervise();

  expect(project.events('gate-started').map(({ purpose }) => purpose)).toEqual(['line', 'batch']);
});

test('a cache that misled the gates is named, the commit at fault is found, and a fix lands', async () => {
  const project = createProject({
    plan: planOf(...inTurn('sound', 'renames', 'later')),
    files: FILES,
    agent: scripted({
      sound: 'touch sound',
      renames: 'mv src/lib.sh src/moved.sh',
      later: 'touch later',
      'fix-gates': `test ! -e dist && echo '. dist/moved.sh' > src/lib.test.sh`,
    }),
    settings: { gates: [`${BUILD} && ${RUN}`], keep: ['dist'] },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toMatch(
    /in a brand-new checkout, though it passed in a reused one. Likely cause: dist is stale/,
  );
  expect(project.readMark('prompt-fix-gates-1')).toMatch(/failed since the commit \w+ \(Do renames\)/);
  expect(project.landed()).toEqual(['sound', 'renames', 'later', 'fix-gates']);
});

test('a run whose tip fails in a brand-new checkout is not achieved, even after a restart', async () => {
  const project = createProject({
    files: FILES,
    agent: scripted({ a: 'mv src/lib.sh src/moved.sh' }),
    settings: { gates: [`${BUILD} && ${RUN}`], keep: ['dist'], ...ONE_TRY, drift: { ask: ['redLine'] } },
  });

  for (const _ of ['first', 'resumed']) {
    const { exitCode, all } = await project.supervise();
    expect(exitCode, all).toBe(3);
  }
});

test('doctor breaks the source, and says whether any gate notices', async () => {
  const files = { 'src/app.js': 'export const a = 1;\n', 'check.js': '' };
  const blind = createProject({ files, settings: { gates: ['node check.js'] } });
  const sighted = createProject({ files, settings: { gates: ['true', 'node --check src/*.js'] } });
  for (const project of [blind, sighted]) project.commit({ 'package.json': '{"type": "module"}' });

  const [unseen, seen] = await Promise.all([blind.supervise('doctor'), sighted.supervise('doctor')]);

  expect(unseen.stdout).toMatch(/WARN +can fail +every gate stays green with src\/app.js broken/);
  expect(unseen.stdout).not.toContain('Ready');
  expect(seen.stdout).toMatch(/ok +can fail +with src\/app.js broken, red: node --check.*still green: true/);
  expect([unseen.exitCode, seen.exitCode, blind.git('status', '--porcelain')]).toEqual([0, 0, '']);
});

test.each([
  ['node --check src/*.js', /ok +can fail +with src\/app.js broken, red: node/],
  ['node --check src/*.js || true', /note +can fail +with src\/app.js broken, only the set-up fails/],
])('doctor tries the gate %s on broken source, though the set-up fails on it', async (gate, said) => {
  const settings = { setup: 'node --check src/*.js', gates: [gate] };
  const project = createProject({ files: { 'src/app.js': 'const a = 1;\n' }, settings });

  expect((await project.supervise('doctor')).stdout).toMatch(said);
});
