import { describe, expect, test } from 'vitest';
import { answer, awaitMark, createProject, leaveMark, planOf } from '../../support/project.js';
import { drifts, exits, item, scheduler, worker } from '../../support/scheduler.js';

const signals = (project) => drifts(project).map(({ signal, response }) => `${signal}: ${response}`);
const chain = (...ids) => planOf(...ids.map((id, at) => (at > 0 ? { id, after: ids[at - 1] } : id)));

test('items that fail alike wait for one fix, and get their attempts back', async () => {
  const verify = 'test -e fix-*.txt || { echo "Error: no driver at $PWD/db.js:$$ after $$ms"; exit 1; }';
  const project = createProject({
    plan: planOf({ id: 'a', verify }, { id: 'b', verify }),
    agent: worker({}),
    settings: { roles: scheduler(), drift: { sameFailure: 2 }, limits: { attempts: 2 } },
  });

  await exits(0, project.supervise());

  expect(signals(project)).toEqual(['sameFailure: fix']);
  expect(project.readMark('prompt-fix-shared-failure')).toContain('Error: no driver');
  expect(project.landed()[0]).toBe('fix-shared-failure');
  expect(project.read('plans/SIGNS.md')).toMatch(/no driver.*\n {2}- why: /);
});

describe('the plan is regenerated', () => {
  const regenerating = (items, options) =>
    createProject({ ...options, settings: { roles: scheduler({ drift: [items] }), ...options.settings } });

  test('when nothing lands, keeping done items, prose and the attempts that still belong', async () => {
    const project = regenerating([{ id: 'slow' }, item('new')], {
      plan: `${planOf('slow', 'bad', 'moot')}\nMy notes.\n\n- [x] Long done\n`,
      agent: worker({ slow: awaitMark('go'), moot: awaitMark('never'), bad: 'exit 1', new: leaveMark('go') }),
      settings: { drift: { stalled: 2 }, limits: { attempts: 5, backoff: '10ms' } },
    });

    const all = await exits(0, project.supervise());

    expect(project.readMark('drift-1')).toMatch(/nothing has landed in 2 attempts[\s\S]*bad: /);
    expect(all).toContain('Regenerated the plan: added new; removed bad, moot');
    expect(project.events('attempt-started').filter((event) => event.item === 'slow')).toHaveLength(1);
    expect(project.landed().sort()).toEqual(['new', 'slow']);
    expect(project.read('plans/plan.md')).toMatch(/\[x\] Do slow[\s\S]*My notes[\s\S]*\[x\] Long done/);
    expect(project.git('log', '--format=%s')).toContain('Regenerate the plan');
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('when most items were parked', async () => {
    const verify = 'false';
    const project = createProject({
      plan: planOf({ id: 'a', verify }, { id: 'b', verify }),
      settings: {
        roles: scheduler({ drift: [[item('c')]] }),
        drift: { parked: 2 },
        limits: { attempts: 1, replans: 5 },
      },
    });
    await exits(0, project.supervise());
    expect(project.readMark('drift-1')).toContain('2 of the last 2 items were parked');
    expect(project.landed()).toEqual(['c']);
  });

  test('when the goal fails, with its output', async () => {
    const project = regenerating([item('b')], { settings: { goal: { until: 'cat b.txt' } } });
    await exits(0, project.supervise());
    expect(project.readMark('drift-1')).toContain('b.txt: No such file');
    expect(project.landed()).toEqual(['a', 'b']);
  });

  test('when a landing undoes another', async () => {
    const project = regenerating([item('settle')], {
      plan: chain('on', 'off', 'later'),
      agent: worker({ on: 'echo on > flag; exit', off: 'rm flag; exit', later: awaitMark('never') }),
    });
    await exits(0, project.supervise());
    expect(project.readMark('drift-1')).toContain('off exactly undid on');
    expect(project.landed()).toEqual(['on', 'off', 'settle']);
  });

  test('when follow-ups outgrow the landings', async () => {
    const followUps = [{ title: 'More' }, { title: 'Yet more' }];
    const project = regenerating([], {
      agent: worker({ a: answer({ status: 'done', followUps }), '*': awaitMark('never') }),
      settings: { drift: { followUps: 2 } },
    });
    await exits(0, project.supervise());
    expect(signals(project)).toEqual(['followUps: regenerate']);
    expect(project.read('plans/plan.md')).not.toMatch(/more/i);
  });

  test('when the specs change, if a person who wants to be asked approves', async () => {
    const reply = `grep -q third specs/app.md && ${answer({ items: [item('b')] })}`;
    const project = regenerating(reply, {
      agent: worker({ a: awaitMark('never') }),
      files: { 'specs/app.md': 'first\n' },
      settings: { drift: { ask: ['specs'] } },
    });
    const run = project.supervise();
    await project.waitForMark('prompt-a');

    project.write({ 'specs/app.md': 'second\n' });
    await project.waitForEvent('drift-noticed');
    expect(await exits(0, project.supervise('status'))).toContain('supervise approve');
    await exits(0, project.supervise('dismiss'));
    project.write({ 'specs/app.md': 'third\n' });
    await project.waitForEvent('drift-noticed', ({ drift }) => drift.id === 2);
    expect(project.events('consult-started')).toEqual([]);
    await exits(0, project.supervise('approve'));

    await exits(0, run);
    expect(project.readMark('drift-1')).toContain('the specs changed: specs/app.md');
    expect(project.landed()).toEqual(['b']);
  });

  test.each([
    ['the scheduler is off', {}, ['a']],
    [
      'limits.replans is spent',
      { roles: scheduler({ drift: [[item('b')]] }), limits: { replans: 1 } },
      ['a', 'b'],
    ],
  ])('only by a person when %s', async (why, settings, landed) => {
    const project = createProject({ settings: { goal: { until: 'false' }, ...settings } });
    expect(await exits(3, project.supervise())).toContain(`as ${why}. Plan what the goal still lacks`);
    expect(project.landed()).toEqual(landed);
  });
});

describe('a green line that turns out red', () => {
  test("after a person's commits gets one fix, which is told the commit", async () => {
    const project = createProject({
      agent: worker({ a: awaitMark('go'), 'fix-*': `rm broken; ${leaveMark('go')}` }),
      settings: { gates: ['test ! -e broken'] },
    });
    const run = project.supervise();
    await project.waitForMark('prompt-a');
    project.git('switch', '--quiet', '--create', 'mine');
    for (const file of ['before', 'broken', 'after']) project.commit({ [file]: '' }, `Add ${file}`);
    project.git('switch', '--quiet', '-C', 'main');

    await exits(0, run);
    expect(project.readMark('prompt-fix-gates')).toContain('(Add broken)');
    expect(project.landed()).toEqual(['fix-gates', 'a']);
  });

  test('in the regression check loses the culprit and its dependants, if the fix fails', async () => {
    const project = createProject({
      plan: chain('a', 'b', 'c'),
      agent: worker({ b: `test -e "$MARKS/prompt-fix-gates" || touch broken`, 'fix-*': 'exit 1' }),
      settings: {
        roles: scheduler(),
        regression: { run: 'test ! -e broken', every: 3 },
        limits: { attempts: 1 },
      },
    });

    await exits(0, project.supervise());

    expect(signals(project)).toEqual(['redLine: fix', 'redLine: reset']);
    expect(
      project.git('log', '--format=%(trailers:key=Supervise-Revert,valueonly)').split(/\s+/).filter(Boolean),
    ).toEqual(['c', 'b']);
    expect(project.landed()).toEqual(['a', 'b', 'c', 'b', 'c']);
    expect(project.readMark('prompt-b')).toContain('made the green line red');
    expect(project.has('broken')).toBe(false);
  });
});

test('the reviewer has a bad landing reverted, or the plan regenerated', async () => {
  const reviewer = `if ! grep -q 'on course'; then ${answer({ pass: true, reason: 'Fine' })}
    elif mkdir "$MARKS/once"; then ${answer({ pass: false, reason: 'Nobody asked', item: 'a' })}
    elif mkdir "$MARKS/twice"; then ${answer({ pass: false, reason: 'Half is missing' })}
    else ${answer({ pass: true, reason: 'Fine' })}; fi`;
  const { scheduler: planner } = scheduler({ drift: [[item('b')]] });
  const project = createProject({
    settings: {
      roles: { scheduler: planner, reviewer: { command: reviewer } },
      drift: { review: 1 },
    },
  });
  await exits(0, project.supervise());
  expect(signals(project)).toEqual(['review: reset', 'review: regenerate']);
  expect(project.landed()).toEqual(['a', 'a', 'b']);
});
