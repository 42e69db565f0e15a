import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../../src/config/settings.js';
import { findProjectFolder } from '../../../src/engine/startup/project-folder.js';

const PLAN = '- [ ] Work\n';

function tree(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-test-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ 'services/api/src/main.go': '', ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

const api = { 'services/api/go.mod': '', 'services/api/plans/plan.md': PLAN };

test.each([
  ['a plan and gates', api, 'services/api', {}, 'services/api'],
  ['a folder inside it', api, 'services/api/src', {}, 'services/api'],
  ['the folder of its plan', api, 'services/api/plans', {}, 'services/api'],
  ['only a plan', { 'services/api/plans/plan.md': PLAN }, 'services/api/plans', {}, 'services/api'],
  ['only gates', { 'services/api/go.mod': '' }, 'services/api', {}, 'services/api'],
  ['neither', {}, 'services/api', {}, '.'],
  ['a plan at the top', { ...api, 'PLAN.md': PLAN }, 'services/api', {}, '.'],
  ['two plans at the top', { ...api, 'PLAN.md': PLAN, 'TODO.md': PLAN }, 'services/api', {}, '.'],
  ['settings at the top', { ...api, 'supervise.yml': '' }, 'services/api', {}, '.'],
  [
    'settings in both',
    { 'supervise.yaml': '', 'services/api/supervise.yaml': '' },
    'services/api/src',
    {},
    'services/api',
  ],
  ['--plan inside it', api, 'services/api', { plan: 'work.md' }, 'services/api'],
  ['--plan outside it', api, 'services/api', { plan: '../../work.md' }, '.'],
  ['--config', api, 'services/api', { config: 'other.yaml' }, '.'],
])('the project, started in a sub-folder with %s', (_, files, cwd, flags, folder) => {
  const root = tree(files);
  expect(findProjectFolder(root, join(root, cwd), flags)).toBe(folder);
});

test("a sub-folder's settings name paths from there, and may reach the rest of the repository", () => {
  const root = tree({
    'services/api/supervise.yaml': `
copy: [.env, ../../.npmrc]
keep: [target, "!target/bin"]
protect: [test]
gates: [{ run: go test, paths: [., ../../lib] }]`,
  });
  expect(loadSettings(root, {}, root, 'services/api')).toMatchObject({
    signs: 'services/api/plans/SIGNS.md',
    copy: ['services/api/.env', '.npmrc'],
    keep: ['services/api/target', '!services/api/target/bin'],
    protect: ['services/api/test'],
    gates: [{ paths: ['services/api', 'lib'] }],
  });
  writeFileSync(join(root, 'services/api/supervise.yaml'), 'copy: [../../../.env]');
  expect(() => loadSettings(root, {}, root, 'services/api')).toThrow(
    /:1: copy: expected a path or glob inside the repository/,
  );
});
