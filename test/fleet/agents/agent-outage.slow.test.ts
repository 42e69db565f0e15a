import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE, waitFor } from '../../support/project.js';
import { exits } from '../../support/scheduler.js';

const WORDS = 'Your widgets are used up';
const limits = { attempts: 1, backoff: '50ms' };
const unlessMended = (code = 1) =>
  `[ -e "$MARKS/mended" ] || { echo "${WORDS} (request $$)" >&2; exit ${code}; }`;
const BUILD = `echo "$SUPERVISE_ITEM" >> "$MARKS/builds"; ${WRITE_OWN_FILE}`;
const builds = (project) => project.readMark('builds').trim().split('\n').sort();

test.each([1, 0])(
  'a command that never worked, and exits %i, stops the run; the same command carries on',
  async (code) => {
    const project = createProject({
      plan: planOf('a', 'b', 'c'),
      agent: `${unlessMended(code)}; ${BUILD}`,
      settings: { limits },
    });
    expect(await exits(2, project.supervise())).toContain(WORDS);
    expect((await project.status()).items).toMatchObject(Array(3).fill({ state: 'waiting', attempts: 0 }));

    project.mark('mended');
    await exits(0, project.supervise());
    expect(builds(project)).toEqual(['a', 'b', 'c']);
  },
);

test('a command that runs out of quota is waited for, and the person is told its words', async () => {
  const project = createProject({
    plan: planOf('a', 'b', 'c'),
    agent: `[ $SUPERVISE_ITEM = a ] || ${unlessMended()}; ${BUILD}`,
    settings: { limits, workers: 1, notify: { command: 'echo "$SUPERVISE_MESSAGE" >> "$MARKS/told"' } },
  });
  const run = project.supervise();
  await waitFor('the notification', () => project.readMark('told')?.includes(WORDS));
  expect((await project.status()).reason).toContain(WORDS);
  expect((await project.supervise('report')).stdout).toContain(WORDS);

  project.mark('mended');
  expect(await exits(0, run)).toMatch(new RegExp(`given back to b.*${WORDS}[^]*works again`));
  expect((await project.status()).items).toMatchObject(Array(3).fill({ state: 'landed', attempts: 1 }));
  expect((await project.supervise('report')).stdout).toMatch(new RegExp(`Agent outages[^]*${WORDS}`));
});

test('a reviewer that exits 0 with the same words on three items parks none', async () => {
  const pass = answer({ pass: true, reason: 'Fine' });
  const project = createProject({
    plan: planOf('a', 'b', 'c', 'd'),
    settings: {
      limits,
      workers: 1,
      roles: { reviewer: { command: `[ $SUPERVISE_ITEM = a ] || ${unlessMended(0)}; ${pass}` } },
    },
  });
  const run = project.supervise();
  expect((await project.waitForEvent('agent-down')).reason).toContain(WORDS);

  project.mark('mended');
  await exits(0, run);
  expect(project.landed().sort()).toEqual(['a', 'b', 'c', 'd']);
});

test('the fallback gets the only ready item before that is parked, and the summary says why', async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `echo "${WORDS}"; echo Bye; exit 1`,
    settings: { fallback: { command: BUILD } },
  });
  expect(await exits(0, project.supervise())).toMatch(new RegExp(`still failing\n.*${WORDS} Bye`));
  expect(builds(project)).toEqual(['a', 'b']);
});

test("an item that is parked for a command's failures has that command's words", async () => {
  const project = createProject({ agent: unlessMended(), settings: { limits } });
  await exits(3, project.supervise());
  expect((await project.status()).items[0].reason).toContain(WORDS);
});

test('the fallback stands in for a command that fails', async () => {
  const project = createProject({
    plan: planOf('a', 'b'),
    agent: unlessMended(),
    settings: { limits: { attempts: 1 }, fallback: { command: BUILD } },
  });
  expect(await exits(0, project.supervise())).toMatch(new RegExp(`stands in.*${WORDS}`));
});

test('work that a reviewer failed on is not built again, and keeps its commit message', async () => {
  const reviewer = { command: `${unlessMended()}; ${answer({ pass: true, reason: 'Fine' })}` };
  const project = createProject({
    plan: planOf('a', 'b'),
    agent: `${BUILD}; git add --all; git commit --quiet --message "Words about $SUPERVISE_ITEM"`,
    settings: { limits, roles: { reviewer } },
  });
  expect(await exits(2, project.supervise('--workers', '1'))).toContain(WORDS);
  expect(project.landed()).toEqual([]);

  project.mark('mended');
  await exits(0, project.supervise());
  expect(builds(project)).toEqual(['a', 'b']);
  expect(project.git('log', '--format=%B')).toContain('Words about a');
});

test('a resolver that fails costs no attempt', async () => {
  const resolver = { command: `${unlessMended()}; printf 'a\\nb\\n' > both.txt` };
  const project = createProject({
    plan: planOf('a', 'b'),
    agent:
      'touch "$MARKS/$SUPERVISE_ITEM"; until [ -e "$MARKS/a" -a -e "$MARKS/b" ]; do sleep 0.05; done; echo $SUPERVISE_ITEM > both.txt',
    settings: { limits, roles: { resolver } },
  });
  expect(await exits(2, project.supervise())).toMatch(new RegExp(`the resolver .* is failing[^]*${WORDS}`));

  project.mark('mended');
  await exits(0, project.supervise());
  expect(project.read('both.txt')).toBe('a\nb\n');
});

test('a goal whose check fails alike stops, though each round lands, while one that counts down goes on', async () => {
  const settings = { limits: { sameRounds: 2 } };
  const stuck = createProject({ settings });
  const all = await exits(
    3,
    stuck.supervise('goal', 'Finish', '--until', 'echo "no such test, after $$ms"; false'),
  );
  expect([all, stuck.landed()]).toEqual([
    expect.stringContaining('2 rounds did not change'),
    ['goal', 'goal-2'],
  ]);

  const until = 'left=$((3 - $(ls | grep -c ^goal))); echo "$left failed"; [ $left = 0 ]';
  await exits(0, createProject({ settings }).supervise('goal', 'Finish', '--until', until));
});
