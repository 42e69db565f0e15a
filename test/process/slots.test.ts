import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.js';
import { slotFor } from '../../src/process/slots/rules.js';
import { awaitFile, hasNamespaces, LEVELS, openBench, SYSTEM_PATH, until } from './harness.js';

const holdUntil = (file) => `supervise slot test -- sh -c 'touch held; ${awaitFile(file)}'`;

describe.each(LEVELS)('isolation %s', (isolation) => {
  test('eight workers and two gates never run more than two tests at once', async () => {
    const { start, install, read, touch, has, use, directory } = await openBench({
      isolation,
      slots: { test: 2 },
    });
    install('npm', `echo + >>log; ${awaitFile('go')}; sleep 0.05; echo - >>log`);
    const mounts = [{ path: directory, writable: false }];
    const jobs = Array.from({ length: 10 }, (_, index) =>
      start('npm test', { mounts, slot: index < 8 ? undefined : 'test' }),
    );
    await until(
      () => use().holders.length === 2 && use().waiters.length === 8 && has('log') && read('log').length >= 4,
    );
    touch('go');
    for (const job of jobs) expect(await job.exit).toMatchObject({ code: 0 });
    let running = 0;
    const counts = read('log')
      .trim()
      .split('\n')
      .map((mark) => (mark === '+' ? ++running : --running));
    expect([counts.length, Math.max(...counts)]).toEqual([20, 2]);
  });

  test('a waiter says so and is listed, and its wait counts against no limit', async () => {
    const { start, run, use, touch, has } = await openBench({ isolation });
    start(holdUntil('go'), { label: 'worker 1' });
    await until(() => has('held') && use().holders.length === 1);
    const limits = { timeMs: 1000, silenceMs: 1000, startupMs: 1000 };
    const worker = start('supervise slot test -- echo ran', { label: 'worker 2', limits });
    const gate = start('echo ran', { label: 'gate 1', slot: 'test', limits });
    await until(() => use().waiters.length === 2 && worker.output.stderr !== '');
    expect(use()).toEqual({
      name: 'test',
      size: 1,
      holders: [{ label: 'worker 1', command: expect.stringContaining('sh -c touch held') }],
      waiters: [
        { label: 'worker 2', command: 'echo ran' },
        { label: 'gate 1', command: '/bin/sh -c echo ran' },
      ],
    });
    expect(await run('sleep 100', { limits: { timeMs: 1200 } })).toMatchObject({ how: 'stopped' });
    touch('go');
    for (const job of [worker, gate]) {
      expect(await job.exit).toMatchObject({ code: 0 });
      expect((await job.exit).slotWaitMs).toBeGreaterThan(1000);
    }
    expect(worker.output).toEqual({ stdout: 'ran\n', stderr: 'supervise: waiting for a test slot\n' });
    expect(gate.output).toEqual({ stdout: 'ran\n', stderr: '' });
  });

  test('a command that holds a slot too long is ended, and its job goes on', async () => {
    const { run, install, token, sleepers, start, touch } = await openBench({ isolation, slotHoldMs: 300 });
    install('jest', `trap '' TERM; (setsid sleep ${token} &); sleep ${token}`);
    const job = start(`jest --watch; echo "ended $?"; ${awaitFile('go')}`);
    await until(
      () =>
        job.output.stdout === 'ended 137\n' && job.output.stderr.includes('held a test slot for too long'),
    );
    await until(async () => (await sleepers()).length === 0);
    expect(await run(':', { slot: 'test' })).toMatchObject({ code: 0 });
    touch('go');
    expect(await job.exit).toMatchObject({ code: 0 });
  });

  test('a job that waits can be aborted, and leaves the queue free', async () => {
    const { start, run, has, use, touch } = await openBench({ isolation, graceMs: 100_000 });
    start(holdUntil('go'));
    await until(() => has('held'));
    const waiters = [start('touch ran', { slot: 'test' }), start('supervise slot test -- touch ran')];
    await until(() => use().waiters.length === 2);
    for (const job of waiters) job.abort();
    for (const job of waiters) expect(await job.exit).toMatchObject({ how: 'aborted' });
    touch('go');
    expect(await run('supervise slot test -- true')).toMatchObject({ code: 0 });
    expect(has('ran')).toBe(false);
  });
});

test('input, output, exit code and signals pass through', async () => {
  const { run, install } = await openBench();
  install('pytest', `cat; printf '%s|' "$@" >&2; exit 7`);
  expect(await run(`echo in | pytest 'a  b' '' '*'`)).toMatchObject({
    code: 7,
    stdout: 'in\n',
    stderr: 'a  b||*|',
  });
  install('pytest', `trap 'echo caught; exit 9' TERM; touch up; ${awaitFile('never')}`);
  expect(await run(`pytest & ${awaitFile('up')}; kill $!; wait $!`)).toMatchObject({
    code: 9,
    stdout: 'caught\n',
  });
});

test('nested commands share a slot, even of the other kind', async () => {
  const { run, start, install, has } = await openBench();
  start(`touch held; ${awaitFile('never')}`, { slot: 'build' });
  await until(() => has('held'));
  install('npm', 'tsc && supervise slot test -- echo nested');
  install('tsc', 'echo built');
  expect(await run('npm test')).toMatchObject({ stdout: 'built\nnested\n' });
  expect(await run('npm test', { slot: 'test' })).toMatchObject({ stdout: 'built\nnested\n' });
});

test('a nested command shares the slot though its parent kept only the PATH', async () => {
  const { run, install } = await openBench();
  install('npm', 'env -i PATH="$PATH" vitest');
  install('vitest', 'echo tested');
  expect(await run('npm test')).toMatchObject({ stdout: 'tested\n' });
  expect(await run('npm test', { slot: 'test' })).toMatchObject({ stdout: 'tested\n' });
});

test.each([
  ['is killed', 'kill -9 $$'],
  ['exits', 'exit'],
])('a holder that %s frees its slot, though its daemon lives on', async (_, end) => {
  const { run, install, token } = await openBench();
  install('gradle', `sleep ${token} & echo $! >daemon; ${end}`);
  expect(await run('gradle test; supervise slot test -- kill $(cat daemon)')).toMatchObject({ code: 0 });
});

test.runIf(findProgram('flock', SYSTEM_PATH)).each([
  ['gates go first', 100_000, 'gate\ngate\nworker\n'],
  ['a command out of patience goes before gates', 0, 'worker\ngate\ngate\n'],
])('%s', async (_, slotPatienceMs, order) => {
  const { start, has, use, touch, read, run } = await openBench({ slotPatienceMs });
  start(holdUntil('go'));
  await until(() => has('held'));
  const worker = start(`supervise slot test -- sh -c 'echo worker >>order'`);
  const gates = [1, 2].map(() => start('echo gate >>order; sleep 0.2', { slot: 'test' }));
  await until(() => use().waiters.length === 3 && worker.output.stderr !== '');
  await run(`while flock -n "$SUPERVISE_SLOTS/test/gates" true; do sleep 0.02; done`);
  touch('go');
  await Promise.all([worker, ...gates].map((job) => job.exit));
  expect(read('order')).toBe(order);
});

test('more slots let a waiter in', async () => {
  const { start, has, launcher, use } = await openBench();
  start(holdUntil('never'));
  await until(() => has('held'));
  const waiter = start('supervise slot test -- true');
  await until(() => use().waiters.length === 1);
  launcher.resizeSlots({ test: 2 });
  expect(await waiter.exit).toMatchObject({ code: 0 });
  expect(launcher.slots().map(({ size }) => size)).toEqual([1, 2]);
});

test('without flock(1), Perl takes the same locks; without either, it says so', async () => {
  const { start, run, has, bin, touch } = await openBench();
  const link = (name) => symlinkSync(findProgram(name, SYSTEM_PATH), join(bin, name));
  link('sleep');
  const line = 'supervise slot test -- /bin/echo ran';
  expect(await run(line, { env: { PATH: bin } })).toMatchObject({
    code: 126,
    stderr: expect.stringContaining('flock or perl'),
  });
  link('perl');
  start(holdUntil('go'));
  await until(() => has('held'));
  const waiters = [1, 2].map(() => start(line, { env: { PATH: bin } }));
  await until(() => waiters.every(({ output }) => output.stderr.includes('waiting')));
  expect(waiters.map(({ output }) => output.stdout)).toEqual(['', '']);
  touch('go');
  for (const job of waiters) expect(await job.exit).toMatchObject({ code: 0 });
});

test.runIf(hasNamespaces)('slots work from a read-only sandbox inside the job, with no network', async () => {
  const { start, has, touch, use } = await openBench();
  start(holdUntil('go'));
  await until(() => has('held'));
  const job = start(
    'bwrap --ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-net supervise slot test -- echo ran',
  );
  await until(() => use().waiters.length === 1 && job.output.stderr.includes('waiting'));
  touch('go');
  expect(await job.exit).toMatchObject({ code: 0 });
  expect(job.output.stdout).toBe('ran\n');
});

test('an unknown slot is refused', async () => {
  const { run } = await openBench();
  expect(await run('supervise slot tset -- true')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('build test'),
  });
  await expect(run(':', { slot: 'tset' })).rejects.toThrow('Use one of: build, test.');
  await expect(openBench({ slots: { '../x': 1 } })).rejects.toThrow('cannot name a slot');
});

test('only installed programs get a shim', async () => {
  const { run, bin, install } = await openBench();
  install('jest', ':');
  const result = await run('for p in cargo pkill jest; do command -v $p >/dev/null && echo $p; done', {
    env: { PATH: bin },
  });
  expect(result.stdout).toBe('jest\n');
});

test('a version manager that hands back to the PATH does not loop', async () => {
  const { run, root, bin, install } = await openBench();
  install('python', 'exec python "$@"', join(root, 'shims'));
  install('python', 'echo system');
  expect(await run('python x.py', { env: { PATH: `${root}/shims:${bin}` } })).toMatchObject({
    stdout: 'system\n',
  });
});

test('the shims and slotFor agree on what is heavy', async () => {
  const heavy = {
    build: ['make test-data', `cd web && CI=1 timeout 60 lint 'a b' "$DIR" 2>&1 | tee log`, 'node $SCRIPT'],
    test: ['sh -c "git diff --quiet; node check.js"', 'test -f x'],
  };
  const cases = {
    test: [
      'npm test',
      'npm --prefix web run -s test:unit',
      'pnpm -r test',
      'npx --yes vitest run',
      'cargo +nightly test',
      'python3 -m pytest -v',
      'make -j4 test',
      'go test ./...',
      'node --test',
      'node check.js --all',
    ],
    build: [
      'npm run build',
      'yarn tsc',
      'make',
      'make test-data',
      'cargo build',
      'tsc --noEmit',
      `lint 'a b' src`,
    ],
    '': [
      'npm view test',
      'npm',
      'npm run testing',
      'npm test --help',
      'tsc -v',
      'make --version',
      'cargo fmt',
      'python3 x.py',
      'node x.js',
      'node check.json',
      'lint a',
      'git diff --quiet',
      'tee log',
    ],
  };
  const { run, install } = await openBench({ heavy });
  const expected = Object.entries(cases).flatMap(([slot, lines]) => lines.map((line) => [line, slot]));
  for (const [line] of expected) install(line.split(' ')[0], 'echo "$SUPERVISE_SLOT" | cut -d: -f1');
  const slots = (await run(expected.map(([line]) => line).join('\n'))).stdout.split('\n');
  expect(expected.map(([line], index) => [line, slots[index]])).toEqual(expected);
  expect(expected.map(([line]) => [line, slotFor(line, heavy) ?? ''])).toEqual(expected);
});

test.each([
  ['./gradlew test', 'test'],
  ['cd app && CI=1 ./mvnw -q package >log', 'build'],
  ['node_modules/.bin/vitest run', 'test'],
  [`bash -lc '.venv/bin/python -m pytest'`, 'test'],
  ['scripts/ci.sh --fast', 'test'],
  ['if true; then (make); fi', 'build'],
  ['./gradlew --version', undefined],
  ['git commit -m "fix; npm test" # && make', undefined],
  [`cat >notes <<'END'\nmake it so\nEND`, undefined],
  ['', undefined],
])('slotFor(%j) is %s', (line, slot) => {
  expect(slotFor(line, { test: ['./scripts/ci.sh'] })).toBe(slot);
});
