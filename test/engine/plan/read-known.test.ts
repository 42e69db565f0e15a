import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readKnown } from '../../../src/engine/plan/read-known.js';

test.each([1, 65_535, 65_536, 65_537, 200_000])('only the very same %i bytes pass for a file', (size) => {
  const root = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const path = join(root, 'PLAN.md');
  const bytes = Buffer.alloc(size, 'abc');
  const changed = [0, size >> 1, size - 1].map((at) => Buffer.from(bytes).fill('!', at, at + 1));
  const others = [...changed, bytes.subarray(0, -1), Buffer.alloc(size + 1, 'abc'), Buffer.alloc(0)];
  expect(readKnown(path, others)).toBeUndefined();

  writeFileSync(path, bytes);
  expect(readKnown(path, [...others, bytes])).toBe(bytes);
  expect(Buffer.compare(readKnown(path, others), bytes)).toBe(0);
});
