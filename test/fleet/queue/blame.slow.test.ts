import { expect, test } from 'vitest';
import { byItem, testFile } from '../../support/node-tests.js';
import { createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const EIGHT = [...'abcdefgh'];

test.each([
  ['a database is down', 'node --test'],
  ['the gate is killed', '[ ! -e "$MARKS/down" ] || [ -e "$MARKS/up" ] || kill -TERM $$'],
])('while %s nobody is charged, the user is told, and the fleet goes on afterwards', async (_, gate) => {
  const project = createProject({
    plan: planOf(...EIGHT),
    files: {
      'db.test.js': testFile({ connects: "!fs.existsSync(marks + '/down') || fs.existsSync(marks + '/up')" }),
    },
    agent: `touch "$MARKS/down"; ${WRITE_OWN_FILE}`,
    settings: {
      gates: [gate],
      limits: { attempts: 1, backoff: '100ms' },
      notify: { command: 'echo "$SUPERVISE_MESSAGE" >> "$MARKS/told"' },
    },
  });
  const run = project.supervise();
  await project.waitForEvent('outage-started');
  expect((await project.status()).reason).toContain('a commit that passed before');
  await project.waitForMark('told');
  project.mark('up');

  expect((await run).exitCode).toBe(0);
  expect(project.readMark('told')).toContain('Outage');
  expect(project.landed().sort()).toEqual(EIGHT);
  expect(project.events('attempt-started')).toHaveLength(8);
});

test.each(['node --test', 'node --test >/dev/null'])(
  'with the gate `%s`, six items that each take the next number all land',
  async (gate) => {
    const numbers = "fs.readdirSync('migrations').map((name) => name.split('-')[0])";
    const project = createProject({
      plan: planOf(...'abcdef'),
      files: {
        'migrations/0-start': '',
        'numbers.test.js': testFile({
          'has no number twice': `new Set(${numbers}).size === ${numbers}.length`,
        }),
      },
      agent: 'touch "migrations/$(($(ls migrations | wc -l)))-$SUPERVISE_ITEM"',
      settings: { gates: [gate], slots: { test: 2 }, limits: { attempts: 1 } },
    });
    const { exitCode, stdout } = await project.supervise();
    expect(exitCode).toBe(0);
    expect(stdout).toContain('to be redone, at no cost in attempts');
    expect((await project.status()).items.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1, 1, 1]);
  },
);

test('a flaky test is listed with its rate, and the next run knows of it', async () => {
  const isLucky = "(fs.appendFileSync(marks + '/runs', '.'), fs.statSync(marks + '/runs').size % 3 !== 2)";
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    files: { 'clock.test.js': testFile({ 'is on time': isLucky }) },
    settings: { gates: ['node --test'], limits: { attempts: 1 } },
  });
  const first = await project.supervise();
  expect(first.exitCode).toBe(0);
  expect(first.stdout).toMatch(/is on time \(node --test\): failed \d+ of \d+ runs \(\d+%\)/);

  project.commit({ 'plans/plan.md': planOf('c') });
  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.events('flakiness-recalled')[0].flakes).toMatchObject([{ test: 'is on time' }]);
  expect((await project.supervise('report')).stdout).toContain('is on time');
});

test('the precheck turns work back before the queue, but not for a fault that its base has too', async () => {
  const project = createProject({
    plan: planOf('tidy', 'sloppy'),
    agent: byItem({ sloppy: 'echo x > stray.tmp' }),
    settings: { precheck: '! ls *.tmp', limits: { attempts: 1 } },
  });
  await project.supervise();
  expect((await project.status()).items).toMatchObject([
    { state: 'landed' },
    { state: 'parked', reason: expect.stringContaining('precheck failed') },
  ]);
  expect(project.events('gate-started').flatMap(({ items }) => items)).toEqual(['tidy']);

  project.commit({ 'old.tmp': '', 'plans/plan.md': planOf('next') });
  const { exitCode, stdout } = await project.supervise('--new');
  expect(exitCode).toBe(0);
  expect(stdout).toContain("the precheck fails without next's work too");
});
