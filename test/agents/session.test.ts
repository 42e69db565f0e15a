import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Inbox, takeNotes } from '../../src/agents/inbox.js';
import type { AgentSession } from '../../src/agents/session.js';
import { scratchFolder, type Trial, tryAgent } from './harness.js';

/** Sends one note as the agent starts. */
async function trySending(trial: Trial, text: string) {
  let delivery: Promise<boolean>;
  const result = await tryAgent({
    ...trial,
    onSession(session) {
      delivery = session.send(text);
    },
  });
  return { ...result, isDelivered: await delivery };
}

test('a note that no hook took is not delivered, and a wrapper still reads the plain prompt to its end', async () => {
  const bin = scratchFolder();
  const script = `#!/bin/sh\ncat > stdin; cat '${import.meta.dirname}/fixtures/claude-done.jsonl'`;
  writeFileSync(join(bin, 'claude'), script, { mode: 0o755 });
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: bin };

  const result = await trySending({ spec: { use: 'claude', args: [], env: {} }, env }, 'Use tabs.');

  expect(result).toMatchObject({ isDelivered: false, answer: { outcome: 'done' } });
  expect(readFileSync(join(result.cwd, 'stdin'), 'utf8')).toBe('Do the item.');
});

test('a command finds each note as one line of its inbox', async () => {
  const result = await trySending(
    {
      spec: {
        command: 'until [ -s "$SUPERVISE_INBOX" ]; do sleep 0.02; done; cat "$SUPERVISE_INBOX" > got',
        env: {},
      },
    },
    'Use tabs,\r\n  not spaces.',
  );

  expect([result.isDelivered, readFileSync(join(result.cwd, 'got'), 'utf8')]).toEqual([
    true,
    'Use tabs, not spaces.\n',
  ]);
});

test("a hook takes each note once, and none of an earlier attempt's", () => {
  const path = join(scratchFolder(), 'inbox');
  new Inbox(path).add('Earlier');
  takeNotes(path);
  const inbox = new Inbox(path);
  const isFirstTaken = inbox.add('First ✓');
  expect([isFirstTaken(), takeNotes(path), isFirstTaken(), takeNotes(path)]).toEqual([
    false,
    expect.stringMatching(/\nFirst ✓$/),
    true,
    undefined,
  ]);
  inbox.add('Second');
  expect(takeNotes(path)).toMatch(/item\.\nSecond$/);
});

test('cancel stops the agent', async () => {
  let session: AgentSession;
  const result = await tryAgent({
    spec: { command: 'echo working; sleep 60', env: {} },
    onSession(started) {
      session = started;
    },
    onEvent: () => session.cancel(),
  });

  expect(result.exit.how).toBe('aborted');
});
