import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, awaitMark, createProject, leaveMark, planOf, waitFor } from '../../support/project.js';
import { exits, item, scheduler, worker } from '../../support/scheduler.js';

const PLAN = 'plans/plan.md';
const warned = (project, words) => project.waitForEvent('notice', ({ text }) => text.includes(words));
const ticked = (project, title) =>
  waitFor(`the tick of ${title}`, () => project.read(PLAN).includes(`[x] ${title}`));

test('a plan is edited throughout a run, in every way of saving, and no edit is lost', async () => {
  const project = createProject({
    plan: planOf('keeper', 'moot'),
    agent: worker({ keeper: awaitMark('go'), moot: awaitMark('never') }),
  });
  const path = join(project.root, PLAN);
  const saves = {
    written: (text) => project.write({ [PLAN]: text }),
    renamed(text) {
      project.write({ [`${PLAN}~`]: text });
      renameSync(`${path}~`, path);
    },
    async recreated(text) {
      rmSync(join(project.root, 'plans'), { recursive: true });
      await warned(project, 'does not exist');
      project.write({ [PLAN]: text });
    },
    committed: (text) => project.commit({ [PLAN]: text }),
  };
  const run = project.supervise();
  await project.waitForMark('prompt-moot');

  for (const [name, save] of Object.entries(saves)) {
    await save(`${project.read(PLAN)}- [ ] ${name}\n`);
    await ticked(project, name);
  }
  // An editor's buffer is older than the ticks.
  const stale = project.read(PLAN).replaceAll('[x]', '[ ]').replace('- [ ] Do moot\n  - id: moot\n', '');
  saves.written(stale.replace('Do keeper', 'Keep going'));
  await project.waitForEvent('attempt-cancelled');
  await ticked(project, 'committed');
  project.mark('go');

  expect(await exits(0, run)).toContain('you rewrote keeper; removed moot');
  expect(project.landed()).toEqual([...Object.keys(saves), 'keeper']);
  expect(project.read(PLAN)).toBe(stale.replace('Do keeper', 'Keep going').replaceAll('[ ]', '[x]'));
});

test("a person's rewording outweighs a split's that is still in the merge queue", async () => {
  const project = createProject({
    plan: planOf('slow', 'big', { id: 'last', after: 'big' }),
    agent: worker({ big: `${awaitMark('gating')}; exit 1` }),
    settings: {
      gates: [`if [ -e slow.txt ]; then ${leaveMark('gating')}; ${awaitMark('go')}; fi`],
      limits: { attempts: 1 },
      roles: scheduler({ split: [[item('part')]] }),
    },
  });
  const run = project.supervise();
  await project.waitForEvent('plan-revised');

  project.write({ [PLAN]: `${project.read(PLAN)}  Mind the gap.\n` });
  project.mark('go');

  await exits(0, run);
  expect(project.read(PLAN)).toContain('Mind the gap.');
  expect(project.readMark('prompt-last')).toContain('Mind the gap.');
  expect(project.landed()).toEqual(['slow', 'part', 'last']);
});

const stories = (...ids) =>
  JSON.stringify(
    { userStories: ids.map((id) => ({ id, title: id, passes: false, dependsOn: [] })) },
    null,
    2,
  );

test.each([
  ['half-saved', planOf('a', 'b'), planOf('a', 'b').slice(0, 25), 'write'],
  ['committed broken', stories('a', 'b'), `${stories('a', 'b')}}`, 'commit'],
])('a plan that is %s keeps the last good one, while landing goes on', async (_, plan, spoilt, save) => {
  const project = createProject({ plan, agent: worker({ a: awaitMark('a'), b: awaitMark('b') }) });
  const run = project.supervise();
  await project.waitForMark('prompt-b');

  project[save]({ [PLAN]: spoilt });
  await warned(project, 'Keeping the last good plan');
  project.mark('a');
  await Promise.race([project.waitForEvent('target-followed'), exits(0, run)]);
  expect(project.read(PLAN)).toBe(spoilt);
  project.write({ [PLAN]: plan });
  await waitFor('the tick', () => project.read(PLAN) !== plan);
  project.mark('b');

  await exits(0, run);
  expect(project.events('attempt-cancelled')).toEqual([]);
  expect(project.read(PLAN)).toBe(plan.replaceAll('[ ]', '[x]').replaceAll('false', 'true'));
});

test('signs and limits reload, and each sign is kept once, with its reason', async () => {
  const learn = answer({ status: 'done', sign: 'Use tabs.' });
  const project = createProject({
    plan: planOf('a', 'b', { id: 'c', after: 'a' }),
    agent: worker({ a: `${awaitMark('go')}; ${learn}`, b: answer({ status: 'done', sign: 'use TABS' }) }),
    settings: { workers: 1 },
  });
  const run = project.supervise();
  await project.waitForMark('prompt-a');
  const settings = project.read('supervise.yaml');

  project.write({ 'supervise.yaml': `${settings}limits: [` });
  await warned(project, 'Keeping the last good settings');
  project.write({
    'plans/SIGNS.md': '- Mind the gap\n',
    'supervise.yaml': `${settings.replace('workers: 1', 'workers: 2')}limits: {attempts: 7}\n`,
  });
  await project.waitForEvent('sign-added');
  await exits(0, project.supervise('sign', 'Be brief'));
  project.mark('go');

  await exits(0, run);
  expect(project.events('rules-changed').at(-1).rules.limits.attempts).toBe(7);
  expect(project.readMark('prompt-c')).toContain('- Mind the gap\n- use TABS\n- Be brief');
  expect(project.read('plans/SIGNS.md')).toBe(
    '- Mind the gap\n- use TABS\n  - why: learned on b\n- Be brief\n  - why: from a person\n',
  );
});
