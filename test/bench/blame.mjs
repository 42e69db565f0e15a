// What it costs the merge queue to find bad work in a real node:test project, and whether it ever refuses good work.
// Usage: npm run bench:blame [-- culprits | flaky-test | flaky-gate]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withScratch } from './fleet/scratch.mjs';

const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));
const SEEDS = [1, 2, 3, 4, 5];
const MODULES = 8;

/** Fails 30% of its runs, in an order that the seed fixes. */
const flakyCheck = (counter, seed) => `
const fs = require('node:fs');
fs.appendFileSync(${JSON.stringify(counter)}, '.');
const run = fs.statSync(${JSON.stringify(counter)}).size;
const isUnlucky = require('node:crypto').createHash('sha256').update(\`${seed} \${run}\`).digest()[0] < 256 * 0.3;
`;

const BENCHMARKS = {
  async culprits() {
    // `direct`: the item edits the module that the test is named after. `indirect`: a file that the module reads.
    for (const [fault, seconds, badAttempts] of [
      ['direct', 1, 1],
      ['indirect', 1, 1],
      ['direct', 0, 1],
      ['direct', 1, 2],
    ]) {
      for (const seed of SEEDS.slice(0, 3)) {
        const bad = [0, 1, 2, 3].map((index) => index * 10 + ((seed * 3 + index * 7) % 10));
        const label = `${fault}, ${seconds} s, bad ${badAttempts} ×, seed ${seed}`;
        report(
          label,
          await runFleet({ items: 40, bad, badAttempts, fault, seconds }),
          bad.length * badAttempts,
        );
      }
    }
  },
  async 'flaky-test'() {
    for (const seed of SEEDS) report(`seed ${seed}`, await runFleet({ items: 200, flakySeed: seed }), 0);
  },
  async 'flaky-gate'() {
    for (const seed of SEEDS)
      report(`seed ${seed}`, await runFleet({ items: 40, flakySeed: seed, isSilent: true }), 0);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) {
  console.log(`\n${name}`);
  await BENCHMARKS[name]();
}

function report(label, { seconds, whole, narrow, refused, wronglyRefused, exitCode, output }, faults) {
  const figures = `${whole} whole test runs, ${narrow} narrow; ${refused} refusals, ${wronglyRefused} of them wrong`;
  console.log(`  ${label.padEnd(32)} ${seconds.toFixed(1).padStart(6)} s  ${figures}`);

  if (exitCode === 0 && wronglyRefused === 0 && refused === faults) return;
  console.log(output.slice(-3000));
  process.exitCode = 1;
}

/** Each of the `bad` items breaks an existing test in its first `badAttempts` attempts. */
function runFleet({ items, bad = [], badAttempts, fault, seconds = 0, flakySeed, isSilent }) {
  return withScratch({}, async ({ home, cwd, run, write, commit }) => {
    for (let index = 0; index < MODULES; index++) {
      write(`data/factor-${index}.json`, '2\n');
      write(
        `src/module${index}.js`,
        `exports.double = (n) => n * require('../data/factor-${index}.json');\n`,
      );
      write(
        `test/module${index}.test.js`,
        `require('node:test')('module ${index} doubles', () => require('node:assert').equal(require('../src/module${index}.js').double(3), 6));\n`,
      );
    }
    if (flakySeed) {
      const test = "require('node:test')('is on time', () => require('node:assert').ok(!isUnlucky));";
      write('test/timing.test.js', `${flakyCheck(join(home, 'runs'), flakySeed)}${test}\n`);
    }
    const breakage = (index) =>
      fault === 'direct'
        ? `echo 'exports.double = (n) => n;' > src/module${index}.js`
        : `echo 3 > data/factor-${index}.json`;
    const cases = bad.map((item, index) => `item-${item}:[1-${badAttempts}]) ${breakage(index)};;`).join(' ');
    const command = `sleep ${seconds}; echo "exports.id = 1;" > "src/$SUPERVISE_ITEM.js"; case $SUPERVISE_ITEM:$SUPERVISE_ATTEMPT in ${cases} esac`;
    const gate = isSilent ? 'node --test >/dev/null' : 'node --test';
    write(
      'supervise.yaml',
      JSON.stringify({ workers: 16, slots: { test: 2 }, agent: { command }, gates: [gate] }),
    );
    write('PLAN.md', Array.from({ length: items }, (_, index) => `- [ ] item-${index}\n`).join(''));
    await commit();

    const { durationMs, exitCode, all } = await run('node', [SUPERVISE, '--plain'], {
      reject: false,
      all: true,
    });
    const journal = readFileSync(join(cwd, '.git/supervise/journal.jsonl'), 'utf8');
    const events = journal.trimEnd().split('\n').map(JSON.parse);
    const named = (type) => events.filter((event) => event.type === type);
    const refused = named('entry-refused').map(({ item }) => item);
    const isRight = (item, at) =>
      bad.includes(Number(item.slice('item-'.length))) &&
      refused.slice(0, at).filter((other) => other === item).length < badAttempts;
    return {
      seconds: durationMs / 1000,
      whole: named('gate-started').length,
      narrow: named('narrow-run-started').length,
      refused: refused.length,
      wronglyRefused: refused.length - refused.filter(isRight).length,
      exitCode,
      output: all,
    };
  });
}
