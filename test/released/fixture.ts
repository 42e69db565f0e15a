// A fixture is a folder: the repository as a `git fast-import` stream, and the files under `.git/supervise` that a run needs.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import type { Project } from '../support/project.js';

export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** Stands for the scratch folder in a stored journal. */
const SCRATCH = '/scratch';

const storeOf = (project: Project) => join(project.root, '.git/supervise');

export function saveFixture(project: Project, folder: string) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'repository.git-stream'),
    `${project.git('fast-export', '--single-worktree', '--all')}\n`,
  );
  const journal = readFileSync(join(storeOf(project), 'journal.jsonl'), 'utf8');
  writeFileSync(join(folder, 'journal.jsonl'), journal.replaceAll(project.scratch, SCRATCH));
  const bars = join(storeOf(project), 'bars');
  if (existsSync(bars)) cpSync(bars, join(folder, 'bars'), { recursive: true });
}

/** Replaces the project's repository with the fixture's. Its worktrees are gone, as after a move to another machine. */
export function loadFixture(project: Project, folder: string) {
  const config = project.read('.git/config');
  rmSync(project.root, { recursive: true });
  mkdirSync(project.root);
  project.git('init', '--quiet', '--initial-branch=main');
  project.write({ '.git/config': config });
  const inputFile = join(folder, 'repository.git-stream');
  execaSync('git', ['fast-import', '--quiet'], {
    cwd: project.root,
    env: project.env,
    extendEnv: false,
    inputFile,
  });
  project.git('reset', '--quiet', '--hard');
  const journal = readFileSync(join(folder, 'journal.jsonl'), 'utf8');
  project.write({ '.git/supervise/journal.jsonl': journal.replaceAll(SCRATCH, project.scratch) });
  if (existsSync(join(folder, 'bars')))
    cpSync(join(folder, 'bars'), join(storeOf(project), 'bars'), { recursive: true });
}
