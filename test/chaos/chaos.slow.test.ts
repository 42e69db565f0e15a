import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { createProject, type Project, planOf } from '../support/project.js';
import { PromiseChecker } from './promises.js';

const KILLS_PER_SEED = 5;
const FIRST_SEED = Number(process.env.CHAOS_FIRST_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.CHAOS_SEEDS ?? 2) }, (_, index) => FIRST_SEED + index);
const PRELOAD = new URL('kill-at.mjs', import.meta.url).href;

const ITEMS = ['plain', 'flawed', 'left', 'right', 'commits', 'verified', 'slow', 'last'];
const FIELDS = { verified: { verify: 'test -e verified.done' }, last: { after: 'plain' } };
/** It judges what it has built, so that output left by another commit would change its verdict. */
const GATE =
  'sleep 0.05; mkdir -p built; cp broken built 2>/dev/null; test ! -e built/broken && cmp both.txt made/both.txt';
const SETUP = 'mkdir made && cp both.txt made';

/** Each launch writes a file that no other does, and leaves a daemon. `left` and `right` conflict. */
const AGENT = `
setsid sleep 600 >/dev/null 2>&1 &
file=$(mktemp "$PWD/$SUPERVISE_ITEM-XXXXXXXX") && echo "$file" >> "$MARKS/written"
case $SUPERVISE_ITEM in
  flawed) if mkdir "$MARKS/broke" 2>/dev/null; then touch broken; else rm -f broken; fi ;;
  left|right) echo "$SUPERVISE_ITEM" >> both.txt ;;
  commits) git add --all && git commit --quiet --message Halfway ;;
  slow) sleep 0.4 ;;
esac
sleep 0.1
touch "$SUPERVISE_ITEM.done"`;

type Random = (below: number) => number;

test.runIf(process.platform === 'linux').each(SEEDS)(
  `the promises hold after each of ${KILLS_PER_SEED} kills, with seed %i`,
  async (seed) => {
    const random = seeded(seed);
    // A plan may be finished before its kills are used up. The rest then go to another.
    for (let left = KILLS_PER_SEED; left > 0; ) left -= await killAndFinish(random, left);
  },
  300_000,
);

/** Takes one plan to its end, and returns how many kills that took. */
async function killAndFinish(random: Random, mostKills: number) {
  const project = dirtyProject(random);
  const checker = new PromiseChecker(project, `${SETUP} && { ${GATE}; }`);
  const kills = [];
  for (let life = 1; ; life++) {
    const kill = kills.length < mostKills ? chooseKill(random) : undefined;
    const { signal, exitCode, all, pid } = await live(project, life, kill);
    const story = `after ${JSON.stringify(kills)}, with ${JSON.stringify(kill)}:\n${all}`;
    try {
      checker.check();
      const hasStarted = project.events('supervisor-started').some((event) => event.pid === pid);
      if (hasStarted) expect(checker.survivors(signal ? life - 1 : life)).toEqual([]);
    } catch (error) {
      error.message += `\n${story}`;
      throw error;
    }
    if (signal !== 'SIGKILL') {
      expect(exitCode, story).toBe(0);
      expect(checker.survivors(life), story).toEqual([]);
      expect(project.landed().sort(), story).toEqual(ITEMS.toSorted());
      expect(project.read('plans/plan.md'), story).not.toContain('[ ]');
      return kills.length;
    }
    kills.push(kill);
  }
}

async function live(project: Project, life: number, kill: ReturnType<typeof chooseKill> | undefined) {
  const added = {
    CHAOS_LIFE: String(life),
    CHAOS_KILL: JSON.stringify(kill ?? {}),
    NODE_OPTIONS: `--import=${PRELOAD}`,
  };
  Object.assign(project.env, added);
  const child = project.supervise();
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

function dirtyProject(random: Random) {
  const plan = planOf(...ITEMS.map((id) => ({ id, ...FIELDS[id] })));
  const project = createProject({
    plan,
    agent: AGENT,
    files: { '.gitignore': '/built\n/made\n', 'notes.txt': 'committed\n', 'both.txt': 'start\n' },
    settings: {
      setup: SETUP,
      gates: [GATE],
      workers: 2 + random(3),
      batch: [1, 32][random(2)],
      isolation: ['auto', 'off'][random(2)],
    },
  });
  project.write({ 'notes.txt': 'staged\n' });
  project.git('add', 'notes.txt');
  project.write({ 'notes.txt': 'edited\n', 'untracked.txt': 'mine\n' });
  if (random(2)) project.write({ 'plans/plan.md': `${plan}\nA thought, not yet committed.\n` });
  return project;
}

function seeded(seed: number): Random {
  let draws = 0;
  return (below) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;
}
