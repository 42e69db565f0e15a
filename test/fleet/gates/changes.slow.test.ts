import { expect, test } from 'vitest';
import { byItem } from '../../support/node-tests.js';
import { awaitMark, createProject, leaveMark, planOf } from '../../support/project.js';

const note = (name: string) => `echo "[$SUPERVISE_BASE]" >> "$MARKS/${name}"`;
const IN_TURN = planOf('docs', { id: 'code', after: 'docs' }, { id: 'more', after: 'code' });

test('a gate with paths runs at the start and after a change there, and is told where it last passed', async () => {
  const project = createProject({
    plan: IN_TURN,
    agent: byItem({ code: 'mkdir -p "src/a b"; echo x > "src/a b/é.js"' }),
    settings: { gates: [{ name: 'code', run: note('code'), paths: ['src/**'] }, note('all')] },
  });
  const start = project.git('rev-parse', 'HEAD');
  expect((await project.supervise()).exitCode).toBe(0);
  const [docs, code] = project.git('log', '--reverse', '--format=%H', `${start}..main`).split('\n');

  expect(project.readMark('code')).toBe(`[]\n[${start}]\n`);
  expect(project.readMark('all')).toBe(`[]\n[${start}]\n[${docs}]\n[${code}]\n`);
  expect((await project.supervise('report')).stdout).toMatch(/Skipped gates.*code.*2/s);
});

test('a skipped gate is no control for its own failure', async () => {
  const project = createProject({
    plan: planOf('code', 'docs'),
    agent: `touch "$MARKS/down"; ${byItem({ code: 'mkdir src; echo x > src/a' })}`,
    settings: {
      gates: [{ run: '[ ! -e "$MARKS/down" ] || [ -e "$MARKS/up" ]', paths: 'src' }],
      limits: { attempts: 1, backoff: '100ms' },
    },
  });
  const run = project.supervise();
  await project.waitForEvent('outage-started');
  project.mark('up');
  expect((await run).exitCode).toBe(0);
});

test('a gate that is needed runs with the one that needs it, whatever its own paths', async () => {
  const project = createProject({
    files: { '.gitignore': 'built\n' },
    settings: {
      gates: [
        { name: 'build', run: 'touch built', paths: 'src' },
        { run: 'test -e built', needs: 'build' },
      ],
    },
  });
  expect((await project.supervise()).exitCode).toBe(0);
});

test('gates that need nothing of each other run side by side', async () => {
  const project = createProject({
    settings: {
      gates: [
        { run: `${leaveMark('lint')}; ${awaitMark('test')}`, slot: 'build' },
        { run: `${leaveMark('test')}; ${awaitMark('lint')}`, needs: [] },
      ],
    },
  });
  expect((await project.supervise()).exitCode).toBe(0);
});

test("a gate that ran beside another's edit is run again without it", async () => {
  const project = createProject({
    files: { 'state.txt': 'committed\n' },
    settings: {
      gates: [
        { run: `echo edited > state.txt; ${leaveMark('edited')}`, slot: 'build' },
        { run: `${awaitMark('edited')}; grep edited state.txt`, needs: [] },
      ],
    },
  });
  const { exitCode, all } = await project.supervise();
  expect(exitCode).toBe(2);
  expect(all).toContain('the gates are red before any work');
});

test.each([
  [{ run: 'true', needs: 'biuld' }, /needs.*earlier gate.*Did you mean "build"/s],
  [{ run: 'true', only: 'npm test' }, /only.*\{files\}/],
])('the gate %j is refused with its cause', async (gate, message) => {
  const project = createProject({ settings: { gates: [{ name: 'build', run: 'true' }, gate] } });
  const { exitCode, stderr } = await project.supervise();
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(message);
});
