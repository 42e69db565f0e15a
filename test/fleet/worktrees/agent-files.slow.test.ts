import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark } from '../../support/project.js';
import { CLAUDE_ALONE, standInClaude } from '../../support/stand-in-claude.js';

const LIST = 'find . -name .git -prune -o ! -type d -print | LC_ALL=C sort';
const landedFiles = (project) => project.git('diff', '--name-only', 'main~', 'main').split('\n');

test("an agent has the person's untracked files for its CLI, and no check or commit does", async () => {
  const project = createProject({
    files: {
      '.gitignore': '.claude/\nnode_modules/\n',
      'web/a.js': '',
      'AGENTS.md': 'Read @notes/mine.md.\n',
    },
    settings: { ...CLAUDE_ALONE, gates: [`${LIST} > "$MARKS/gate"`] },
  });
  project.write({
    'CLAUDE.md': 'Mine\n',
    'web/CLAUDE.local.md': 'Mine too\n',
    'notes/mine.md': 'Imported\n',
    'notes/diary.md': 'Not imported\n',
    'skills/a [b]/SKILL.md': 'Linked\n',
    '.claude/settings.local.json': '{"env": {"DB_TOKEN": "dummy-token-1"}}',
    '.claude/worktrees/old/a.js': '',
    'node_modules/left/CLAUDE.md': '',
    'GEMINI.md': '',
  });
  symlinkSync('../skills', join(project.root, '.claude/skills'));
  standInClaude(
    project,
    `${LIST} > "$MARKS/agent"; cat .claude/*.json >&2; echo more >> CLAUDE.md; git add --force --all; finish`,
  );

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  const seen = (mark: string) => project.readMark(mark).trim().split('\n');
  expect(seen('agent').filter((path) => !seen('gate').includes(path))).toEqual([
    './.claude/settings.local.json',
    './.claude/skills',
    './CLAUDE.md',
    './notes/mine.md',
    './skills/a [b]/SKILL.md',
    './web/CLAUDE.local.md',
  ]);
  expect(landedFiles(project)).toEqual(['a.txt', 'plans/plan.md']);
  expect(all).toMatch(/changes to CLAUDE.md are left out/);
  expect(project.read('CLAUDE.md')).toBe('Mine\n');
  expect((await project.supervise('logs', 'a')).stdout).toContain('"DB_TOKEN": "[secret]"');
});

test('nor does the work that is saved after a crash', async () => {
  const project = createProject({ settings: CLAUDE_ALONE });
  project.write({ 'CLAUDE.md': 'Mine\n' });
  standInClaude(
    project,
    `first cut && { touch half; ${leaveMark('working')}; ${awaitMark('never')}; }; finish`,
  );
  const running = project.supervise();
  await project.waitForMark('working');
  running.kill('SIGKILL');
  await running;

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(landedFiles(project)).toEqual(['a.txt', 'half', 'plans/plan.md']);
  expect(project.git('log', '--all', '--format=%h', '--', 'CLAUDE.md')).toBe('');
});
