import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf } from '../../support/project.js';
import { exits, worker } from '../../support/scheduler.js';

const plan = planOf('a', { id: 'b', after: 'a' }, { id: 'c', after: 'b' });
const reverted = (project) =>
  project.git('log', '--format=%(trailers:key=Supervise-Revert,valueonly)').split(/\s+/).filter(Boolean);
const boxes = (project) =>
  project
    .read('plans/plan.md')
    .match(/(?<=\[).(?=\])/g)
    .join('');

test("an achieved run is reset in one commit that spares a person's, even across kill -9", async () => {
  const gate = `if [ -e "$MARKS/hold" ]; then ${leaveMark('gating')}; ${awaitMark('go')}; fi`;
  const project = createProject({ plan, settings: { gates: [`test -e b.txt || ${`{ ${gate}; }`}`] } });
  await exits(0, project.supervise());
  const mine = project.commit({ 'mine.txt': 'Mine\n' });

  expect(await exits(2, project.supervise('reset', '1'))).toMatch(/c: Do c\n.*b: Do b\n[\s\S]*--yes/);
  expect(await exits(2, project.supervise('reset', 'nowhere'))).toContain('not a point on the green line');
  project.mark('hold');
  const first = project.supervise('reset', '1', '--yes');
  await project.waitForMark('gating');
  first.kill('SIGKILL');
  await first;
  project.mark('go');
  await exits(0, project.supervise('reset', '1', '--yes'));

  expect(project.git('rev-parse', 'HEAD^')).toBe(mine);
  expect(reverted(project)).toEqual(['c', 'b']);
  expect(project.git('ls-files', '*.txt')).toBe('a.txt\nmine.txt');
  expect([boxes(project), project.git('status', '--porcelain')]).toEqual(['x  ', '']);

  await exits(0, project.supervise());
  expect(project.landed()).toEqual(['a', 'b', 'c', 'b', 'c']);
});

test('a live run saves and cancels the attempts that built on what is reset, and does it all again', async () => {
  const c = `if mkdir "$MARKS/once"; then echo draft > draft.txt; ${leaveMark('drafted')}; ${awaitMark('never')}; fi`;
  const project = createProject({ plan, agent: worker({ c }) });
  const run = project.supervise();
  await project.waitForMark('drafted');

  await exits(0, project.supervise('reset', '--yes'));

  expect(reverted(project)).toEqual(['b']);
  await exits(0, run);
  expect(project.landed()).toEqual(['a', 'b', 'b', 'c']);
  expect(project.git('log', '--all', '--format=%h', '--', 'draft.txt')).not.toBe('');
  expect(boxes(project)).toBe('xxx');
});

test('a reset that conflicts with later work goes to resolve', async () => {
  const project = createProject({ plan });
  await exits(0, project.supervise());
  project.commit({ 'c.txt': 'Mine now\n' });

  expect(await exits(3, project.supervise('reset', '1', '--yes'))).toContain('supervise resolve reset');
  await exits(0, project.supervise('resolve', 'reset', '--take', 'ours'));
  await exits(0, project.supervise('reset', '--yes'));

  expect(project.git('ls-files', '*.txt')).toBe('a.txt\nc.txt');
  expect([project.read('c.txt'), boxes(project)]).toEqual(['Mine now\n', 'x  ']);
});

test('the work of an earlier run is reset too, once a dirty file is out of the way', async () => {
  const project = createProject({ plan: planOf('a', { id: 'b', after: 'a' }) });
  await exits(0, project.supervise());
  project.commit({ 'plans/plan.md': `${project.read('plans/plan.md')}- [ ] c\n` });
  await exits(0, project.supervise());

  project.write({ 'b.txt': 'Unsaved\n' });

  expect(await exits(3, project.supervise('reset', '1', '--yes'))).toContain('b.txt are in the way');
  project.git('restore', 'b.txt');
  await exits(0, project.supervise('reset', '1', '--yes'));

  expect([project.git('ls-files', '*.txt'), boxes(project)]).toEqual(['a.txt', 'x  ']);
});
