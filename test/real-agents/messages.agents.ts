import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { AgentSession } from '../../src/agents/session.js';
import { claude } from './clis/claude.js';
import { codex } from './clis/codex.js';
import { inOrder } from './model-server.js';
import { DONE, setUp } from './trial.js';

const WAIT_FOR_GO = 'until [ -e go ]; do sleep 0.1; done; sleep 1';
const requestText = (turn) => JSON.stringify(turn.body.messages);

test.each(['off', 'auto'] as const)(
  'claude has messages that were sent during a tool call in its next request (isolation %s)',
  async (isolation) => {
    const { server, cwd, run } = await setUp(claude, inOrder(claude.shell(WAIT_FOR_GO), DONE));
    const texts = ['Use tabs, "not" spaces.\nThank you ✓', '/src holds the code.'];
    let session: AgentSession;
    let deliveries: Promise<boolean>[];
    const result = await run({
      isolation,
      acceptsMessages: true,
      onSession: (started) => {
        session = started;
      },
      onEvent(event) {
        if (event.type !== 'tool-call') return;
        deliveries = texts.map((text) => session.send(text));
        writeFileSync(join(cwd, 'go'), '');
      },
    });

    expect(await Promise.all(deliveries), result.log).toEqual([true, true]);
    expect(server.turns[0].prompt).toContain('Do the item.');
    for (const text of texts)
      expect(requestText(server.turns[1])).toContain(JSON.stringify(text).slice(1, -1));
    expect(result).toMatchObject({
      exit: { how: 'exited', code: 0 },
      answer: { outcome: 'done' },
      stops: [],
    });
    expect(result.log).not.toContain('skipped');
    expect(result.usage).toMatchObject(server.billed);
    expect(await session.send('Too late.')).toBe(false);
  },
);

test('claude takes another turn for messages that come during its last request, and keeps its answer', async () => {
  const texts = ['One more thing.', 'And another.'];
  let session: AgentSession;
  let deliveries: Promise<boolean>[];
  const { server, run } = await setUp(claude, ({ index }) => {
    if (index > 0) return { text: 'Noted.' };
    deliveries = texts.map((text) => session.send(text));
    return DONE;
  });
  const result = await run({
    acceptsMessages: true,
    onSession: (started) => {
      session = started;
    },
  });

  expect(await Promise.all(deliveries), result.log).toEqual([true, true]);
  for (const text of texts) expect(requestText(server.turns.at(-1))).toContain(text);
  expect(result).toMatchObject({ exit: { how: 'exited', code: 0 }, answer: { outcome: 'done' } });
  expect(result.usage).toMatchObject(server.billed);
});

test('claude with open input exits after a failed request', async () => {
  const { run } = await setUp(claude, () => claude.refusals.billing);
  const result = await run({ acceptsMessages: true });

  expect(result, result.log).toMatchObject({
    exit: { how: 'exited' },
    error: { kind: 'billing' },
    stops: [],
  });
});

test('claude, cancelled during a tool call, does not deliver the message that waited', async () => {
  const { server, run } = await setUp(claude, inOrder(claude.shell(WAIT_FOR_GO), DONE));
  let session: AgentSession;
  let delivery: Promise<boolean>;
  const result = await run({
    acceptsMessages: true,
    onSession: (started) => {
      session = started;
    },
    onEvent(event) {
      if (event.type !== 'tool-call') return;
      delivery = session.send('Never read.');
      session.cancel();
    },
  });

  expect(result.exit.how).toBe('aborted');
  expect(await delivery).toBe(false);
  expect(server.turns).toHaveLength(1);
});

test('codex says that a message was not delivered, and finishes as usual', async () => {
  const { run } = await setUp(codex, () => DONE);
  let delivery: Promise<boolean>;
  const result = await run({
    acceptsMessages: true,
    onSession: (session) => {
      delivery = session.send('Use tabs.');
    },
  });

  expect(await delivery).toBe(false);
  expect(result.answer, result.log).toMatchObject({ outcome: 'done' });
});
