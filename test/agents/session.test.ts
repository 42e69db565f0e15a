import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { AgentSession } from '../../src/agents/session.js';
import { scratchFolder, type Trial, tryAgent } from './harness.js';

const REPLAY_DONE = `cat '${import.meta.dirname}/fixtures/claude-done.jsonl'`;

/** A `claude` that runs `script`, on a PATH with no other. */
function standIn(script: string): Trial {
  const bin = scratchFolder();
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { spec: { use: 'claude', args: [], env: {} }, env: { PATH: `${bin}:/usr/bin:/bin`, HOME: bin } };
}

/** Sends one message as the agent starts. */
async function trySending(trial: Trial, text = 'Use tabs.') {
  let delivery: Promise<boolean>;
  const result = await tryAgent({
    ...trial,
    onSession(session) {
      delivery = session.send(text);
    },
  });
  return { ...result, isDelivered: await delivery };
}

test('unless messages are asked for, a wrapper can read the plain prompt to its end', async () => {
  const result = await trySending(standIn(`cat > stdin; echo "$@" > arguments; ${REPLAY_DONE}`));

  expect(result).toMatchObject({ isDelivered: false, answer: { outcome: 'done' } });
  expect(readFileSync(join(result.cwd, 'stdin'), 'utf8')).toBe('Do the item.');
  expect(readFileSync(join(result.cwd, 'arguments'), 'utf8')).not.toContain('--input-format');
});

test('a message is delivered once the agent acknowledges it, and the input ends after the result', async () => {
  const acknowledge = `printf '%s\\n' "$message" | sed 's/^{/{"isReplay":true,/'`;
  const script = `read -r prompt; read -r message; ${acknowledge}; ${REPLAY_DONE}; cat`;
  const result = await trySending({ ...standIn(script), acceptsMessages: true });

  expect(result).toMatchObject({ isDelivered: true, exit: { how: 'exited', code: 0 }, stops: [] });
});

test('a message that was read but never acknowledged is not delivered', async () => {
  const result = await trySending({ ...standIn(`${REPLAY_DONE}; cat > stdin`), acceptsMessages: true });

  expect(readFileSync(join(result.cwd, 'stdin'), 'utf8')).toContain('Use tabs.');
  expect(result).toMatchObject({ isDelivered: false, exit: { how: 'exited', code: 0 } });
});

test('a command takes no messages, and its input ends as usual', async () => {
  const result = await trySending({ spec: { command: 'cat > stdin', env: {} }, acceptsMessages: true });

  expect(result).toMatchObject({ isDelivered: false, exit: { how: 'exited', code: 0 } });
  expect(readFileSync(join(result.cwd, 'stdin'), 'utf8')).toBe('Do the item.');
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
