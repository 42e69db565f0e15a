import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/base/text.js';
import { type Trial, tryAgent } from './harness.js';

const run = (command: string, trial: Partial<Trial> = {}) =>
  tryAgent({ spec: { command, env: {} }, ...trial });
const print = (value: unknown, indent = 0) =>
  `printf '%s\\n' ${shellQuote(JSON.stringify(value, null, indent))}`;
const texts = ({ events }) => events.flatMap((event) => (event.type === 'text' ? [event.text] : []));

test('gives a command its prompt twice, its role and its own variables', async () => {
  const prompt = 'Fix "$(this)" 日本語\n';
  const command =
    'cat > stdin; cp "$SUPERVISE_PROMPT_FILE" file; echo $SUPERVISE_ROLE >&2; printf $OWN; exit 3';
  const result = await tryAgent({ spec: { command, env: { OWN: 'mine' } }, role: 'resolver', prompt });

  expect(result.exit).toMatchObject({ how: 'exited', code: 3 });
  expect(texts(result).sort()).toEqual(['mine', 'resolver']);
  for (const name of ['stdin', 'file']) expect(readFileSync(join(result.cwd, name), 'utf8')).toBe(prompt);
});

test('the answer is the last object that is not usage', async () => {
  const answer = { outcome: 'done', followUps: [{ title: 'More }' }] };
  const usage = { inputTokens: 10, outputTokens: 2, costUsd: 0.25 };
  const lines = [print({ outcome: 'blocked' }), print({ usage }), print(answer, 2), print({ usage })];
  const result = await run([...lines, `echo 'wrote {"a": 1}'`, `${print({ log: 1 })} >&2`].join('\n'));

  expect(result.answer).toEqual(answer);
  expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 4, cachedTokens: 0, costUsd: 0.5 });
});

test.each([{ inputTokens: -5 }, { costUsd: '1' }, null])('says why it skips the usage %j', async (usage) => {
  const result = await run(print({ usage }));
  expect(result.events.map(({ type }) => type)).toEqual(['text', 'text']);
  expect(texts(result)[1]).toContain('not counted');
  expect(result.answer).toBeUndefined();
});

test('a cost that is not given is estimated from prices, or stays unknown', async () => {
  const command = print({ usage: { inputTokens: 2e6, outputTokens: 1e6 } });
  const prices = { input: 3, output: 15, cached: 1 };
  expect((await run(command)).usage).not.toHaveProperty('costUsd');
  expect((await tryAgent({ spec: { command, env: {}, prices } })).usage).toMatchObject({
    costUsd: 21,
    estimated: true,
  });
});

test.each([
  ['tokens', { tokens: 10 }],
  ['cost', { costUsd: 1 }],
  ['time', { timeMs: 200 }],
])('stops at the limit on %s, and reports it once', async (kind, limits) => {
  const result = await run(`${print({ usage: { inputTokens: 11, costUsd: 2 } })}; sleep 100`, { limits });
  expect(result.exit).toMatchObject({ how: 'stopped', stop: { kind } });
  expect(result.stops).toMatchObject([{ kind }]);
});

test('keeps the answer of an agent that lingers after it', async () => {
  const result = await run(`${print({ outcome: 'done' })}; echo '\`\`\`'; sleep 100`, {
    limits: { afterResultMs: 50 },
  });
  expect(result.exit).toMatchObject({ how: 'stopped', stop: { kind: 'after-result' } });
  expect(result.answer).toEqual({ outcome: 'done' });
});

test("the caller's abort is not a stop", async () => {
  const halt = new AbortController();
  const result = await run('echo ready; sleep 100', { signal: halt.signal, onEvent: () => halt.abort() });
  expect(result.exit.how).toBe('aborted');
  expect(result.stops).toEqual([]);
});

test('a CLI that is not installed is an error, with the remedy', async () => {
  const result = await tryAgent({
    spec: { use: 'claude', args: [], env: {} },
    env: { PATH: '/nonexistent' },
  });
  expect(result.error).toEqual({ kind: 'missing', message: expect.stringContaining('npm install') });
});
