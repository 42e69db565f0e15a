import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LiveFeed } from '../../src/engine/control/live-feed.js';
import { LogFile, readLogTail } from '../../src/engine/storage/log-file.js';

test('a viewer that stops reading costs the engine one frame, and then gets the newest', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let looks = 0;
  const feed = new LiveFeed(() => ({ activity: { 1: `look ${++looks}` }, slots: [], facts: [] }));
  const writes = [];
  feed.add(new Duplex({ read() {}, write: (frame, _, done) => writes.push({ frame: String(frame), done }) }));
  vi.advanceTimersByTime(60_000);
  expect(looks).toBe(1);

  writes[0].done();
  vi.advanceTimersToNextTimer();
  expect(writes.map(({ frame }) => JSON.parse(frame).activity[1])).toEqual(['look 1', 'look 2']);
  feed.close();
  expect(vi.getTimerCount()).toBe(0);
});

test("a log's tail is whole lines, across its two halves", () => {
  const folder = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'log');
  expect(readLogTail(path, 100)).toEqual({ text: '', isCut: false });
  const log = new LogFile(path, 48);
  for (const number of [1, 2, 3, 4]) log.line(`línea${number}`);
  log.close();
  expect(readLogTail(path, 20)).toEqual({ text: 'línea3\nlínea4\n', isCut: true });
  expect(readLogTail(path, 100)).toEqual({ text: 'línea1\nlínea2\nlínea3\nlínea4\n', isCut: false });
});
