import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ClaudeStream } from '../../src/agents/claude/stream.js';
import { CodexStream } from '../../src/agents/codex/stream.js';
import { GeminiStream } from '../../src/agents/gemini/stream.js';
import { OpenCodeStream } from '../../src/agents/opencode/stream.js';
import { totalUsage } from './harness.js';

const READERS = { claude: ClaudeStream, codex: CodexStream, gemini: GeminiStream, opencode: OpenCodeStream };
const EXITED = { how: 'exited', code: 0, slotWaitMs: 0 };

describe.each(Object.entries(READERS))('%s', (name, Reader) => {
  const open = (options = {}) => new Reader({ writes: true, home: '/nonexistent', ...options });
  /** Streams of the real CLI, recorded by `RECORD_FIXTURES=1 npm run test:agents`. */
  const recorded = (fixture: string) =>
    readFileSync(new URL(`fixtures/${name}-${fixture}.jsonl`, import.meta.url), 'utf8')
      .trimEnd()
      .split('\n');

  function read(lines: string[], options = {}) {
    const reader = open(options);
    const events = lines.flatMap((line) => reader.read(line, 'stdout'));
    return { events, usage: totalUsage(events), ...reader.finish(EXITED) };
  }

  test('reads calls, their results, the tokens and the answer', () => {
    const { events, usage, answer } = read(recorded('done'));
    expect(events.filter(({ type }) => type.startsWith('tool'))).toMatchObject([
      { type: 'tool-call', input: expect.stringContaining('hello.txt') },
      { type: 'tool-result', failed: false },
      { type: 'tool-call', input: expect.stringContaining('cat hello.txt; exit 3') },
      // Gemini CLI doesn't tell a command's exit code.
      { type: 'tool-result', failed: name !== 'gemini', output: expect.stringContaining('héllo') },
    ]);
    expect(usage).toMatchObject({ inputTokens: 6042, outputTokens: 60, cachedTokens: 600 });
    expect(answer).toEqual({ outcome: 'done', note: 'Added a greeting' });
  });

  test('logs unknown events and broken lines, and is otherwise unmoved', () => {
    const noise = ['null', '{"type":"novel"}', '{"type":"error"}', '{"type":"result","sub'];
    const { events, ...rest } = read(recorded('done').flatMap((line) => [line, '', ...noise]));
    expect(events).toContainEqual({ type: 'skipped', line: '{"type":"novel"}' });
    expect({ ...rest, events: events.filter(({ type }) => type !== 'skipped') }).toEqual(
      read(recorded('done')),
    );
  });

  test.each([
    ['bad-key', 'auth'],
    ['billing', 'billing'],
    ['overflow', 'overflow'],
    ['usage-limit', 'usage-limit'],
    ['interrupted', undefined],
    // Gemini CLI tells of the first on standard error, and Codex of the second.
    ...(name === 'gemini' ? [] : [['overloaded', 'overloaded']]),
    ...(name === 'codex' ? [] : [['denied', 'denied']]),
  ])('the error in the stream %s is %s', (fixture, kind) => {
    expect(read(recorded(fixture)).error?.kind).toBe(kind);
  });

  test("the project's own output is never an agent error", () => {
    const lines = recorded('done').map((line) =>
      line.replaceAll('héllo', 'status 401 Unauthorized: usage limit'),
    );
    expect(lines).not.toEqual(recorded('done'));
    expect(read(lines).error).toBeUndefined();
  });

  test('a refusal to start is told from standard error', () => {
    const reader = open();
    for (const line of ['error: unknown option --novel', 'Usage:', '--a', '--b']) reader.read(line, 'stderr');
    expect(reader.finish({ ...EXITED, code: 2 }).error).toMatchObject({
      kind: 'missing',
      message: expect.stringMatching(/too old.*--novel/),
    });
  });
});

test("a collision on OpenCode's database is no fault of the attempt", () => {
  const reader = new OpenCodeStream({ writes: true });
  for (const line of ['Error: Unexpected error', '', 'database is locked']) reader.read(line, 'stderr');
  expect(reader.finish({ ...EXITED, code: 1 }).error?.kind).toBe('overloaded');
});
