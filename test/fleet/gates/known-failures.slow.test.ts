import { expect, test } from 'vitest';
import { byItem, testFile } from '../../support/node-tests.js';
import { createProject, planOf } from '../../support/project.js';

const FILES = {
  'old.test.js': testFile({
    'has the first fix': "fs.existsSync('first') && !fs.existsSync('relapse')",
    'has the second fix': "fs.existsSync('second')",
    'has no new fault': "!fs.existsSync('fault')",
  }),
};

test('old failures may go on, no other may, and one that is fixed must stay so', async () => {
  const project = createProject({
    plan: planOf('plain', 'faulty', 'fix', { id: 'relapse', after: 'fix' }),
    files: FILES,
    agent: byItem({ faulty: 'touch fault', fix: 'touch first', relapse: 'touch relapse' }),
    settings: { gates: ['node --test'], limits: { attempts: 1 } },
  });
  const refused = await project.supervise();
  expect(refused.exitCode).toBe(2);
  expect(refused.all).toContain('supervise --known-failures');

  const { stdout } = await project.supervise('--known-failures');
  expect((await project.status()).items).toMatchObject([
    { state: 'landed' },
    { state: 'parked', reason: expect.stringMatching(/"has no new fault": /) },
    { state: 'landed' },
    { state: 'parked', reason: expect.stringMatching(/"has the first fix": /) },
  ]);
  expect(stdout).toMatch(/Known failures\n {2}has the second fix \(node --test\)\n\n/);
  // The run remembers the flag, so only its parked items are in the way.
  expect((await project.supervise()).exitCode).toBe(3);
});

test.each([
  ['node --test >/dev/null', 'its output names no tests'],
  ['node --test && false', 'may hide other faults'],
])('known failures do not apply to `%s`', async (gate, why) => {
  const project = createProject({ files: FILES, settings: { gates: [gate], knownFailures: true } });
  const { exitCode, all } = await project.supervise();
  expect(exitCode).toBe(2);
  expect(all).toContain(why);
});

test.each([
  ['all are named', {}],
  ['a test file does not load', { 'new.test.js': "require('./missing.js');\n" }],
])(
  "a step towards a goal may not break a test that passed, where of its gate's failures %s",
  async (_, files) => {
    const project = createProject({
      files: { ...FILES, ...files },
      agent:
        'case $SUPERVISE_ATTEMPT in 1) touch first fault;; *) rm -f fault; touch first second missing.js;; esac',
      settings: { gates: ['node --test'] },
    });
    const { exitCode } = await project.supervise('goal', 'Make the tests pass', '--until', 'node --test');
    expect(exitCode).toBe(0);
    expect(project.events('entry-refused').map(({ tests }) => tests)).toEqual([['has no new fault']]);
  },
);
