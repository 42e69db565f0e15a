import { expect, test } from 'vitest';
import { Notes } from '../../../src/agents/acp/notes.js';
import { noteEndedCall } from '../../../src/agents/ended-calls.js';
import { scratchFolder } from '../harness.js';

test('only a call that stays open after its command was ended asks for a new turn', () => {
  const env = { SUPERVISE_ENDED_CALLS: scratchFolder() };
  const notes = new Notes({ role: 'worker', env, prompt: 'The task' });

  noteEndedCall(env, 'noticed', 'timed out after 1m');
  expect([notes.collectStuck(['noticed'], 0), notes.collectStuck(['next'], 10_000)]).toEqual([false, false]);
  noteEndedCall(env, 'next', 'timed out after 5m');
  expect([notes.collectStuck(['next'], 20_000), notes.collectStuck(['next'], 30_000)]).toEqual([false, true]);

  expect(notes.collect()).toBe(true);
  expect(notes.whole()).toMatch(/^The task\nsupervise: the command timed out after 5m.*$/);
  expect(notes.collect()).toBe(false);
});
