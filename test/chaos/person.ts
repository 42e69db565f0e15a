import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { type Project, waitFor } from '../support/project.js';
import { pick, type Random } from './random.js';

const MOST_ACTS = 4;

/** What git says when it meets another git's lock or update. A person then types the command again. */
const TRY_AGAIN = /\.lock|cannot lock ref|unable to write new.index/i;

/** Runs git in the checkout while the supervisor lives, and is back on `main` when this returns. */
export async function runGitByHand(
  project: Project,
  supervisor: { pid: number; isAlive(): boolean },
  random: Random,
  done: string[],
) {
  const hasStarted = () => project.events('supervisor-started').some(({ pid }) => pid === supervisor.pid);
  await waitFor('the start', () => !supervisor.isAlive() || hasStarted());
  while (done.length < MOST_ACTS) {
    await sleep(random(400));
    if (!supervisor.isAlive()) return;
    const act = pick(random, [commit, switchAwayAndBack, collectGarbage]);
    done.push(act.name);
    await act(project, random);
  }
}

async function commit(project: Project, random: Random) {
  const file = `mine-${random(2 ** 32)}.txt`;
  project.write({ [file]: 'by hand\n' });
  await git(project, 'add', file);
  await git(project, 'commit', '--message', 'By hand', '--', file);
  appendFileSync(join(project.marks, 'committed'), `${file}\n`);
}

/** Each switch is slow between its index and its HEAD, as in a large checkout. */
async function switchAwayAndBack(project: Project, random: Random) {
  // Git would refuse to carry an edited plan past a tick.
  if (project.readMark('edited-plan') !== undefined) return;
  const hooks = join(project.marks, 'slow-hooks');
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, 'post-index-change'), '#!/bin/sh\nsleep 0.3\n', { mode: 0o755 });
  const slowly = ['-c', `core.hooksPath=${hooks}`];
  const side = await git(project, 'rev-parse', 'main');
  await git(project, 'branch', '--force', 'side', side);
  await git(project, ...slowly, 'switch', 'side');
  await sleep(random(600));
  await git(project, ...slowly, 'switch', 'main');
  expect(await git(project, 'rev-parse', 'side'), "the person's other branch").toBe(side);
}

/** It may fail beside any other git, such as on a worktree that is just being made. */
async function collectGarbage({ root, env }: Project) {
  await execa('git', ['gc', '--quiet', '--prune=now'], { cwd: root, env, extendEnv: false, reject: false });
}

async function git({ root, env }: Project, ...args: string[]) {
  const { stdout } = await waitFor(`git ${args.join(' ')}`, async () => {
    const result = await execa('git', args, { cwd: root, env, extendEnv: false, reject: false });
    if (result.failed && !TRY_AGAIN.test(result.stderr)) throw result;
    return result.failed ? undefined : result;
  });
  return stdout;
}
