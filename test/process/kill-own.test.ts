import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.js';
import { awaitFile, LEVELS, openBench, SYSTEM_PATH, until } from './harness.js';

describe.each(LEVELS)('isolation %s', (isolation) => {
  test.each([
    ['pkill "$NAME"', 143],
    ['pkill -9 -f "$NAME 100"', 137],
    ['pkill --signal HUP -x "$NAME"', 129],
    ['killall "$NAME"', 143],
    ['killall -q -s SIGKILL "$NAME"', 137],
  ])('`%s` reaches only the job’s own decoy', async (line, code) => {
    const { start, run, bin, token, has, touch, install } = await openBench({ isolation });
    // Only these two decoys carry the name. The stand-ins make sure that the real tools cannot run.
    const env = { NAME: `d${token.slice(-12).replace('.', '')}` };
    symlinkSync(findProgram('sleep', SYSTEM_PATH), join(bin, env.NAME));
    for (const tool of ['pkill', 'killall']) install(tool, 'exit 99');
    const decoy = '"$NAME" 100 & until pgrep -x "$NAME" | grep -qx $!; do sleep 0.02; done';
    const sibling = start(`${decoy}; touch up; ${awaitFile('go')}; kill -s USR1 $!; wait $!; kill -l $?`, {
      env,
    });
    await until(() => has('up'));

    const result = await run(`${decoy}; ${line}; echo $?; wait $!; echo $?; ${line}; echo $?`, { env });
    expect(result.stdout).toBe(`0\n${code}\n1\n`);
    expect(result.stderr.includes('left alone 1 ')).toBe(isolation === 'off');
    touch('go');
    await sibling.exit;
    expect(sibling.output.stdout).toBe('USR1\n');
  });

  test('with no variable and no descriptor to go by, descent decides', async () => {
    const { start, run, token, sleepers, install } = await openBench({ isolation });
    install('pkill', 'exit 99');
    start(`sleep ${token}`);
    await until(async () => (await sleepers()).length === 1);
    const line = `sleep $TIME & until ps -o args= -p $! | grep -q ^sleep; do :; done; pkill -xf "sleep $TIME"; wait $!; echo $?`;
    const { stdout } = await run(`env -i PATH="$PATH" TIME=${token} sh -c '${line}' 7<&-`);
    expect([stdout, (await sleepers()).length]).toEqual(['143\n', 1]);
  });
});
