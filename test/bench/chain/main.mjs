// The supervisor's own CPU time for one landing, in a short and a long plan whose items land one at a time.
// Usage: npm run bench:chain [-- --items N] [-- --landings N] [-- --whole] [-- --profile FOLDER] [-- FORMAT…]
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { withScratch } from '../fleet/scratch.mjs';
import { PLANS } from './plans.mjs';

const SHORT_PLAN = 100;
const MAX_RATIO = 1.3;
/** The first landings pay for compiling code and for the first reading of the plan. */
const WARM_UP = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    items: { type: 'string', default: '5000' },
    landings: { type: 'string', default: '60' },
    whole: { type: 'boolean' },
    profile: { type: 'string' },
  },
});
const items = Number(values.items);
const landings = Math.min(Number(values.landings), SHORT_PLAN);
const path = (name) => fileURLToPath(new URL(name, import.meta.url));

for (const format of positionals.length > 0 ? positionals : ['markdown']) {
  if (!Object.hasOwn(PLANS, format))
    throw new Error(`No format is named ${format}. There are: ${Object.keys(PLANS).join(', ')}.`);
  const short = await cpuMsPerLanding(format, { items: SHORT_PLAN, landings });
  console.log(`\n${format}\n  ${`${SHORT_PLAN} items`.padEnd(24)} ${short.toFixed(1).padStart(6)} ms`);
  const runs = values.whole
    ? { 'all of': { items, landings: items } }
    : { 'start of': { items, landings }, 'end of': { items, landings, landed: items - landings } };
  for (const [name, run] of Object.entries(runs)) {
    const long = await cpuMsPerLanding(format, run);
    const figures = `${long.toFixed(1).padStart(6)} ms  ${(long / short).toFixed(2)} ×`;
    console.log(`  ${`the ${name} ${items} items`.padEnd(24)} ${figures}`);
    if (long > MAX_RATIO * short) process.exitCode = 1;
  }
}
console.log(
  `\n${process.exitCode ? 'Failed' : 'Passed'}: a long plan may cost ${MAX_RATIO} × the short one.`,
);

function cpuMsPerLanding(format, { items, landings, landed = 0 }) {
  return withScratch({}, async (scratch) => {
    const [plan, textOf] = PLANS[format];
    scratch.write(plan, textOf(Array.from({ length: items }, (_, at) => ({ n: at + 1, done: at < landed }))));
    // Every item writes the same file, so that the tree does not grow.
    const agent = { command: 'echo "$SUPERVISE_ITEM" > work.txt' };
    scratch.write('supervise.yaml', JSON.stringify({ workers: 4, agent, gates: ['true'] }));
    await scratch.commit();
    const supervise = (attempts, nodeFlags) => {
      const flags = ['--plain', '--plan', plan, '--run-attempts', String(attempts)];
      return scratch.run('node', [...nodeFlags, path('../../../bin/supervise.js'), ...flags], {
        reject: false,
        all: true,
      });
    };
    if (landed > 0) {
      await supervise(1, []);
      creditTicksToRun(join(scratch.cwd, '.git/supervise/journal.jsonl'));
    }
    const profile = values.profile
      ? ['--cpu-prof', `--cpu-prof-dir=${resolve(values.profile, `${format}-${items}-${landed}`)}`]
      : [];
    const { all } = await supervise(landings, [...profile, '--import', path('./probe.mjs')]);
    const cpuMs = JSON.parse(readFileSync(join(scratch.home, 'landings.json'), 'utf8'));
    if (cpuMs.length < landings - 1)
      throw new Error(`Only ${cpuMs.length} items landed:\n${all.slice(-2000)}`);
    return (cpuMs.at(-1) - cpuMs[WARM_UP]) / (cpuMs.length - 1 - WARM_UP);
  });
}

/** Rewrites a journal of one landing as if the items that were ticked from the start had been in that landing. */
function creditTicksToRun(journal) {
  const events = readFileSync(journal, 'utf8').trimEnd().split('\n').map(JSON.parse);
  const ticked = events.find(({ type }) => type === 'plan-read').changed.filter(({ done }) => done);
  for (const item of ticked) item.done = false;
  const { landing } = events.find(({ type }) => type === 'landed');
  landing.items.unshift(...ticked.map(({ id }) => ({ item: id, commit: landing.point.commit })));
  writeFileSync(journal, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
}
