import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { awaitFile, hasNamespaces, LEVELS, openBench, until } from './harness.js';

describe.each(LEVELS)('isolation %s', (isolation) => {
  test('passes input, output, arguments, folder and exit code', async () => {
    const { run, root, cwd } = await openBench({ isolation });
    const inputFile = join(root, 'prompt');
    writeFileSync(inputFile, 'prompt\n');
    const command = [
      'sh',
      '-c',
      'cat; printenv PWD; printf "%s|" "$@" >&2; exit 3',
      'sh',
      '$(x) "y"',
      '',
      '-z',
    ];
    expect(await run('', { command, input: { file: inputFile } })).toEqual({
      how: 'exited',
      code: 3,
      slotWaitMs: 0,
      stdout: `prompt\n${cwd}\n`,
      stderr: '$(x) "y"||-z|',
    });
    expect(await run('cat')).toMatchObject({ code: 0, stdout: '' });
  });

  test('keeps standard input open until its stream ends', async () => {
    const { run, cwd } = await openBench({ isolation });
    const stream = new PassThrough();
    stream.write('first\n');
    const running = run('read -r line; echo "got $line"; touch read; cat', { input: { stream } });
    await until(() => existsSync(join(cwd, 'read')));
    stream.end('second\n');

    expect(await running).toMatchObject({ code: 0, stdout: 'got first\nsecond\n' });
  });

  test('a job may exit without reading its open input', async () => {
    const { run } = await openBench({ isolation });
    const stream = new PassThrough();
    stream.write(Buffer.alloc(2 ** 22));

    expect(await run('exit 4', { input: { stream } })).toMatchObject({ how: 'exited', code: 4 });
  });

  test('exits 127 for what cannot start', async () => {
    const { run } = await openBench({ isolation });
    expect(await run('', { command: ['no-such-program'] })).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('no-such-program'),
    });
    expect(await run(':', { cwd: '/no/such/folder' })).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('/no/such/folder'),
    });
    expect(await run(':', { env: { TITLE: 'a\0b' } })).toMatchObject({ code: 127 });
  });

  test('starts nothing once aborted, and stops a job that has barely started', async () => {
    const { run, start, has, token, sleepers } = await openBench({ isolation });
    expect(await run('touch ran', { signal: AbortSignal.abort() })).toMatchObject({ how: 'aborted' });
    expect(has('ran')).toBe(false);
    const job = start(`sleep ${token}`);
    job.abort();
    expect(await job.exit).toMatchObject({ how: 'aborted' });
    expect(await sleepers()).toEqual([]);
  });

  test('keeps the output of many instant jobs apart and whole', async () => {
    const { run } = await openBench({ isolation });
    const numbers = Array.from({ length: 64 }, (_, index) => `${index}\n`);
    const results = await Promise.all(numbers.map((number) => run(`echo ${number}`)));
    expect(results.map(({ stdout }) => stdout)).toEqual(numbers);
  });

  test.each([
    ['kill -9 $PPID; sleep 100', { how: 'signalled', signal: 'SIGKILL' }],
    ['kill 0; sleep 100', { how: 'signalled', signal: 'SIGTERM' }],
    ['kill -9 0', { how: 'signalled', signal: 'SIGKILL' }],
    ['kill -9 $$', { how: 'signalled', signal: 'SIGKILL' }],
    ['exit 1', { how: 'exited', code: 1 }],
    ['exit 145', { how: 'exited', code: 145 }],
  ])('`%s` ends that job alone', async (line, ending) => {
    const { run, start, touch } = await openBench({ isolation });
    const sibling = start(awaitFile('done'));
    expect(await run(line)).toMatchObject(ending);
    touch('done');
    expect(await sibling.exit).toMatchObject({ how: 'exited', code: 0 });
  });

  test.runIf(process.platform === 'linux').each(['exit', 'abort'])(
    'leaves no descendant after an %s',
    async (end) => {
      const { start, token, sleepers, touch } = await openBench({ isolation });
      const detached = `require('child_process').spawn('sleep', ['${token}'], {detached: true, stdio: 'ignore'}).unref()`;
      const job = start(`
      trap '' TERM
      nohup sleep ${token} >/dev/null 2>&1 &
      (setsid sleep ${token} &)
      (env -i sleep ${token} 7<&- &)
      (env -i setsid sleep ${token} >/dev/null 2>&1 &)
      node -e "${detached}"
      ${awaitFile('done')}`);
      await until(async () => (await sleepers()).length >= 5);
      if (end === 'exit') touch('done');
      else job.abort();
      expect(await job.exit).toMatchObject({ how: end === 'exit' ? 'exited' : 'aborted' });
      expect(await sleepers()).toEqual([]);
    },
  );

  test('a gentle stop reaches a command behind a shell, and lets it finish', async () => {
    const { start } = await openBench({ isolation, graceMs: 100_000 });
    const program = `process.on('SIGINT', () => setTimeout(() => { console.log('saved'); process.exit(); }, 200)); console.log('up'); setInterval(() => {}, 1000)`;
    const job = start(`node -e "${program}"; exit`, { stopSignal: 'SIGINT' });
    await until(() => job.output.stdout === 'up\n');
    job.abort();
    expect(await job.exit).toMatchObject({ how: 'aborted' });
    expect(job.output.stdout).toBe('up\nsaved\n');
  });

  test.each([
    ['startup', 'sleep 100', { startupMs: 200 }],
    ['silence', `node -e "console.log(1); setInterval(() => {}, 100)"`, { silenceMs: 1000 }],
    ['time', 'while :; do echo; sleep 0.05; done', { timeMs: 400 }],
    ['memory', `node -e "const b = Buffer.alloc(2e8, 1); setInterval(() => b, 100)"`, { memoryBytes: 1.5e8 }],
    ['processes', 'for i in 1 2 3 4 5; do sleep 100 & done; wait', { processes: 5 }],
  ])('stops a job past its %s limit', async (kind, line, limits) => {
    const { run } = await openBench({ isolation });
    const onStop = vi.fn();
    const result = await run(line, { limits, onStop });
    expect(result).toMatchObject({ how: 'stopped', stop: { kind } });
    expect(onStop.mock.calls).toEqual([[result.stop]]);
  });

  test('`supervise` on the PATH is this program', async () => {
    const { run } = await openBench({ isolation });
    expect(await run('supervise sign "a  b"')).toMatchObject({ stdout: 'self sign a  b\n' });
  });
});

test('records the reason before the first signal', async () => {
  const { run, touch, read } = await openBench({ graceMs: 100_000 });
  const line = `trap 'ls >seen; exit' TERM; echo 12345; while :; do sleep 0.02; done`;
  await run(line, { limits: { outputBytes: 3 }, onStop: () => touch('reason') });
  expect(read('seen')).toContain('reason');
});

test('cuts a flood on one line at the limit', async () => {
  const { run } = await openBench();
  let bytes = 0;
  const onOutput = (chunk) => {
    bytes += chunk.length;
  };
  expect(await run('cat /dev/zero', { limits: { outputBytes: 5e7 }, onOutput })).toMatchObject({
    stop: { kind: 'output' },
  });
  expect(bytes).toBe(5e7);
});

test('a silent command that uses the CPU is left alone', async () => {
  const { run } = await openBench();
  const result = await run('while :; do :; done', { limits: { silenceMs: 1000, timeMs: 2000 } });
  expect(result).toMatchObject({ stop: { kind: 'time' } });
});

test('a callback that throws ends the job before the error surfaces', async () => {
  const { run, token, sleepers } = await openBench();
  const onOutput = () => {
    throw new Error('disk full');
  };
  await expect(run(`sleep ${token} & echo; wait`, { onOutput })).rejects.toThrow('disk full');
  expect(await sleepers()).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'an escaped process that holds the pipes does not hold up the job',
  async () => {
    const { run } = await openBench();
    // It sheds its session, both marks and its parent, and ends once the test's folder is gone.
    const escapee = `touch free; while [ -e free ]; do sleep 0.05; done`;
    const result = await run(`(env -i setsid sh -c '${escapee}' 7<&- &); ${awaitFile('free')}; echo done`);
    expect(result).toMatchObject({ code: 0, stdout: 'done\n' });
  },
);

test('falls back, and says why, where bubblewrap is missing or refused', async () => {
  const { bin, install } = await openBench();
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const why = async () => (await openBench({ isolation: 'auto' })).launcher.isolation;
  expect(await why()).toEqual({ level: 'session', why: expect.stringMatching(/not installed|needs Linux/) });
  install('bwrap', 'echo "no permission" >&2; exit 1');
  expect(await why()).toEqual({ level: 'session', why: expect.stringMatching(/no permission|needs Linux/) });
});

describe.runIf(hasNamespaces)('in a namespace', () => {
  test('other processes are out of sight', async () => {
    const { run, start, token, sleepers } = await openBench({ isolation: 'auto' });
    start(`sleep ${token}`);
    await until(async () => (await sleepers()).length > 0);
    const result = await run(
      `pgrep -f "sleep $TOKEN" || echo unseen; kill -0 ${process.pid} || echo unreachable`,
      { env: { TOKEN: token } },
    );
    expect(result.stdout).toBe('unseen\nunreachable\n');
  });

  test('later mounts override earlier ones, and the rest stays writable', async () => {
    const { run, root, cwd } = await openBench({ isolation: 'auto' });
    mkdirSync(join(cwd, 'objects'));
    symlinkSync(cwd, join(root, 'link'));
    const mounts = [
      { path: join(root, 'link'), writable: false },
      { path: join(root, 'missing'), writable: false },
      { path: join(cwd, 'objects'), writable: true },
    ];
    const result = await run('for f in a objects/a ../a; do touch $f && echo $f; done', { mounts });
    expect(result.stdout).toBe('objects/a\n../a\n');
  });
});
