// The supervisor's own CPU time for one landing, in a short and a long plan whose items land one at a time.
// Usage: npm run bench:chain -- [--items N] [--landings N] [--profile FOLDER] [FORMAT…]
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { withScratch } from '../fleet/scratch.mjs';
import { inventHistory } from './history.mjs';
import { PLANS } from './plans.mjs';

const SHORT_PLAN = 100;
const MAX_RATIO = 1.3;
/** The first landings pay for compiling code and for the first reading of the plan. */
const WARM_UP = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    items: { type: 'string', default: '5000' },
    landings: { type: 'string', default: '100' },
    profile: { type: 'string' },
  },
});
const [longPlan, landings] = [Number(values.items), Number(values.landings)];
if (!(landings > WARM_UP + 1 && landings <= Math.min(SHORT_PLAN, longPlan)))
  throw new Error(`--landings must be from ${WARM_UP + 2} to ${SHORT_PLAN}, and at most --items.`);
const CASES = [
  { name: `${SHORT_PLAN} items`, items: SHORT_PLAN, landed: 0 },
  { name: `the start of ${longPlan}`, items: longPlan, landed: 0 },
  { name: `the end of ${longPlan}`, items: longPlan, landed: longPlan - landings },
];
const path = (name) => fileURLToPath(new URL(name, import.meta.url));
/** The cases take turns, a landing each. A machine's speed can drift by more than the difference between them. */
const inTurn = pLimit(1);

for (const format of positionals.length > 0 ? positionals : ['markdown']) {
  if (!Object.hasOwn(PLANS, format))
    throw new Error(`No format is named ${format}. There are: ${Object.keys(PLANS).join(', ')}.`);
  const figures = await Promise.all(
    CASES.map((one) => withScratch({}, (scratch) => measure(scratch, format, one))),
  );
  console.log(`\n${format}`);
  for (const [at, cpuMs] of figures.entries()) {
    const ratio = cpuMs / figures[0];
    console.log(`  ${CASES[at].name.padEnd(20)} ${cpuMs.toFixed(1).padStart(6)} ms  ${ratio.toFixed(2)} ×`);
    if (ratio > MAX_RATIO) process.exitCode = 1;
  }
}
console.log(
  `\n${process.exitCode ? 'Failed' : 'Passed'}: a long plan may cost ${MAX_RATIO} × the short one.`,
);

/** The mean CPU time between two landings, in milliseconds. */
async function measure(scratch, format, { items, landed }) {
  const [plan, textOf] = PLANS[format];
  const supervise = (nodeFlags, attempts, options) => {
    const flags = ['--plain', '--plan', plan, '--run-attempts', String(attempts)];
    const args = [...nodeFlags, path('../../../bin/supervise.js'), ...flags];
    return scratch.run('node', args, { reject: false, ...options });
  };
  await inTurn(async () => {
    scratch.write(plan, textOf(Array.from({ length: items }, (_, at) => ({ n: at + 1, done: at < landed }))));
    // Every item writes the same file, so that the tree does not grow.
    const agent = { command: 'echo "$SUPERVISE_ITEM" > work.txt' };
    scratch.write('supervise.yaml', JSON.stringify({ workers: 4, agent, gates: ['true'] }));
    await scratch.commit();
    // Every case resumes a run, as the one with a history must.
    await supervise([], 1);
    inventHistory(join(scratch.cwd, '.git/supervise/journal.jsonl'));
  });

  const profile = values.profile
    ? ['--cpu-prof', `--cpu-prof-dir=${resolve(values.profile, `${format}-${items}-${landed}`)}`]
    : [];
  const run = supervise([...profile, '--import', path('./probe.mjs')], landed + landings, { stdin: 'pipe' });
  const reports = createInterface({ input: run.stderr })[Symbol.asyncIterator]();
  const cpuMs = [];
  for (let landing = 1; landing < landings; landing++) {
    const { value = '' } = await inTurn(() => {
      if (landing > 1) run.stdin.write('\n');
      return reports.next();
    });
    if (!value.startsWith('cpu ')) break;
    cpuMs.push(Number(value.slice('cpu '.length)));
  }
  run.stdin.end();
  const { stdout, stderr } = await run;
  if (cpuMs.length < landings - 1)
    throw new Error(`Only ${cpuMs.length} items landed:\n${stdout.slice(-1000)}\n${stderr.slice(-1000)}`);
  return (cpuMs.at(-1) - cpuMs[WARM_UP - 1]) / (cpuMs.length - WARM_UP);
}
