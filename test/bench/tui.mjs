// The fleet view at 200×60 in tmux, on a real run: 64 workers print 1,000 lines a second in all, from 5,000 items.
// Usage: npm run bench:tui [-- FRAMES]. Needs Linux, tmux and perl.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));
const HEAP = fileURLToPath(new URL('./tui.heap.mjs', import.meta.url));
const WORKERS = 64;
const ITEMS = 5000;
const MEASURED_MS = 15_000;
const KEYS = 60;
const MAX = { corePercent: 15, keyMs: 100, heapGrowthMb: 1 };

const AGENT = `
use Time::HiRes qw(time sleep);
$| = 1;
for (my ($line, $due) = (1, time); ; $line++) {
  print "\\e[32mline $line\\e[0m of $ENV{SUPERVISE_ITEM}: reading src/module-$line.ts, which has ", $line * 7, " lines\\n";
  $due += ${WORKERS / 1000};
  sleep($due - time) if $due > time + 0.001;
}`;

const home = mkdtempSync(join(tmpdir(), 'supervise-bench-'));
const cwd = join(home, 'project');
const store = join(cwd, '.git/supervise');
const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, TMPDIR: home, LANG: 'C.UTF-8' };
const $ = execa({ cwd, env, extendEnv: false });
const TMUX = ['-u', '-f', '/dev/null', '-S', join(home, 'tmux')];

mkdirSync(cwd);
try {
  await startRun();
  const view = await measureView();
  await $`node ${SUPERVISE} stop`;
  const heap = JSON.parse((await $`node --expose-gc ${HEAP} ${store} ${process.argv[2] ?? 5000}`).stdout);
  const growthMb = Math.max(...heap.megabytes) - heap.megabytes[0];
  const times = view.keyMs.toSorted((a, b) => a - b);
  console.log(`Output: ${view.linesPerSecond.toFixed(0)} lines a second`);
  console.log(
    `CPU: ${view.fleet.toFixed(1)}% of a core on the fleet, ${view.transcript.toFixed(1)}% on a transcript`,
  );
  console.log(
    `Key to screen: median ${times[KEYS / 2].toFixed(0)} ms, slowest of ${KEYS} ${times.at(-1).toFixed(0)} ms`,
  );
  console.log(
    `Heap over ${heap.frames} frames: ${heap.megabytes.map((size) => size.toFixed(1)).join(', ')} MB`,
  );
  const passes =
    Math.max(view.fleet, view.transcript) < MAX.corePercent &&
    times.at(-1) < MAX.keyMs &&
    growthMb < MAX.heapGrowthMb;
  console.log(
    `${passes ? 'Within' : 'Over'} ${MAX.corePercent}%, ${MAX.keyMs} ms and ${MAX.heapGrowthMb} MB of growth`,
  );
  process.exitCode = passes ? 0 : 1;
} finally {
  await $({ reject: false })`node ${SUPERVISE} stop`;
  await $({ reject: false })`tmux ${TMUX} kill-server`;
  rmSync(home, { recursive: true, force: true });
}

async function startRun() {
  writeFileSync(join(cwd, 'agent.pl'), AGENT);
  writeFileSync(
    join(cwd, 'PLAN.md'),
    Array.from({ length: ITEMS }, (_, n) => `- [ ] Port module ${n}\n`).join(''),
  );
  await $`git init --quiet`;
  await $`git config user.name Test`;
  await $`git config user.email test@example.com`;
  await $`git add --all`;
  await $`git commit --quiet --message Start`;
  await $`node ${SUPERVISE} --detach --workers ${WORKERS} --gate true --agent-command ${'perl agent.pl'}`;
  await until('every agent prints', () => linesPrinted().filter(Boolean).length === WORKERS);
}

async function measureView() {
  // In control mode tmux reports what a pane prints as it comes, and no process is launched for a key.
  const command = ['new-session', '-x', '200', '-y', '60', process.execPath, SUPERVISE, 'attach'];
  const tmux = $({ buffer: false, reject: false })`tmux ${TMUX} -C ${command}`;
  let output = '';
  let onOutput = () => {};
  tmux.stdout.on('data', (chunk) => {
    output = output.slice(-100_000) + chunk;
    onOutput();
  });
  const press = (key, marker) =>
    new Promise((resolve, reject) => {
      const pressedAt = performance.now();
      output = '';
      onOutput = () => output.includes(marker) && resolve(performance.now() - pressedAt);
      setTimeout(() => reject(new Error(`${key} never showed "${marker}"`)), 30_000).unref();
      tmux.stdin.write(`send-keys ${key}\n`);
    });
  await until('the view opens', () => output.includes('Merge queue'));
  const size = await $`tmux ${TMUX} display-message -p ${'#{pane_width}x#{pane_height} #{pane_pid}'}`;
  const [shape, pid] = size.stdout.split(' ');
  if (shape !== '200x60') throw new Error(`the pane is ${shape}`);

  const [linesBefore, startedAt] = [sum(linesPrinted()), performance.now()];
  const fleet = await corePercent(pid);
  await press('Enter', 'Transcript');
  const transcript = await corePercent(pid);
  const keyMs = [];
  for (let key = 0; key < KEYS; key++) {
    keyMs.push(await (key % 2 === 0 ? press('Escape', 'Merge queue') : press('Enter', 'Transcript')));
    await sleep(90);
  }
  const linesPerSecond = ((sum(linesPrinted()) - linesBefore) * 1000) / (performance.now() - startedAt);
  tmux.stdin.end('kill-server\n');
  await tmux;
  return { fleet, transcript, keyMs, linesPerSecond };
}

async function corePercent(pid) {
  // User and system time, in hundredths of a second.
  const ticks = () =>
    sum(readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number));
  const [before, startedAt] = [ticks(), performance.now()];
  await sleep(MEASURED_MS);
  return ((ticks() - before) * 1000) / (performance.now() - startedAt);
}

function linesPrinted() {
  return readdirSync(store, { recursive: true })
    .filter((name) => /attempt-\d+\.log$/.test(name))
    .map((name) => readFileSync(join(store, name), 'utf8').split('reading src').length - 1);
}

async function until(what, isDone) {
  for (const deadline = Date.now() + 180_000; !isDone(); await sleep(200)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}`);
  }
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
