import { expect, onTestFinished, test, vi } from 'vitest';
import { HangWatch } from '../../src/cli/background/hang-watch.js';

test('an engine is hung after its limit of waking time, and not for a night of sleep', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onHang = vi.fn();
  const watch = new HangWatch(onHang);
  vi.advanceTimersByTime(60_000);
  watch.notePulse(5000);
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  vi.advanceTimersByTime(5000);
  watch.notePulse();
  vi.advanceTimersByTime(5000);
  expect(onHang).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect(onHang.mock.calls).toEqual([[5000]]);
});
