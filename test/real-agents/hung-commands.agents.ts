import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from './clis/claude.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { inOrder, type Reply } from './model-server.js';
import { DONE, setUp } from './trial.js';

const SERVER = `node -e 'setInterval(() => console.log("listening"), 200)'`;
const HUNG_TEST = 'echo started; sleep 1000';

async function tryCommands(cli, replies: Reply[], limits: object) {
  const { server, root, run } = await setUp(cli, inOrder(...replies, DONE));
  const programs = {
    npm: HUNG_TEST,
    pytest: 'echo "all $((20 + 22)) passed"',
    // Something else has the slot for longer than the time-out, and nothing in the line shows that it needs one.
    check: `flock "$SUPERVISE_SLOTS/test/1" sh -c 'touch taken; sleep 4' &
until [ -e taken ]; do sleep 0.02; done; pytest`,
  };
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const result = await run({ limits, isolation: 'auto' });
  expect(result, result.log).toMatchObject({ exit: { how: 'exited', code: 0 }, answer: { outcome: 'done' } });
  // What each reply added to the conversation. Claude's notices follow the tool's result.
  return server.turns
    .slice(1)
    .map(({ body, output }) => `${output}\n${JSON.stringify(body.messages?.at(-1))}`);
}

test.each([claude, opencode])(
  "$name: the model's time-out holds, from when the slot is granted",
  async (cli) => {
    const [server, hung, waited, untimed] = await tryCommands(
      cli,
      [
        cli.shell(SERVER, 500),
        cli.shell('npm test 2>&1 | tail', 1000),
        cli.shell('check', 2000),
        cli.shell(SERVER),
      ],
      { commandMs: 3000 },
    );

    expect(server).toContain('timed out after 500ms');
    expect(hung).toContain('timed out after 1s');
    expect(waited).toMatch(/waiting for a test slot.*all 42 passed/s);
    expect(waited).not.toContain('timed out');
    expect(untimed).toContain('timed out after 3s');
  },
);

test('gemini: a server and a hung test are ended, but not what runs in the background', async () => {
  const background = {
    tool: 'run_shell_command',
    input: { command: 'echo $$ >background; sleep 1000', is_background: true },
  };
  const [, server, hung, after] = await tryCommands(
    gemini,
    [
      background,
      gemini.shell(SERVER),
      gemini.shell('npm test'),
      gemini.shell('xargs kill <background && pytest'),
    ],
    { commandMs: 2000, holdMs: 1000 },
  );

  expect(server).toMatch(/listening.*Signal: 15/s);
  expect(hung).toContain('held a test slot for too long');
  expect(after).toContain('all 42 passed');
});

test('codex: a server returns the turn to the model, and a hung test is ended', async () => {
  const yielding = { tool: 'exec_command', input: { cmd: SERVER, yield_time_ms: 500 } };
  const [server, hung, after] = await tryCommands(
    codex,
    [yielding, codex.shell('npm test'), codex.shell('pytest')],
    { holdMs: 1000 },
  );

  expect(server).toContain('Process running');
  expect(hung).toContain('held a test slot for too long');
  expect(after).toContain('all 42 passed');
});
