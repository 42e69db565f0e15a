import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange, FileVersion } from '../diff.js';
import { findAdded, type Hit } from '../hits.js';
import { isFixture, isTestOrExample } from '../paths.js';
import { sourceOf } from '../source/source.js';

/** A line of `=` alone is also how headings are underlined. */
const MARKER = /^(?:<{7}|>{7}|\|{7})(?= |$)/gm;

export function conflictMarkers(changes: FileChange[]): Finding[] {
  return findAdded('conflict-marker', changes, (file) =>
    [...file.text.matchAll(MARKER)].map(
      ({ index }): Hit => ({
        offset: index,
        message: 'a conflict marker is left',
        isCertain: !mayBeQuoted(file, index),
      }),
    ),
  );
}

function mayBeQuoted(file: FileVersion, offset: number): boolean {
  if (isFixture(file.path)) return true;
  const source = sourceOf(file);
  if (source) return source.code[offset] === ' ';
  if (!/\.mdx?$/i.test(file.path)) return isTestOrExample(file.path);
  const fences = file.text.slice(0, offset).match(/^ *(```|~~~)/gm) ?? [];
  return fences.length % 2 === 1;
}
