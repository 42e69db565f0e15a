import { expect, test } from 'vitest';
import { awaitMark, planOf, WRITE_OWN_FILE } from '../support/project.js';
import { backgroundProject, Window } from './tmux.js';

const TITLE =
  'Move every caller of the old configuration loader to the new one, and delete the old loader afterwards';

test('status, report and logs fit the terminal, in colour, and attach browses the finished run', async () => {
  const project = backgroundProject({
    plan: `- [ ] ${TITLE}\n- [ ] Fail\n`,
    agent: `seq 60; echo ${TITLE}; [ $SUPERVISE_ITEM != fail ] || { touch half; echo "error: ${TITLE}"; exit 1; }; ${WRITE_OWN_FILE}`,
    settings: { limits: { attempts: 1 } },
  });
  expect((await project.supervise()).exitCode).toBe(3);

  for (const args of [
    ['status'],
    ['report'],
    ['logs'],
    ['logs', '2'],
    ['show', '2'],
    ['diff', '1'],
    ['runs'],
  ]) {
    const window = new Window(project, [...args, '--no-pager']);
    await window.ending();
    expect(
      window.scrollback.split('\n').filter((line) => line.trimEnd().length > 80),
      args[0],
    ).toEqual([]);
    if (args[0] === 'status')
      expect(window.styled).toMatch(/\[3\dm[\s\S]*Needs you[\s\S]*supervise retry fail[\s\S]*Items/);
  }
  await new Window(project, ['logs', '1'], { env: { PAGER: 'sed s/^/paged:/' } }).shows('paged:');
  await new Window(project, ['logs', '1'], { env: { PAGER: 'no-such-pager' } }).shows('gate run');

  const window = new Window(project, ['attach']);
  await window.shows(/unmet[\s\S]*1 Move every caller/);
  await window.press('j v', 'diff --git');
  await window.press('q');
  expect(await window.ending()).toEqual({ exitCode: 0, isRestored: true });
});

test('from the fleet view, an item is told, taken in a shell and submitted, and held work is accepted', async () => {
  const project = backgroundProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `${WRITE_OWN_FILE}; [ $SUPERVISE_ITEM = b ] || { until [ -s "$SUPERVISE_INBOX" ]; do sleep 0.05; done; cat "$SUPERVISE_INBOX" | sed s/^/heard:/; ${awaitMark('never')}; }`,
  });
  const window = new Window(project, ['--hold'], { columns: 120, env: { SHELL: 'sh' } });
  await window.shows(/a Do a +1 +agent/);
  await window.press('t', 'A note for the agent on a');
  await window.press('h i Enter', 'heard:hi');
  await window.press('T y', 'Leave this shell');
  window.type('echo by-hand >> a.txt; exit\r');
  await window.shows('Press u to submit');
  await window.press('u y', /held +#2 b/);
  await window.press('v', '+b');
  await window.press('y');

  expect(await window.ending()).toEqual({ exitCode: 0, isRestored: true });
  expect([project.landed(), project.read('a.txt')]).toEqual([['a', 'b'], 'a\nby-hand\n']);
});
