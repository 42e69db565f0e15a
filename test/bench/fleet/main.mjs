// The fleet against a bare xargs loop and, with --peers, against two other tools, interleaved on the same work.
// Usage: npm run bench [-- --peers] [-- --runs N] [-- NAME…]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { CONTENDERS } from './contenders.mjs';
import { timeStartUp } from './start-up.mjs';

const WIDE = {
  items: 320,
  seconds: [10],
  workers: 64,
  gateSeconds: 2,
  slots: 2,
  idealSeconds: 52,
  isProbed: true,
};
const WORK = {
  instant: { items: 24, isCompared: true },
  large: { items: 24, files: 5000, isCompared: true },
  uneven: { items: 16, seconds: [1, 1, 1, 6], idealSeconds: 12, isCompared: true },
  wide: WIDE,
  'wide-1-in-100': { ...WIDE, redEvery: 100 },
  'wide-1-in-10': { ...WIDE, redEvery: 10 },
  'wide-1-in-10-named': { ...WIDE, redEvery: 10, namesTests: true },
  200: { items: 200, isProbed: true },
  2000: { items: 2000, isProbed: true },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'boolean' }, runs: { type: 'string' } },
});
const names = positionals.length > 0 ? positionals : [...Object.keys(WORK), 'start-up'];
if (values.peers)
  await execa('npm', ['install'], { cwd: fileURLToPath(new URL('./peers', import.meta.url)) });

for (const name of names) {
  if (name === 'start-up') await startUp();
  else if (Object.hasOwn(WORK, name)) await race(name, WORK[name]);
  else throw new Error(`No work is named ${name}. There are: ${Object.keys(WORK).join(', ')}, start-up.`);
}

async function race(name, work) {
  const rivals = work.isCompared ? Object.keys(CONTENDERS).slice(1, values.peers ? undefined : 2) : [];
  const results = Object.fromEntries(['supervise', ...rivals].map((contender) => [contender, []]));
  for (let run = 0; run < Number(values.runs ?? (work.isCompared ? 3 : 1)); run++) {
    for (const [contender, runs] of Object.entries(results)) runs.push(await CONTENDERS[contender](work));
  }
  const of = (contender, figure) => median(results[contender].map((result) => result[figure]));
  const ours = of('supervise', 'seconds');
  console.log(`\n${name}`);
  for (const [contender, runs] of Object.entries(results)) {
    const seconds = of(contender, 'seconds');
    const short = runs.find(({ missing }) => missing > 0);
    const notes = [
      contender !== 'supervise' && `supervise takes ${(ours / seconds).toFixed(2)} × this`,
      work.idealSeconds && `${(seconds / work.idealSeconds).toFixed(2)} × the ideal ${work.idealSeconds} s`,
      contender === 'supervise' &&
        `${of(contender, 'gateRuns')} gate runs, ${((1000 * seconds) / work.items).toFixed(0)} ms an item`,
      work.isProbed &&
        `peak ${of(contender, 'peakMb').toFixed(0)} MB, event-loop delay p99 ${of(contender, 'p99Ms').toFixed(0)} ms`,
      work.isProbed && `${(of(contender, 'cpuMs') / work.items).toFixed(0)} ms of its own CPU an item`,
      short && `${short.missing} GOOD ITEMS DID NOT LAND:\n${short.output}`,
    ];
    console.log(
      `  ${contender.padEnd(10)} ${seconds.toFixed(2).padStart(7)} s  ${notes.filter(Boolean).join('; ')}`,
    );
    if (short && contender === 'supervise') process.exitCode = 1;
  }
}

async function startUp() {
  const times = await timeStartUp();
  console.log('\nstart-up');
  for (const [name, seconds] of Object.entries(times)) {
    const ratio = (median(seconds) / median(times.node)).toFixed(1);
    console.log(`  ${name.padEnd(22)} ${median(seconds).toFixed(3).padStart(7)} s  ${ratio} × a bare node`);
  }
}

function median(figures) {
  return figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)];
}
