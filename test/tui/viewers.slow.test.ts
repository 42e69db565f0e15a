import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../src/process/identity.js';
import { waitFor } from '../support/project.js';
import { agent, engineOf, keeperOf, killEngine } from './background.js';
import { backgroundProject, Window } from './tmux.js';

test('the run outlives its viewers, and its engine comes back as it was left', async () => {
  const project = backgroundProject({ agent });
  const first = new Window(project, ['--new']);
  await first.shows('at work, NODE_ENV is unset');
  await first.press('p +', /paused.*of 5 busy/s);
  process.kill(first.pid, 'SIGKILL');

  const viewers = [1, 2, 3].map(() => new Window(project, ['attach']));
  await Promise.all(viewers.map((viewer) => viewer.shows('NODE_ENV is unset')));
  const [second, third, fourth] = viewers;
  fourth.close();
  await waitFor('the viewer without a terminal to go', () => identify(fourth.pid) === undefined);
  const { socket, pid } = engineOf(project);
  expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  if (process.platform === 'linux') {
    for (const id of [pid, keeperOf(project).pid])
      expect(readFileSync(`/proc/${id}/comm`, 'utf8')).toMatch(/^supervise/);
  }

  await killEngine(project);
  await second.shows(/○ paused.*0 of 5 busy.*The engine died/s);
  expect(project.events('supervisor-started')).toHaveLength(2);

  process.kill(third.pid, 'SIGTERM');
  expect(await third.ending()).toEqual({ exitCode: 130, isRestored: true });
  project.mark('go');
  await second.press('p');
  expect(await second.ending()).toEqual({ exitCode: 0, isRestored: true });
  expect(project.landed()).toEqual(['a']);
});

test('quitting asks whether to detach or to stop', async () => {
  const project = backgroundProject({ agent });
  const first = new Window(project, [], { env: { NO_COLOR: '1' } });
  await first.shows('NODE_ENV is unset');
  expect(first.styled).not.toMatch(/\[(?:\d+;)*(?:3[0-8]|4[0-8]|9\d)[;m]/);
  await first.press('C-c', 'or stop it?');
  await first.press('d');
  expect(await first.ending()).toEqual({ exitCode: 0, isRestored: true });
  expect(first.text).toContain('supervise attach');

  const second = new Window(project, ['attach']);
  await second.shows('NODE_ENV is unset');
  expect(second.styled).toMatch(/\[32m/);
  await second.press('S', 'Stop the run?');
  await second.press('n q', 'or stop it?');
  await second.press('s');
  expect(await second.ending()).toEqual({ exitCode: 130, isRestored: true });
  expect([engineOf(project), keeperOf(project)]).toEqual([undefined, undefined]);
});
