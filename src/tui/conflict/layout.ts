import cliTruncate from 'cli-truncate';
import { oneLine, stripControlCodes } from '../../base/text.js';
import type { ConflictedFile, ShownHunk } from '../../core/conflicts/session.js';

export type Tone = 'ours' | 'base' | 'theirs' | 'note';

export interface Pane {
  tone: Tone;
  title: string;
  lines: string[];
}

/** Ours, the base and theirs, each with who wrote it. */
export function hunkPanes(hunk: ShownHunk, theirsBy: string): Pane[] {
  return [
    { tone: 'ours', title: `ours: ${oneLine(hunk.oursBy)}`, lines: linesOf(hunk.ours) },
    { tone: 'base', title: 'base: before either', lines: linesOf(hunk.base) },
    { tone: 'theirs', title: `theirs: ${oneLine(theirsBy)}`, lines: linesOf(hunk.theirs) },
  ];
}

/** For a file with no hunk to show. */
export function filePanes(file: ConflictedFile, theirsBy: string): Pane[] {
  if (file.kind === 'lock file')
    return [note('It is made again from the manifests when you land the resolution.')];
  if (file.isResolved) return [note('Resolved. Press e to read or change it.')];
  return [
    { tone: 'ours', title: `ours: ${oneLine(file.oursBy)}`, lines: [file.did.ours] },
    { tone: 'theirs', title: `theirs: ${oneLine(theirsBy)}`, lines: [file.did.theirs] },
  ];
}

/** Shares rows among stacked panes: a short one gives what it does not need to the longer ones. */
export function shareRows(wanted: number[], rows: number): number[] {
  const given = wanted.map(() => 0);
  let left = rows;
  const byNeed = [...wanted.entries()].sort(([, a], [, b]) => a - b);
  for (const [rank, [index, need]] of byNeed.entries()) {
    const share = Math.max(1, Math.min(need, Math.floor(left / (byNeed.length - rank))));
    given[index] = share;
    left -= share;
  }
  return given;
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
  return { tone: 'note', title: '', lines: [text] };
}

function linesOf(text: string): string[] {
  return text === ''
    ? ['(nothing)']
    : stripControlCodes(text).replace(/\n$/, '').replaceAll('\t', '    ').split('\n');
}
