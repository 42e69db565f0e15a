import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../src/agents/adapters.js';
import type { AgentSession } from '../../src/agents/session.js';
import { claude } from './clis/claude.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { inOrder } from './model-server.js';
import { DONE, setUp } from './trial.js';

const WAIT_FOR_GO = 'until [ -e go ]; do sleep 0.1; done';

test.each(Object.entries({ claude, codex, gemini, opencode }))(
  '%s names its conversation, and has a note in its next request if it takes any',
  async (name, cli) => {
    const { server, cwd, run } = await setUp(cli, inOrder(cli.shell(WAIT_FOR_GO), cli.shell('true'), DONE));
    let session: AgentSession;
    let delivery: Promise<boolean>;
    const result = await run({
      isolation: 'auto',
      onSession: (started) => {
        session = started;
      },
      onEvent(event) {
        if (event.type !== 'tool-call') return;
        delivery ??= session.send('Use tabs ✓');
        writeFileSync(join(cwd, 'go'), '');
      },
    });

    const { takesNotes } = ADAPTERS[name];
    const mentions = server.turns.map(({ body }) => JSON.stringify(body).split('Use tabs ✓').length - 1);
    expect([await delivery, mentions], result.log).toEqual([takesNotes, takesNotes ? [0, 1, 1] : [0, 0, 0]]);
    expect(result).toMatchObject({ exit: { how: 'exited', code: 0 }, answer: { outcome: 'done' } });
    expect(result.events).toContainEqual(
      expect.objectContaining({ type: 'session', id: expect.any(String) }),
    );
    expect(await session.send('Too late.')).toBe(false);
  },
);

test('a note that comes during the last request is known to be missed', async () => {
  let session: AgentSession;
  let delivery: Promise<boolean>;
  const { run } = await setUp(claude, () => {
    delivery = session.send('One more thing.');
    return DONE;
  });
  await run({
    onSession: (started) => {
      session = started;
    },
  });

  expect(await delivery).toBe(false);
});
