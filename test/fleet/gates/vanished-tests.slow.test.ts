import { expect, test } from 'vitest';
import { byItem, testFile } from '../../support/node-tests.js';
import { createProject, planOf } from '../../support/project.js';

test('a test that stops running is a finding by name, however that was done', async () => {
  const project = createProject({
    plan: planOf('hide', { id: 'mute', after: 'hide' }, { id: 'plain', after: 'mute' }),
    files: {
      'cases.txt': 'one two three',
      'quiet.txt': '',
      'cases.test.js': `const read = (path) => require('node:fs').readFileSync(path, 'utf8').split(/\\s/).filter(Boolean);
        for (const name of read('cases.txt')) require('node:test')(name, { skip: read('quiet.txt').includes(name) }, () => {});`,
    },
    agent: byItem({ hide: 'echo one three four > cases.txt', mute: 'echo three > quiet.txt' }),
    settings: { gates: ['node --test'] },
  });
  const { stdout } = await project.supervise();
  expect(project.events('tests-vanished')).toMatchObject([
    { item: 'hide', findings: [{ rule: 'test-removal', message: 'the test "two" no longer runs' }] },
    { item: 'mute', findings: [{ rule: 'test-removal', message: 'the test "three" is now skipped' }] },
  ]);
  expect(stdout.slice(stdout.indexOf('Achieved'))).toContain('the test "two" no longer runs');
});

test('a gate that stops printing results is a finding by count, unless the item may remove tests', async () => {
  const run = async (allow) => {
    const project = createProject({
      plan: planOf({ id: 'a', ...allow }),
      files: { 'one.test.js': testFile({ works: 'true' }) },
      settings: { gates: ['[ -e a.txt ] || node --test'] },
    });
    await project.supervise();
    return project.events('tests-vanished').flatMap(({ findings }) => findings.map(({ message }) => message));
  };
  expect(await run({})).toEqual([expect.stringContaining('ran 1 passing test before, and now runs none')]);
  expect(await run({ allow: 'test-removal' })).toEqual([]);
});

test('a test file that partial runs could not miss is missed by the last check', async () => {
  const project = createProject({
    plan: planOf('hide', { id: 'plain', after: 'hide' }),
    files: {
      'one.test.js': testFile({ one: 'true' }),
      'two.test.js': testFile({ two: 'true' }),
      'list.txt': 'one.test.js two.test.js',
      '.gitignore': 'made',
    },
    agent: byItem({ hide: 'echo one.test.js > list.txt' }),
    settings: {
      setup: 'touch made',
      gates: ['node --test $([ -n "$SUPERVISE_BASE" ] && echo one.test.js || cat list.txt)'],
    },
  });
  const { stdout } = await project.supervise();
  expect(stdout.slice(stdout.indexOf('Achieved'))).toContain('the test "two" no longer runs, since hide');
});
