import { plural } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { isFixture, isTestPath } from '../paths.js';

const INSTALLED =
  /^(?:.*?\/)??(?:node_modules|bower_components|\.pnpm-store|\.venv|venv(?=\/(?:bin|lib|lib64|pyvenv\.cfg)\b)|site-packages|\.tox|target\/(?:debug|release)(?=\/(?:deps|build|incremental|\.fingerprint)\/))(?=\/|$)/s;

/** Uncertain findings only: projects vendor on purpose, and Python writes its caches unasked. */
const DOUBTFUL = /^(?:.*?\/)??(?:vendor|__pycache__|\.pytest_cache|\.mypy_cache|\.yarn\/cache)(?=\/)/s;

/** One finding for each folder, however many files it brought. */
export function dependencyFolders(changes: FileChange[]): Finding[] {
  const oldBlobs = new Set(changes.map(({ before }) => before?.blob));
  const tracked = new Set(changes.filter(({ before }) => before).map(({ path }) => dependencyFolderOf(path)));
  const counts = new Map<string, number>();
  for (const { path, before, after } of changes) {
    const folder = before || oldBlobs.has(after?.blob) ? undefined : dependencyFolderOf(path);
    if (folder !== undefined) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  return [...counts].map(([path, count]) => ({
    rule: 'dependency-folder',
    path,
    message: `${plural(count, 'file')} of dependencies or caches added: leave the folder out, or ignore it`,
    isCertain: !DOUBTFUL.test(`${path}/`) && !tracked.has(path) && !isFixture(path) && !isTestPath(path),
  }));
}

export function dependencyFolderOf(path: string): string | undefined {
  return (INSTALLED.exec(path) ?? DOUBTFUL.exec(path))?.[0];
}
