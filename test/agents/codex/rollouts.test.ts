import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rollouts } from '../../../src/agents/codex/rollouts.js';
import { TokenCounter } from '../../../src/agents/stream/token-counter.js';
import { scratchFolder, totalUsage } from '../harness.js';

const [OWN, SUBAGENT, SIBLING] = [1, 2, 3].map((digit) => `00000000-0000-7000-8000-00000000000${digit}`);
const line = (type: string, payload: object) => `${JSON.stringify({ type, payload })}\n`;
const meta = (session_id: string) => line('session_meta', { session_id });
const spent = (thread_id: string, output_tokens: number) =>
  line('token_usage_record', { thread_id, response_id: `r${output_tokens}`, usage: { output_tokens } });

test("counts its own and its subagents' requests once, even after the total, and no other worker's", () => {
  const home = scratchFolder();
  const folder = join(home, 'sessions', ...new Date().toISOString().slice(0, 10).split('-'));
  mkdirSync(folder, { recursive: true });
  const append = (thread: string, text: string) =>
    appendFileSync(join(folder, `rollout-${thread}.jsonl`), text);
  const tally = new TokenCounter(undefined);
  const rollouts = new Rollouts(home, OWN, tally);

  append(OWN, meta(OWN) + spent(OWN, 1) + spent(OWN, 10).slice(0, 30));
  append(SIBLING, meta(SIBLING) + spent(SIBLING, 1000));
  expect(totalUsage(rollouts.poll()).outputTokens).toBe(1);
  expect(totalUsage(tally.total({ inputTokens: 0, cachedTokens: 0, outputTokens: 11 })).outputTokens).toBe(
    10,
  );

  append(OWN, spent(OWN, 10).slice(30));
  append(SUBAGENT, meta(OWN) + spent(OWN, 1) + spent(SUBAGENT, 100));
  expect(totalUsage(rollouts.poll()).outputTokens).toBe(100);
});
