import { expect, test } from 'vitest';
import { reviewDiff } from '../../../src/engine/attempts/review-diff.js';
import { Git } from '../../../src/git/git.js';
import { createProject } from '../../support/project.js';

const lines = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('');

function diffOf(files: Record<string, string>, lockFiles = {}) {
  const project = createProject({ files: { '.gitattributes': 'api/** linguist-generated\n' } });
  const commit = project.commit(files);
  return reviewDiff(Git.at(project.root, project.env), `${commit}^`, commit, { maxBytes: 20_000, lockFiles });
}

test('a diff that fits is shown whole, with source before lock files and generated files', async () => {
  const others = ['Cargo.lock', 'api/client.ts', 'deps.pin', 'dist/a.js', 'go.sum', 'pnpm-lock.yaml'];
  const files = {
    ...Object.fromEntries(others.map((path) => [path, 'x\n'])),
    'src/[id] é.ts': lines('code', 9),
  };
  const { shown, whole } = await diffOf(files, { 'deps.pin': 'make deps.pin' });
  expect(shown.match(/(?<=^diff --git a\/).*(?= b\/)/gm)).toEqual(['src/[id] é.ts', ...others]);
  expect(whole).toBeUndefined();
});

test('large files crowd out no source, and the list says where the rest of each is', async () => {
  const { shown, whole } = await diffOf({
    'a-table.dat': lines('row', 9000),
    'package-lock.json': lines('locked', 9000),
    'src/z.ts': lines('code', 300),
  });
  expect(shown).toContain(lines('+code', 300));
  expect(shown).toContain('+row 1000\n');
  expect(Buffer.byteLength(shown)).toBeLessThan(20_200);
  const listed = [...shown.matchAll(/^ {2}(\S+): (\d+) to (\d+)$/gm)].map(([, path, first, last]) => {
    const part = whole.split('\n').slice(Number(first) - 1, Number(last));
    return [path, part[0].split(' ')[2], part.at(-1)];
  });
  expect(listed).toEqual([
    ['a-table.dat', 'a/a-table.dat', '+row 8999'],
    ['package-lock.json', 'a/package-lock.json', '+locked 8999'],
  ]);
});
