import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { AgentSession } from '../../../src/agents/session.js';
import { acpAgent, type Step } from '../../support/acp.js';
import { type Trial, tryAgent } from '../harness.js';

const DONE = { say: '{"outcome": "done"}' };
const USAGE = { inputTokens: 70, outputTokens: 7, totalTokens: 77 };

/** `atFirstCall` gets the session once the agent has begun a tool call. */
async function run(
  turns: Step[][],
  trial: Partial<Trial> = {},
  atFirstCall?: (session: AgentSession) => void,
) {
  let session: AgentSession;
  let pending = atFirstCall;
  const result = await tryAgent({
    spec: acpAgent({ turns }),
    onSession: (started) => {
      session = started;
    },
    onEvent({ type }) {
      if (type !== 'tool-call') return;
      pending?.(session);
      pending = undefined;
    },
    ...trial,
  });
  const got = result.events.flatMap((event) => (event.text?.startsWith('got ') ? [event.text.slice(4)] : []));
  return { ...result, got };
}

test('a note starts a new turn after the call, whatever else the agent prints', async () => {
  const complaints = vi.spyOn(console, 'error');
  let delivery: Promise<boolean>;
  const noise = [
    'Welcome!',
    '{"jsonrpc":"2.0","id":99,"result":{}}',
    '{"jsonrpc":"2.0","method":"session/update"}',
  ];
  const result = await run(
    [
      [
        ...noise.map((print) => ({ print })),
        { run: 'true' },
        { awaitCancel: true },
        { error: { code: -32603, message: 'Aborted' } },
      ],
      [DONE],
    ],
    {},
    (session) => {
      delivery = session.send('Use tabs');
    },
  );

  expect(result).toMatchObject({ exit: { how: 'exited', code: 0 }, answer: { outcome: 'done' } });
  expect(result.got.slice(1)).toEqual([
    'prompt "Do the item."',
    'cancel "one"',
    expect.stringMatching(/^prompt .*Do the item.*Use tabs/),
  ]);
  expect(await delivery).toBe(true);
  expect(result.events.filter(({ type }) => type === 'skipped')).toHaveLength(noise.length);
  expect(complaints).not.toHaveBeenCalled();
});

test('a loop is cancelled over the protocol, and its last usage is counted', async () => {
  const repeats = Array(5).fill({ run: 'echo same', ask: true });
  const { exit, got, usage } = await run([
    [...repeats, { awaitCancel: true }, { stopReason: 'cancelled', usage: USAGE }],
  ]);
  expect(exit).toMatchObject({ how: 'stopped', stop: { kind: 'loop' } });
  expect([got.at(-1), usage.inputTokens]).toEqual(['cancel "one"', 70]);
});

test('an agent that ignores a cancel is ended', async () => {
  const { exit } = await run([[{ run: 'true' }, { hang: true }]], {}, (session) => session.cancel());
  expect(exit.how).toBe('aborted');
});

test('a reader is put in a mode that asks, is refused, and is told to go on', async () => {
  const { got, answer, cwd, warnings } = await run(
    [
      [
        { run: 'true', kind: 'read', ask: true },
        { run: 'touch a', ask: true },
      ],
      [{ say: '{"pass": true}' }],
    ],
    { role: 'reviewer' },
  );
  expect(got.slice(1)).toEqual([
    'mode "default"',
    'prompt "Do the item."',
    'permission "allow_once"',
    'permission "reject_once"',
    expect.stringContaining('Go on without it'),
  ]);
  expect([answer, existsSync(join(cwd, 'a'))]).toEqual([{ pass: true }, false]);
  expect(warnings.join()).not.toContain('without asking');
});

test('an agent that exits 0 in the middle of its turn has not finished', async () => {
  const { error } = await run([[DONE, { exit: 0 }]]);
  expect(error).toEqual({
    kind: 'other',
    message: 'scripted failed: it exited before it had ended its turn',
  });
});

test.each([
  ['no-such-agent --acp', 'missing', /could not be run .*no-such-agent.*not found/],
  ['echo "unknown flag" >&2; exit 2', 'other', /speaks no ACP: it exited with 2 \(unknown flag\)/],
  ['node ./misspelt.mjs', 'other', /exited with 1 \(Error: Cannot find module .*misspelt.mjs/],
  ['echo Hello', 'other', /speaks no ACP: it exited with 0 \(Hello\)/],
  ['cat', 'other', /speaks no ACP: it refused the first request/],
  [
    `read -r _; echo '{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":7}}'`,
    'missing',
    /version 7 of ACP/,
  ],
])('the line `%s` is at fault', async (acp, kind, message) => {
  const { error } = await tryAgent({ spec: { acp, env: {} } });
  expect(error).toEqual({ kind, message: expect.stringMatching(message) });
});

test('a program that greets a person and waits is given up on', async () => {
  const { error } = await tryAgent({
    spec: { acp: 'echo Hello; sleep 600', env: {} },
    limits: { startupMs: 200 },
  });
  expect(error.message).toContain('speaks no ACP');
});
