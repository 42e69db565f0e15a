import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../support/project.js';
import type { Disk } from './disk.js';
import { runGitByHand } from './person.js';
import { endAtOnce } from './processes.js';
import { fork, pick, type Random } from './random.js';

/** One start of the command. */
export interface Life {
  project: Project;
  disk: Disk;
  number: number;
  random: Random;
}

export interface Supervisor {
  pid: number;
  isAlive(): boolean;
  kill(): void;
}

export interface Fault {
  /** For the message of a failure. */
  story: object;
  /** Added to the supervisor's environment. */
  env?: Record<string, string>;
  /** Starts with the supervisor. The promises are checked once both are over. */
  run?(supervisor: Supervisor): Promise<void>;
}

/** Each of these ends a supervisor, unless its run ends first. */
const CRASHES: ((life: Life) => Fault)[] = [kill, powerCut];

/** The run must carry on through these. Each has an even chance in every life. */
const NUISANCES: ((life: Life) => Fault)[] = [person];

export function chooseFaults(life: Life, crashes: boolean): Fault[] {
  const crash = crashes ? [pick(life.random, CRASHES)] : [];
  const nuisances = NUISANCES.filter(() => life.random(2));
  // The person's own git syncs nothing, and what a power cut does to their commits is not the fleet's to answer for.
  const fitting = nuisances.filter((nuisance) => nuisance !== person || crash[0] !== powerCut);
  return [...crash, ...fitting].map((make) => make(life));
}

function kill({ random }: Life): Fault {
  const when = pick(random, ['before', 'during', 'after']);
  const story = pick(random, [
    { at: 'journal', count: 1 + random(35), when },
    { at: 'git', count: 5 + random(60), when },
    { at: 'random', afterMs: 300 + random(1500) },
  ]);
  return {
    story,
    env: { CHAOS_KILL: JSON.stringify(story) },
    async run(supervisor) {
      if (story.afterMs === undefined) return;
      await sleep(story.afterMs);
      supervisor.kill();
    },
  };
}

/** It comes at a call that changes the disk, counted from the start or from the first git command of a kind. */
function powerCut({ project, disk, number, random }: Life): Fault {
  const from = pick(random, ['', '', 'merge', 'merge', 'commit-tree', 'fast-import', 'add', 'worktree']);
  const call = 1 + random(from ? 24 : 300);
  const counter = join(project.marks, `calls-${number}`);
  const losses = fork(random);
  if (!from) appendFileSync(counter, '');
  disk.writeBack();
  return {
    story: { powerCut: call, from },
    env: { CHAOS_COUNTER: counter, CHAOS_CUT_AT: String(call), ...(from && { CHAOS_CUT_FROM: from }) },
    async run(supervisor) {
      const isDue = () => (statSync(counter, { throwIfNoEntry: false })?.size ?? 0) >= call;
      while (supervisor.isAlive() && !isDue()) await sleep(5);
      if (!isDue()) return;
      await endAtOnce(project);
      disk.loseUnsynced(losses);
      appendFileSync(join(project.marks, 'boots'), '+');
    },
  };
}

function person({ project, random }: Life): Fault {
  const done: string[] = [];
  const choices = fork(random);
  return { story: { person: done }, run: (supervisor) => runGitByHand(project, supervisor, choices, done) };
}
