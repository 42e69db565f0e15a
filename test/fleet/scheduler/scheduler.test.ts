import { describe, expect, test } from 'vitest';
import { answer, createProject, planOf } from '../../support/project.js';
import { exits, item, scheduler, worker } from '../../support/scheduler.js';

describe('in a run, the scheduler', () => {
  test('orders a plan in the journal alone, is told why an answer is refused, and leaves no trace', async () => {
    const plan = planOf('a', 'b');
    const order = [
      `echo x > litter.txt; git add .; git commit -qm Litter; ${answer({ items: [item('a', { after: ['z'] })] })}`,
      `test -e litter.txt || ${answer({ items: [{ id: 'b' }, { id: 'a', after: ['b'] }] })}`,
    ];
    const project = createProject({
      plan,
      agent: worker({ a: 'test -e b.txt || exit 1' }),
      settings: { roles: scheduler({ order }) },
    });

    await exits(0, project.supervise());

    expect(project.readMark('order-2')).toContain('a comes after the unknown id z');
    expect(project.events('attempt-started').map((event) => event.item)).toEqual(['b', 'a']);
    expect(project.read('plans/plan.md')).toBe(plan.replaceAll('[ ]', '[x]'));
    expect(project.git('log', '--all', '--format=%s', '--', 'litter.txt')).toBe('');
  });

  test("is dropped for the plan's own order when its answers stay wrong", async () => {
    const cycle = [item('a', { after: ['b'] }), item('b', { after: ['a'] })];
    const project = createProject({
      plan: planOf('a', 'b'),
      settings: { workers: 1, roles: scheduler({ order: ['echo Sorry', cycle, [item('c')]] }) },
    });

    const all = await exits(0, project.supervise());

    expect(project.readMark('order-2')).toContain('no JSON');
    expect(project.readMark('order-3')).toContain('cycle');
    expect(all).toMatch(/own order.*no item c/);
    expect(project.landed()).toEqual(['a', 'b']);
  });

  test('splits an item that keeps failing, whose check and dependants wait for the parts', async () => {
    const project = createProject({
      plan: planOf({ id: 'big', verify: 'cat one.txt two.txt' }, { id: 'last', after: 'big' }),
      agent: worker({ big: 'echo too much; exit 1', last: 'cat one.txt two.txt || exit 1' }),
      settings: {
        limits: { attempts: 1 },
        roles: scheduler({
          split: [[item('one'), item('two', { verify: 'test -e two.txt' })]],
        }),
      },
    });

    await exits(0, project.supervise());

    expect(project.readMark('split-1')).toContain('too much');
    expect(project.landed()).toEqual(['one', 'two', 'last']);
    expect(project.read('plans/plan.md')).toMatch(
      /after: one, two[\s\S]*test -e two.txt.*cat one.txt two.txt/,
    );
    expect(project.read('plans/plan.md')).not.toMatch(/big|\[ \]/);
    expect(project.git('status', '--porcelain')).toBe('');
  });
});

describe('supervise plan', () => {
  function unplanned(replies, files = {}) {
    const project = createProject({ settings: { roles: scheduler(replies) }, files });
    project.git('rm', '--quiet', 'plans/plan.md');
    project.git('commit', '--quiet', '--message', 'Drop the plan');
    return project;
  }

  test('writes a plan from words, revises it, and still has `show`', async () => {
    const first = [item('a', { touches: ['src/**'], verify: 'test -e a.txt' }), item('b', { after: ['a'] })];
    const project = unplanned({ plan: [first, [{ id: 'a' }, item('c')]] });
    expect(await exits(2, project.supervise('plan'))).toContain('supervise plan "TEXT"');

    await exits(0, project.supervise('plan', 'a', 'calculator'));
    expect(project.readMark('plan-1')).toContain('a calculator');
    project.write({ 'plans/plan.md': `${project.read('plans/plan.md')}\nMy notes.\n` });

    expect(await exits(0, project.supervise('plan', 'less'))).toContain('- b: Do b\n+ c: Do c');
    expect(project.read('plans/plan.md')).toMatch(/touches: .*src\/\*\*[\s\S]*test -e a.txt[\s\S]*My notes/);
    const shown = await exits(0, project.supervise('plan', 'show', '--json', '--plan', 'plans/plan.md'));
    expect(JSON.parse(shown).items.map(({ id }) => id)).toEqual(['a', 'c']);
  });

  test('--reverse writes specs inside their folder, and a run then plans from them', async () => {
    const specs = (...paths) => answer({ specs: paths.map((path) => ({ path, content: 'It adds.' })) });
    const project = unplanned(
      {
        reverse: [specs('../README.md'), specs('sums.md', 'mine.md')],
        plan: [`grep -q adds specs/sums.md && ${answer({ items: [item('a')] })}`],
      },
      { 'specs/mine.md': 'Mine.\n' },
    );

    await exits(0, project.supervise('plan', '--reverse'));
    expect([project.read('specs/sums.md'), project.read('specs/mine.md')]).toEqual(['It adds.\n', 'Mine.\n']);
    expect(project.has('README.md')).toBe(false);

    await exits(0, project.supervise());
    expect(project.landed()).toEqual(['a']);
    expect(project.read('plans/plan.md')).toContain('[x] Do a');
  });

  test('says so when the scheduler is off, or fails', async () => {
    const project = createProject();
    expect(await exits(2, project.supervise('plan', 'more'))).toContain('the scheduler is off');
    project.write({ 'supervise.yaml': JSON.stringify({ roles: scheduler() }) });
    expect(await exits(2, project.supervise('plan', 'more'))).toContain('plan.log');
    expect(project.read('plans/plan.md')).toBe(planOf('a'));
  });
});
