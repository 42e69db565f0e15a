import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Attempt } from '../../core/attempts/state.js';
import type { Repository } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';

const MAX_BYTES = 1024 * 1024;
const TIMEOUT_MS = 30_000;

const DIFF = `git -c core.quotePath=false diff --no-color --no-ext-diff --no-textconv --ignore-submodules=dirty \\
  --stat --patch "$@" -- | head -c ${MAX_BYTES}`;

const SAVED = `
git cat-file -e "$2"
${DIFF}`;

/** New files are noted in a copy of the index, so the agent's own is never locked or changed. */
const UNSAVED = `
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
git add --all --intent-to-add
${DIFF}`;

/** What an attempt has changed: its saved work, or else its worktree as it is now. */
export async function attemptDiff(repository: Repository, attempt: Attempt): Promise<string> {
  const diff = attempt.work
    ? await repository.git.script('show the diff', SAVED, [attempt.base, attempt.work.commit], {
        timeoutMs: TIMEOUT_MS,
      })
    : await unsavedDiff(repository, attempt);
  return Buffer.byteLength(diff) >= MAX_BYTES - 1
    ? `${diff}\n\n… and more: only the first megabyte is shown.`
    : diff;
}

async function unsavedDiff(
  repository: Repository,
  { worktree: path, base, outcome }: Attempt,
): Promise<string> {
  const worktree = path === undefined || outcome ? undefined : Worktree.find(repository, path);
  if (!worktree) return '';
  const folder = mkdtempSync(join(tmpdir(), 'supervise-diff-'));
  try {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    return await worktree.git.script('show the diff', UNSAVED, [base], { env, timeoutMs: TIMEOUT_MS });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
