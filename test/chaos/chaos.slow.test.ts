import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { createProject, type Project } from '../support/project.js';
import { PromiseChecker } from './promises.js';
import { GATE, GOAL, LOOP, PLAN, type Scenario, SETUP } from './scenarios.js';

const KILLS_PER_SEED = 5;
const FIRST_SEED = Number(process.env.CHAOS_FIRST_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.CHAOS_SEEDS ?? 2) }, (_, index) => FIRST_SEED + index);
const PRELOAD = new URL('kill-at.mjs', import.meta.url).href;

const RUNS = SEEDS.flatMap((seed) => [PLAN, GOAL, LOOP].map((scenario) => ({ ...scenario, seed })));

type Random = (below: number) => number;

test.runIf(process.platform === 'linux').each(RUNS)(
  `the promises hold after each of ${KILLS_PER_SEED} kills of a $name, with seed $seed`,
  async ({ seed, ...scenario }) => {
    const random = seeded(`${scenario.name} ${seed}`);
    // A run may be finished before its kills are used up. The rest then go to another.
    for (let left = KILLS_PER_SEED; left > 0; ) left -= await killAndFinish(scenario, random, left);
  },
  300_000,
);

/** Takes one run to its end, and returns how many kills that took. */
async function killAndFinish(scenario: Scenario, random: Random, mostKills: number) {
  const project = dirtyProject(scenario, random);
  const checker = new PromiseChecker(project, scenario);
  const kills = [];
  for (let life = 1; ; life++) {
    const kill = kills.length < mostKills ? chooseKill(random) : undefined;
    const { signal, exitCode, all, pid } = await live(project, scenario.args, life, kill);
    const story = `after ${JSON.stringify(kills)}, with ${JSON.stringify(kill)}:\n${all}`;
    try {
      checker.check();
      const hasStarted = project.events('supervisor-started').some((event) => event.pid === pid);
      if (hasStarted) expect(checker.survivors(signal ? life - 1 : life)).toEqual([]);
    } catch (error) {
      error.message += `\n${story}`;
      throw error;
    }
    if (signal === 'SIGKILL') {
      kills.push(kill);
      // Once a loop is achieved, the same command starts a new one.
      const isAchieved = project.events('run-ended').some(({ end }) => end.state === 'achieved');
      if (scenario.name !== 'loop' || !isAchieved) continue;
    } else {
      expect(exitCode, story).toBe(0);
      expect(checker.survivors(life), story).toEqual([]);
    }
    expect(project.landed().sort(), story).toEqual(scenario.items.toSorted());
    if (scenario.isTicked) expect(project.read('plans/plan.md'), story).not.toContain('[ ]');
    if (scenario.lateGate) expect(checker.hasLateGatePassed, story).toBe(true);
    return kills.length;
  }
}

async function live(
  project: Project,
  args: string[],
  life: number,
  kill: ReturnType<typeof chooseKill> | undefined,
) {
  const added = {
    CHAOS_LIFE: String(life),
    CHAOS_KILL: JSON.stringify(kill ?? {}),
    NODE_OPTIONS: `--import=${PRELOAD}`,
  };
  Object.assign(project.env, added);
  const child = project.supervise(...args);
  for (const name of Object.keys(added)) delete project.env[name];
  const timer = kill?.at === 'random' ? setTimeout(() => child.kill('SIGKILL'), kill.afterMs) : undefined;
  const { signal, exitCode, all } = await child;
  clearTimeout(timer);
  return { signal, exitCode, all, pid: child.pid };
}

function chooseKill(random: Random) {
  const when = ['before', 'during', 'after'][random(3)];
  return [
    { at: 'journal', count: 1 + random(35), when },
    { at: 'git', count: 5 + random(60), when },
    { at: 'random', afterMs: 300 + random(1500) },
  ][random(3)];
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
  if (random(2)) project.write({ 'plans/plan.md': `${plan}\nA thought, not yet committed.\n` });
  return project;
}

function seeded(seed: string): Random {
  let draws = 0;
  return (below) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;
}
