import { pathMatcher } from '../../../base/path-globs.js';
import type { Finding } from '../../../core/attempts/findings.js';
import { type FileChange, firstChangedLine } from '../diff.js';

export function protectedPaths(changes: FileChange[], protect: string[]): Finding[] {
  const isProtected = pathMatcher(protect);
  return changes
    .filter(({ path }) => isProtected(path))
    .map(({ path, before, after }) => ({
      rule: 'protected-path',
      path,
      line: firstChangedLine(after),
      message: `this path is protected, and was ${before ? (after ? 'changed' : 'deleted') : 'added'}`,
      isCertain: true,
    }));
}
