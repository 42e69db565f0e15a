import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GitLauncher } from '../../src/git/launch.js';

const env = { PATH: '/usr/bin:/bin' };

describe.each(['alone', 'in persistent shells'])('a launch %s', (how) => {
  function open() {
    const cwd = mkdtempSync(join(tmpdir(), "it's here "));
    const launcher = new GitLauncher();
    if (how !== 'alone') launcher.keepShells(env, join(cwd, 'inputs'));
    onTestFinished(() => launcher.close().then(() => rmSync(cwd, { recursive: true })));
    return {
      cwd,
      launch: (fields) =>
        launcher.launch({ args: [], cwd, env, timeoutMs: 60_000, maxBytes: 1e6, ...fields }),
    };
  }

  test('keeps arguments as text, and bytes as they are', async () => {
    const { cwd, launch } = open();
    const args = ['', "it's", '$(touch owned)', '`touch owned`', 'two\nlines', '-n', '*', '日本語', ')'];
    const input = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));

    expect((await launch({ script: 'printf "%s|" "$@"', args })).stdout.toString()).toBe(
      `${args.join('|')}|`,
    );
    expect((await launch({ script: 'cat', input })).stdout.equals(input)).toBe(true);
    expect(readdirSync(cwd)).not.toContain('owned');
  });

  test('stops at the first failure, and leaves nothing to the next', async () => {
    const { launch } = open();
    const script = 'echo $WORD; echo oops >&2; (exit 7); echo never';

    expect(await launch({ script, env: { ...env, WORD: 'a b' } })).toEqual({
      exitCode: 7,
      stdout: Buffer.from('a b\n'),
      stderr: 'oops',
    });
    expect(await launch({ script: 'printf %s "$WORD"; cat' })).toEqual({
      exitCode: 0,
      stdout: Buffer.alloc(0),
      stderr: '',
    });
  });

  test('never passes cut output for whole, and carries on after it', async () => {
    const { launch } = open();

    for (const bytes of [999, 1001, 70_000, 70_000_000]) {
      const { exitCode, stdout } = await launch({ script: `head -c ${bytes} /dev/zero`, maxBytes: 1000 });
      if (exitCode !== undefined) expect(stdout.length).toBe(bytes);
      expect(stdout.length).toBeLessThan(10_000_000);
      expect((await launch({ script: 'printf next' })).stdout.toString()).toBe('next');
    }
  });

  test('ends one that hangs, and keeps many apart', async () => {
    const { launch } = open();
    const numbers = Array.from({ length: 40 }, (_, index) => String(index));

    expect((await launch({ script: 'exec sleep 600', timeoutMs: 50 })).exitCode).toBeUndefined();
    const results = await Promise.all(numbers.map((input) => launch({ script: 'cat', input })));
    expect(results.map(({ stdout }) => stdout.toString())).toEqual(numbers);
  });
});
