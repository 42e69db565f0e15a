import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, type ProjectOptions, planOf } from '../../support/project.js';
import { inTurn, ONE_TRY, scripted } from '../../support/scripts.js';
import { HAS_BUBBLEWRAP, linesOf } from '../containment-kit.js';

/** Notes each set-up of a worker's, under the item that it was for. The first may come before any item. */
const COUNT = '[ -z "$SUPERVISE_WORKER" ] || echo "for-$SUPERVISE_ITEM" >> "$MARKS/set-ups"';

/** Runs `change`, then one more item on the same worker. Returns whether the set-up ran again for that one. */
async function runsAgain(setup: string, change: string, { files, settings }: ProjectOptions = {}) {
  const project = createProject({
    plan: planOf(...inTurn('change', 'next')),
    files: { '.gitignore': '/gen\n', 'api/schema': 'one\n', 'docs/page': 'text\n', ...files },
    agent: scripted({ change, next: 'echo more >> docs/page' }),
    settings: {
      workers: 1,
      ...settings,
      setup: { run: `mkdir gen; ${setup}; ${COUNT}`, ...settings?.setup },
    },
  });
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
  return linesOf(project, 'set-ups').includes('for-next');
}

const READ = 'cp api/schema gen';

test.each([
  ['a file that it read is edited', READ, 'echo two > api/schema'],
  ['a file that it read is deleted', 'cp api/schema gen || true', 'rm api/schema'],
  ['a folder that it listed gains a file', 'cat api/* > gen/all', 'touch api/more'],
  ['a file that it asked for appears', '[ ! -e api/extra ] || touch gen/extra', 'touch api/extra'],
  ['a settings file appears beside what it read', READ, 'touch api/.genrc'],
  ['a file that it linked is edited', 'ln api/schema gen', 'echo two > new; mv new api/schema'],
  ['a manifest appears', READ, 'echo {} > docs/package.json'],
  ['the agent edits its output', READ, 'echo mine > gen/schema; touch work'],
  ['the agent deletes its output', READ, 'rm gen/schema; touch work'],
])('the set-up runs again when %s', async (_, setup, change) => {
  expect(await runsAgain(setup, change)).toBe(true);
});

test.each([
  ['another file is edited', READ, 'echo more >> docs/page'],
  ['a file is added beside what it read', READ, 'touch api/other other'],
  ['the agent adds to its output, which is removed', READ, 'touch gen/extra work'],
  ['it only asked git for a version', 'git describe --always --dirty > gen/version', 'echo two > api/schema'],
])('the set-up does not run again when %s', async (_, setup, change) => {
  expect(await runsAgain(setup, change)).toBe(false);
});

test('the set-up runs again when a script that it read names a file that appears', async () => {
  const files = { 'tools/gen.sh': '[ ! -d "$(dirname "$0")/patches" ] || touch gen/patched\n' };
  expect(await runsAgain('sh tools/gen.sh', 'mkdir tools/patches; touch tools/patches/a', { files })).toBe(
    true,
  );
});

test('`setup.inputs` adds what it was not seen to read', async () => {
  const settings = { setup: { inputs: ['api'] } };
  expect(await runsAgain('git archive HEAD api > gen/a', 'echo two > api/schema', { settings })).toBe(true);
});

test('gates judge the client that the new schema gives, with nothing left of the old one', async () => {
  const project = createProject({
    plan: planOf('breaks', 'sound'),
    files: { '.gitignore': '/client\n', schema: 'users\n', 'uses.sh': 'test -e client/users\n' },
    agent: scripted({ breaks: 'echo people > schema', sound: 'touch sound' }),
    settings: {
      setup: 'mkdir -p client; xargs -I@ touch client/@ < schema',
      gates: ['sh uses.sh'],
      ...ONE_TRY,
    },
  });

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ breaks: 'parked', sound: 'landed' });
});

test("what a gate adds inside the set-up's output is gone for the next commit", async () => {
  const project = createProject({
    plan: planOf(...inTurn('a', 'b')),
    files: { '.gitignore': '/deps\n' },
    settings: {
      setup: 'mkdir -p deps/lib; echo run >> "$MARKS/set-ups-$SUPERVISE_PORT"',
      gates: ['mkdir deps/lib/.cache && chmod a-w deps/lib/.cache'],
      workers: 1,
      ...ONE_TRY,
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(linesOf(project, 'set-ups-20000')).toHaveLength(1);
  expect(project.events('gate-started').at(-1).purpose).toBe('fresh');
});

test("the set-up's edits to copied and tracked files last, are made once, and never land", async () => {
  const project = createProject({
    plan: planOf(...inTurn('a', 'b', 'c')),
    files: { '.gitignore': '.env\n', stamp: 'committed\n' },
    agent: 'cat .env stamp unignored > "$SUPERVISE_ITEM.txt"',
    settings: {
      setup: `echo "DB=db$SUPERVISE_PORT" >> .env; echo set up >> stamp; echo left > unignored; ${COUNT}`,
      copy: ['.env'],
      gates: ['echo spoilt > stamp', 'grep -q "set up" stamp && [ "$(grep -c DB= .env)" = 2 ]'],
      workers: 1,
    },
  });
  project.write({ '.env': 'DB=mine\n' });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  for (const id of 'abc')
    expect(project.read(`${id}.txt`)).toBe('DB=mine\nDB=db20000\ncommitted\nset up\nleft\n');
  expect(linesOf(project, 'set-ups')).toHaveLength(1);
  expect([project.read('.env'), project.read('stamp'), project.has('unignored')]).toEqual([
    'DB=mine\n',
    'committed\n',
    false,
  ]);
});

test('the set-up runs again when the person edits a copied file that it read', async () => {
  const project = createProject({
    files: { '.gitignore': '.env\ngen\n' },
    agent: 'cp gen "$SUPERVISE_ITEM.txt"',
    settings: { setup: 'cp .env gen', copy: ['.env'] },
  });
  project.write({ '.env': 'first' });
  await project.supervise();
  project.write({ '.env': 'second', 'plans/plan.md': planOf('b') });

  await project.supervise();

  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['first', 'second']);
});

test.each(HAS_BUBBLEWRAP ? ['auto', 'off'] : ['off'])(
  '`copy` keeps links and modes, and no link leads back, with isolation %s',
  async (isolation) => {
    const checks = [
      'test -L modules/.bin/tool && [ "$(modules/.bin/tool)" = ran ]',
      'test -L modules/workspace && grep -q good modules/workspace/value',
      'test -L modules/absolute && grep -q good modules/absolute/value',
      'test -L .env && grep -q KEY .env',
      'ls -ld modules/private modules/private/key | cut -c1-10 | xargs | grep -x "drwx------ -rw-------"',
    ];
    const project = createProject({
      plan: planOf('breaks', 'sound'),
      files: { '.gitignore': '/modules\n.env*\n', 'packages/a/value': 'good\n' },
      agent: scripted({ breaks: 'echo bad > packages/a/value', sound: 'touch sound' }),
      settings: { copy: ['modules', '.env'], gates: checks, isolation, ...ONE_TRY },
    });
    project.write({
      'modules/tool/cli': '#!/bin/sh\necho ran\n',
      'modules/private/key': '',
      '.env.dev': 'KEY=1',
    });
    const at = (path) => join(project.root, path);
    for (const [path, mode] of [
      ['tool/cli', 0o755],
      ['private', 0o700],
      ['private/key', 0o600],
    ])
      chmodSync(at(`modules/${path}`), mode);
    mkdirSync(at('modules/.bin'));
    symlinkSync('../tool/cli', at('modules/.bin/tool'));
    symlinkSync('../packages/a', at('modules/workspace'));
    symlinkSync(at('packages/a'), at('modules/absolute'));
    symlinkSync('.env.dev', at('.env'));

    const { all } = await project.supervise();

    expect(await project.states(), all).toEqual({ breaks: 'parked', sound: 'landed' });
  },
);

test.each([
  ['does not ignore them', ''],
  ['ignores the folder', '/vendor\n'],
])('what an agent adds to the install does not land, where the project %s', async (_, ignored) => {
  const install =
    'for name in $(cat needs); do mkdir -p vendor/$name; touch vendor/$name/$name.rb; done; cp needs deps.lock';
  const project = createProject({
    plan: planOf('a'),
    files: { '.gitignore': ignored, needs: 'one\n' },
    agent: scripted({ a: `echo two >> needs; ${install}` }),
    settings: { setup: install, gates: ['for name in $(cat needs); do test -e vendor/$name; done'] },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.git('ls-files', 'vendor', 'deps.lock')).toBe('');
  expect(project.read('needs')).toBe('one\ntwo\n');
  expect(all).toMatch(/its changes to deps.lock.* are left out/);
  expect(all).not.toContain('ignored-source');
});

test('a lock file that the set-up wrote lands if the item asks for it', async () => {
  const project = createProject({
    plan: '- [ ] Commit deps.lock\n',
    agent: 'echo two > deps.lock',
    settings: { setup: '[ -e deps.lock ] || echo one > deps.lock' },
  });

  const { all } = await project.supervise();

  expect(project.git('show', 'HEAD:deps.lock'), all).toBe('two');
});
