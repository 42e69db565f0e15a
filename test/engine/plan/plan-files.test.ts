import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { landedAmendments } from '../../../src/core/plan/amendments.js';
import { PlanFiles } from '../../../src/engine/plan/plan-files.js';
import { Run } from '../../core/harness.js';

test("our own ticks need no new parse, and a person's edit beside them is read", async () => {
  const root = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const path = join(root, 'PLAN.md');
  writeFileSync(path, '- [ ] a\n- [ ] b\n');
  const planFiles = new PlanFiles({ root }, 'PLAN.md', 'SIGNS.md');
  const first = await planFiles.read(undefined, undefined);
  const run = new Run(first.items, { workers: 1 });
  run.endAttempts();
  run.endGate('green');
  run.land();

  await planFiles.writeBack(undefined, landedAmendments(run.state), {});
  expect(readFileSync(path, 'utf8')).toBe('- [x] a\n- [ ] b\n');
  expect(await planFiles.read(undefined, run.state)).toBe(first);

  writeFileSync(path, '- [x] a\n- [x] b\n');
  await planFiles.writeBack(undefined, landedAmendments(run.state), {});
  expect(readFileSync(path, 'utf8')).toBe('- [x] a\n- [x] b\n');
  expect((await planFiles.read(undefined, run.state)).items.map(({ done }) => done)).toEqual([true, true]);
});
