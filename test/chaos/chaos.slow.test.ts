import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { Disk } from './disk.js';
import { chooseFaults, type Fault, type Life } from './faults.js';
import { PromiseChecker } from './promises.js';
import { type Random, seeded } from './random.js';
import { AGENT_OUTAGE, GATE, GOAL, LOOP, PLAN, type Scenario, SETUP, THOUGHT } from './scenarios.js';

const CRASHES_PER_SEED = 5;
const FIRST_SEED = Number(process.env.CHAOS_FIRST_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.CHAOS_SEEDS ?? 2) }, (_, index) => FIRST_SEED + index);
const PRELOAD = new URL('kill-at.mjs', import.meta.url).href;

const RUNS = SEEDS.flatMap((seed) =>
  [PLAN, GOAL, LOOP, AGENT_OUTAGE].map((scenario) => ({ ...scenario, seed })),
);

test.runIf(process.platform === 'linux').each(RUNS)(
  `the promises hold after each of ${CRASHES_PER_SEED} crashes of a $name, with seed $seed`,
  async ({ seed, ...scenario }) => {
    const random = seeded(`${scenario.name} ${seed}`);
    // A run may be finished before its crashes are used up. The rest then go to another.
    for (let left = CRASHES_PER_SEED; left > 0; ) left -= await crashAndFinish(scenario, random, left);
  },
  300_000,
);

/** Takes one run to its end, and returns how many crashes that took. */
async function crashAndFinish(scenario: Scenario, random: Random, mostCrashes: number) {
  const project = dirtyProject(scenario, random);
  const checker = new PromiseChecker(project, scenario);
  const disk = new Disk(project);
  const stories = [];
  let output = '';
  try {
    for (let number = 1, crashes = 0; ; number++) {
      const life = { project, disk, number, random };
      const faults = chooseFaults(life, crashes < mostCrashes);
      stories.push(faults.map(({ story }) => story));
      const { signal, exitCode, all, pid, failures } = await live(life, scenario.args, faults);
      output += `\nStart ${number}:\n${all}`;
      if (failures.length > 0) throw failures[0];
      checker.check();
      const hasStarted = project.events('supervisor-started').some((event) => event.pid === pid);
      if (hasStarted) expect(checker.survivors(signal ? number - 1 : number)).toEqual([]);
      if (signal === 'SIGKILL') {
        crashes += 1;
        // Once a loop is achieved, the same command starts a new one.
        const isAchieved = project.events('run-ended').some(({ end }) => end.state === 'achieved');
        if (scenario.name !== 'loop' || !isAchieved) continue;
      } else {
        expect(exitCode).toBe(0);
        expect(checker.survivors(number)).toEqual([]);
      }
      checker.checkEnd();
      return crashes;
    }
  } catch (error) {
    error.message += `\nwith ${JSON.stringify(stories)}:${output}`;
    throw error;
  }
}

async function live({ project, disk, number }: Life, args: string[], faults: Fault[]) {
  const added = Object.assign(
    { CHAOS_LIFE: String(number), NODE_OPTIONS: `--import=${PRELOAD}`, ...disk.env },
    ...faults.map(({ env }) => env),
  );
  Object.assign(project.env, added);
  const child = project.supervise(...args);
  for (const name of Object.keys(added)) delete project.env[name];
  const supervisor = {
    pid: child.pid,
    isAlive: () => child.exitCode === null && child.signalCode === null,
    kill: () => child.kill('SIGKILL'),
  };
  const results = await Promise.allSettled(faults.map((fault) => fault.run?.(supervisor)));
  const { signal, exitCode, all } = await child;
  const failures = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []));
  return { signal, exitCode, all, pid: child.pid, failures };
}

function dirtyProject({ plan, agent, settings, lateGate }: Scenario, random: Random) {
  const project = createProject({
    plan,
    agent,
    files: {
      '.gitignore': '/built\n/made\n',
      'notes.txt': 'committed\n',
      'both.txt': 'start\n',
      'PROMPT.md': 'Take the next step.\n',
    },
    settings: {
      setup: SETUP,
      gates: lateGate ? [GATE, lateGate] : [GATE],
      workers: 2 + random(3),
      batch: [1, 32][random(2)],
      isolation: ['auto', 'off'][random(2)],
      ...settings,
    },
  });
  project.write({ 'notes.txt': 'staged\n' });
  project.git('add', 'notes.txt');
  project.write({ 'notes.txt': 'edited\n', 'untracked.txt': 'mine\n' });
  if (random(2)) {
    project.write({ 'plans/plan.md': `${plan}\n${THOUGHT}\n` });
    project.mark('edited-plan');
  }
  return project;
}
