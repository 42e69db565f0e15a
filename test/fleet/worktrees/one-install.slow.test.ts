import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { awaitMark, createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

/** It makes what real installs do: a program that names its own folder, links of both kinds, and generated code. */
const INSTALL = `set -e
echo "$(basename "$PWD")" >> "$MARKS/installs"
mkdir -p deps/bin gen
cp deps.lock deps/version
printf '#!/bin/sh\\ncat "%s/app.txt"\\n' "$PWD" > deps/tool
chmod 755 deps/tool
ln -s ../tool deps/bin/tool
ln -s "$PWD/app.txt" deps/app
ln "$HOME/store" deps/stored
echo generated > gen/code
`;
const IS_SET_UP =
  'cmp deps.lock deps/version && deps/bin/tool | cmp - app.txt && cmp deps/app app.txt && test -e gen/code && test deps/stored -ef "$HOME/store"';

function installing({ settings = {}, install = INSTALL, ...options }) {
  const project = createProject({
    ...options,
    settings: {
      setup: { run: 'sh install.sh', share: ['deps'] },
      gates: [IS_SET_UP],
      limits: { attempts: 1 },
      ...settings,
    },
    files: { 'install.sh': install, 'deps.lock': '1', 'app.txt': 'app', '.gitignore': 'deps\ngen\n' },
  });
  project.write({ '../home/store': 'package' });
  return project;
}

const installs = (project) => project.readMark('installs').trim().split('\n');

test('one install serves every worktree, as if it had run there, and the spare ones go when the run is achieved', async () => {
  const ids = ['a', 'b', 'c'];
  const project = installing({
    plan: planOf(...ids),
    agent: `touch "$MARKS/$SUPERVISE_ITEM"; ${ids.map(awaitMark).join(';')}
      echo $SUPERVISE_ITEM > app.txt; ${IS_SET_UP} || exit 1; git checkout app.txt; echo mine > deps/version; ${WRITE_OWN_FILE}`,
    settings: { precheck: IS_SET_UP },
  });
  expect(await project.supervise('--workers', '3')).toMatchObject({ exitCode: 0 });
  // The second is the last check's, in a brand-new checkout.
  expect(installs(project)).toEqual(['gate-1', 'gate-1']);

  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  const pool = dirname(project.events('agent-started')[0].worktree);
  expect([readdirSync(pool), existsSync(join(pool, '../installs'))]).toEqual([[], false]);
});

test('a change to its inputs installs once more, for all', async () => {
  const project = installing({
    plan: planOf({ id: 'a', verify: IS_SET_UP }, { id: 'b', after: 'a' }, { id: 'c', after: 'a' }),
    agent: `${IS_SET_UP} || exit 1; ${WRITE_OWN_FILE}; echo 2 > deps.lock`,
  });
  expect(await project.supervise('--workers', '2')).toMatchObject({ exitCode: 0 });
  expect(installs(project)).toEqual(['gate-1', 'worker-1', 'gate-1']);
});

test('an install that a job has changed through a hard link is not copied again', async () => {
  const project = installing({
    plan: planOf({ id: 'a', verify: 'true' }),
    agent: `echo edited >> deps/stored; ${WRITE_OWN_FILE}`,
  });
  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
  expect(installs(project).slice(0, 2)).toEqual(['gate-1', 'worker-1']);
});

test('a set-up that writes its own port outside `share` runs in each worktree, during the first gate run', async () => {
  const project = installing({
    plan: planOf('a', 'b'),
    install: `${INSTALL}echo "$SUPERVISE_PORT" > gen/port; touch "$MARKS/set-up-$SUPERVISE_WORKER"`,
    agent: `test "$(cat gen/port)" = "$SUPERVISE_PORT" && ${WRITE_OWN_FILE}`,
    settings: { gates: [`${awaitMark('set-up-1')}; ${awaitMark('set-up-2')}`] },
  });
  expect(await project.supervise('--workers', '2')).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('The set-up runs in each worktree, as it made gen/port'),
  });
  expect(installs(project).sort()).toEqual(['gate-1', 'gate-1', 'worker-1', 'worker-2']);
});

test("a run takes doctor's install, and its verdict on the same tree and gates", async () => {
  const gates = ['ls *.txt | xargs >> "$MARKS/gated"'];
  const project = installing({ settings: { gates } });
  expect(await project.supervise('doctor')).toMatchObject({ exitCode: 0 });
  project.commit({ 'plans/plan.md': planOf('b') });
  project.mark('gated');
  expect(await project.supervise()).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('in supervise doctor'),
  });
  expect(project.readMark('gated')).toMatch(/^(app.txt b.txt\n)+$/);
  expect(installs(project)).toEqual(['gate-doctor', 'gate-1']);
});

test.each([
  ['tree', (project) => project.commit({ broken: '' })],
  ['gates', (project) => project.write({ 'supervise.yaml': 'agent: {command: "true"}\ngates: ["false"]' })],
  ['environment', (project) => Object.assign(project.env, { BROKEN: '1' })],
])("doctor's verdict does not outlast a change to the %s", async (_, change) => {
  const project = createProject({ settings: { gates: ['test ! -e broken && test -z "$BROKEN"'] } });
  expect(await project.supervise('doctor')).toMatchObject({ exitCode: 0 });
  change(project);
  expect(await project.supervise()).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining('red before any work'),
  });
});
