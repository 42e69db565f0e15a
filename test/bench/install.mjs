// How soon 8 workers are all at work on a project with 10,000 dependency files, against one install and one gate run.
// Usage: npm run bench:install [-- RUNS [GATE_SECONDS]]
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withScratch } from './fleet/scratch.mjs';

const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));
const [PACKAGES, FILES_EACH, WORKERS, MAX_RATIO] = [100, 100, 8, 1.3];
const [runs = 3, gateSeconds = 10] = process.argv.slice(2).map(Number);
const GATE = `node -e "require('package-0')" && sleep ${gateSeconds}`;
// Each waits for the others, so that no worker can take two items.
const AGENT = `touch "$HOME/at-work-$SUPERVISE_WORKER" "$SUPERVISE_ITEM"
until [ "$(ls "$HOME" | grep -c at-work)" = ${WORKERS} ]; do sleep 0.2; done`;

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

const ratios = [];
for (let run = 0; run < runs; run++) ratios.push(await withScratch({}, timeOneRun));
const median = ratios.toSorted((a, b) => a - b)[Math.floor(runs / 2)];
console.log(`Median: ${median.toFixed(2)} × one install and one gate run (at most ${MAX_RATIO} × passes)`);
process.exitCode = median <= MAX_RATIO ? 0 : 1;

async function timeOneRun(scratch) {
  const { home, cwd, run } = scratch;
  await makeProject(scratch);
  await run('git', ['clone', '--quiet', '.', '../clone']);
  const { durationMs: bareMs } = await run('sh', ['-c', `npm ci && ${GATE}`], { cwd: join(home, 'clone') });

  const startedAt = Date.now();
  await run(process.execPath, [
    SUPERVISE,
    '--workers',
    String(WORKERS),
    '--gate',
    GATE,
    '--agent-command',
    AGENT,
  ]);
  const lines = readFileSync(join(cwd, '.git/supervise/journal.jsonl'), 'utf8').trim().split('\n');
  const starts = lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'agent-started');
  const fleetMs = starts[WORKERS - 1].at - startedAt;
  console.log(`Install and gate: ${seconds(bareMs)}. All at work: ${seconds(fleetMs)}`);
  return fleetMs / bareMs;
}

/** The packages are tarballs in the repository, so that the install is npm's own and needs no network. */
async function makeProject({ home, bin, run, write, commit }) {
  await run('ln', ['-s', join(process.execPath, '../npm'), bin]);
  const dependencies = {};
  for (let index = 0; index < PACKAGES; index++) {
    const name = `package-${index}`;
    write('../package/package.json', JSON.stringify({ name, version: '1.0.0', main: '0/0.js' }));
    for (let file = 0; file < FILES_EACH - 1; file++)
      write(`../package/${file % 10}/${file}.js`, `// ${randomBytes(2000).toString('hex')}\n`);
    await run('tar', ['-czf', `${name}.tgz`, '-C', home, 'package']);
    dependencies[name] = `file:${name}.tgz`;
  }
  write('package.json', JSON.stringify({ name: 'project', dependencies }));
  write('.npmrc', 'audit=false\nfund=false\noffline=true\nupdate-notifier=false\n');
  write('.gitignore', 'node_modules\n');
  write('PLAN.md', Array.from({ length: WORKERS }, (_, index) => `- [ ] Item ${index}\n`).join(''));
  await run('npm', ['install', '--package-lock-only', '--save-exact']);
  await commit();
}
