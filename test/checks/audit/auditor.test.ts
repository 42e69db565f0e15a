import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Auditor } from '../../../src/checks/audit/auditor.js';
import { LIST_CONTENTS, parseDiff } from '../../../src/checks/audit/diff.js';
import { findingSchema } from '../../../src/core/attempts/findings.js';
import { audit, git, requestFor } from './harness.js';

function createAuditor(timeLimitMs?: number) {
  const auditor = new Auditor(timeLimitMs);
  onTestFinished(() => auditor.close());
  return auditor;
}

test('audits side by side in the pool, survives a failure, and refuses once closed', async () => {
  const auditor = createAuditor();
  auditor.warm();
  await expect(auditor.audit(requestFor({}, {}, { base: 'nowhere' }))).rejects.toThrow(/nowhere/);

  const paths = ['a.rs', 'b.rs', 'c.rs', 'd.rs'];
  const results = await Promise.all(
    paths.map((path) => auditor.audit(requestFor({}, { [path]: 'todo!()' }))),
  );
  expect(results.flat().map((finding) => findingSchema.parse(finding).path)).toEqual(paths);

  await auditor.close();
  await expect(auditor.audit(requestFor({}, {}))).rejects.toThrow('closed');
});

test('says when its time ran out, and still guards protected paths', async () => {
  const findings = await createAuditor(0).audit(requestFor({}, { a: '1' }, { protect: ['a'] }));
  expect(findings).toMatchObject([
    { rule: 'protected-path', isCertain: true },
    { rule: 'incomplete-audit', isCertain: false },
  ]);
});

test('says when a file is too large to read as source', async () => {
  const padding = '\n'.repeat(2 ** 21);
  const findings = await audit({ 'a.rs': padding }, { 'a.rs': `${padding}todo!()` });
  expect(findings).toMatchObject([{ rule: 'incomplete-audit', path: 'a.rs' }]);
});

test('keeps ten findings of a rule, the certain ones first, and counts the rest', async () => {
  const findings = await audit({}, { 'fixtures/a.rs': 'todo!()\n'.repeat(30), 'z.rs': 'todo!()' });
  expect(findings).toHaveLength(10);
  expect(findings[0]).toMatchObject({ path: 'z.rs', isCertain: true });
  expect(findings[9].message).toContain('21 more');
});

test('never quotes a secret', async () => {
  const before = { 'a.test.js': "it('takes horse-staple', () => assert(a))" };
  const [finding] = await audit(before, { 'a.test.js': null }, { secrets: ['horse-staple'] });
  expect(finding.message).toBe('a test was deleted: "takes [secret]"');
});

test('sees through attributes and settings that change how git shows a diff', async () => {
  mkdirSync(join(git.cwd, 'hidden'));
  const attributes = 'a.rs -diff\nb.rs diff=blank\n';
  writeFileSync(join(git.cwd, 'hidden/.gitattributes'), attributes);
  await git.run(['config', 'diff.blank.textconv', 'true']);
  await git.run(['config', 'diff.suppressBlankEmpty', 'true']);
  const findings = await audit(
    { 'hidden/b.rs': '\n\n' },
    { 'hidden/.gitattributes': attributes, 'hidden/a.rs': 'todo!()', 'hidden/b.rs': '\n\ntodo!()' },
    { git: git.in(git.cwd, { GIT_DIFF_OPTS: '-u0' }) },
  );
  expect(findings.map(({ path, line }) => `${path}:${line}`)).toEqual(['hidden/a.rs:1', 'hidden/b.rs:3']);
});

test('reads both versions back whole, also where they look like a diff', async () => {
  const lines = [
    '',
    'a',
    'é',
    '\0',
    '+a',
    '--- a',
    '@@ -1 +1 @@',
    'diff --git a b',
    'index 1..2',
    '\\ No newline',
  ];
  const text = fc
    .array(fc.constantFrom(...lines))
    .map((chosen) => chosen.map((line) => `${line}\n`).join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (a, b) => {
      fc.pre(a !== b);
      const { base, commit } = requestFor({ x: a, 'y "\n': b }, { x: b, 'y "\n': a });
      const changes = parseDiff((await git.tryRun([...LIST_CONTENTS, base, commit])).stdout);
      expect(changes.map(({ path, before, after }) => [path, before?.text, after?.text])).toEqual([
        ['x', a, b],
        ['y "\n', b, a],
      ]);
    }),
    { seed: 1, numRuns: 30 },
  );
});
