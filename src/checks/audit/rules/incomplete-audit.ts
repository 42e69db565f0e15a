import { posix } from 'node:path';
import { plural } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { isFixture, isGenerated, isTestPath } from '../paths.js';
import { isUnreadSource, languageOf, MAX_SOURCE_BYTES } from '../source/source.js';

/** `unread` says why some of the diff is missing from `changes`. */
export function unreadParts(changes: FileChange[], unread: string | undefined): Finding[] {
  return [
    ...(unread === undefined ? [] : [gap('.', unread)]),
    ...changes
      .filter(({ path, after }) => after && after.sizeBytes > MAX_SOURCE_BYTES && languageOf(path))
      .map(({ path }) => gap(path, 'this file is too large to check for placeholders and tests')),
    ...unreadLanguages(changes),
  ];
}

/** One finding for each extension, placed in a test if one changed. */
function unreadLanguages(changes: FileChange[]): Finding[] {
  const paths = changes
    .map(({ path }) => path)
    .filter((path) => isUnreadSource(path) && !isGenerated(path) && !isFixture(path));
  return [...new Set(paths.map((path) => posix.extname(path)))].map((extension) => {
    const group = paths.filter((path) => path.endsWith(extension));
    const message = `the audit does not read ${extension} files, so it can miss a skipped test or a placeholder in ${plural(group.length, 'changed file')}`;
    return gap(group.find(isTestPath) ?? group[0] ?? '.', message);
  });
}

function gap(path: string, message: string): Finding {
  return { rule: 'incomplete-audit', path, message, isCertain: false };
}
