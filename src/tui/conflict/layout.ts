import cliTruncate from 'cli-truncate';
import { oneLine, stripControlCodes } from '../../base/text.js';
import type { ConflictedFile, ShownHunk } from '../../core/conflicts/session.js';

export type PaneKind = 'ours' | 'base' | 'theirs' | 'note';

export interface Pane {
  kind: PaneKind;
  title: string;
  lines: string[];
}

/** Ours, the base and theirs, each with who wrote it. */
export function hunkPanes(hunk: ShownHunk, theirsBy: string): Pane[] {
  return [
    { kind: 'ours', title: `ours: ${oneLine(hunk.oursBy)}`, lines: linesOf(hunk.ours) },
    { kind: 'base', title: 'base: before either', lines: linesOf(hunk.base) },
    { kind: 'theirs', title: `theirs: ${oneLine(theirsBy)}`, lines: linesOf(hunk.theirs) },
  ];
}

/** For a file with no hunk to show. */
export function filePanes(file: ConflictedFile, theirsBy: string): Pane[] {
  if (file.kind === 'lock file')
    return [note('It is made again from the manifests when you land the resolution.')];
  if (file.isResolved) return [note('Resolved. Press e to read or change it.')];
  return [
    { kind: 'ours', title: `ours: ${oneLine(file.oursBy)}`, lines: [file.did.ours] },
    { kind: 'theirs', title: `theirs: ${oneLine(theirsBy)}`, lines: [file.did.theirs] },
  ];
}

/** The lines that fit, from `scroll` on. The last says how many more there are. */
export function visibleLines(lines: string[], scroll: number, rows: number, columns: number): string[] {
  const first = Math.max(0, Math.min(scroll, lines.length - rows));
  const shown = lines.slice(first, first + rows);
  const hidden = lines.length - first - rows;
  if (hidden > 0) shown[rows - 1] = `… ${hidden + 1} more lines (↓ to scroll)`;
  return shown.map((line) => cliTruncate(line, Math.max(1, columns)));
}

function note(text: string): Pane {
  return { kind: 'note', title: '', lines: [text] };
}

function linesOf(text: string): string[] {
  return text === ''
    ? ['(nothing)']
    : stripControlCodes(text).replace(/\n$/, '').replaceAll('\t', '    ').split('\n');
}
