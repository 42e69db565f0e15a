import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readEnvFiles } from '../../../src/engine/secrets/env-files.js';

test.each([
  'A_KEY=one\nB_KEY=two',
  '\ufeffexport  A_KEY="one"\r\n\r\n  B_KEY = two # why\r\n',
  "stray line\nA_KEY='one'\n  # it's OLD=zero\n\n# more\nB_KEY=two\n# end",
])('%j reads like a clean file', (text) => {
  const root = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const name of ['.env.local', 'notes.txt']) writeFileSync(join(root, name), text);
  expect(readEnvFiles(root, ['.env', '.env.local', 'notes.txt'])).toEqual([
    { path: '.env.local', variables: { A_KEY: 'one', B_KEY: 'two' } },
  ]);
});
