import { expect, onTestFinished, test, vi } from 'vitest';
import { Transcript } from '../../../src/engine/agents/transcript.js';

const usage = { inputTokens: 60, outputTokens: 0, cachedTokens: 0 };

test('bills a moment after the report, so that a last report cannot interrupt finished work', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const record = vi.fn();
  const transcript = new Transcript({ recorder: { record } }, () => {}, 'claude', {
    role: 'worker',
    attempt: 1,
  });

  transcript.add({ type: 'usage', usage });
  expect(record).not.toHaveBeenCalled();
  vi.runAllTimers();
  transcript.add({ type: 'usage', usage });
  transcript.flush();

  expect(record.mock.calls.map(([event]) => event.usage)).toEqual([usage, usage]);
});
