export type Side = 'ours' | 'theirs';
export type HunkChoice = Side | 'both';

/** One marked region of a conflicted file. `start` and `end` are its offsets, markers included. */
export interface Hunk {
  ours: string;
  base: string;
  theirs: string;
  start: number;
  end: number;
  /** From 1. */
  line: number;
}

const MARKER = /^(<{7,}|\|{7,}|>{7,})(?: .*)?\r?$|^(={7,})\r?$/;

/** The hunks of a file with conflict markers. Undefined if they don't pair up, as when the text itself holds some. */
export function parseHunks(text: string): Hunk[] | undefined {
  const hunks: Hunk[] = [];
  let open: (Hunk & { part: 'ours' | 'base' | 'theirs'; width: number }) | undefined;
  let offset = 0;
  for (const [index, line] of text.split(/(?<=\n)/).entries()) {
    const match = MARKER.exec(line.replace(/\n$/, ''));
    const marker = match?.[1] ?? match?.[2] ?? '';
    const start = offset;
    offset += line.length;
    if (!open) {
      if (marker.startsWith('<')) {
        open = {
          ours: '',
          base: '',
          theirs: '',
          start,
          end: 0,
          line: index + 1,
          part: 'ours',
          width: marker.length,
        };
      }
    } else if (marker.length !== open.width) open[open.part] += line;
    else if (marker.startsWith('|') && open.part === 'ours') open.part = 'base';
    else if (marker.startsWith('=') && open.part !== 'theirs') open.part = 'theirs';
    else if (marker.startsWith('>') && open.part === 'theirs') {
      const { part: _part, width: _width, ...hunk } = open;
      hunks.push({ ...hunk, end: offset });
      open = undefined;
    } else return undefined;
  }
  return open ? undefined : hunks;
}

/** The text with these hunks of it settled. */
export function settleHunks(text: string, hunks: Hunk[], choice: HunkChoice): string {
  let settled = '';
  let copied = 0;
  for (const hunk of hunks) {
    settled += text.slice(copied, hunk.start) + (choice === 'both' ? hunk.ours + hunk.theirs : hunk[choice]);
    copied = hunk.end;
  }
  return settled + text.slice(copied);
}

/** The line of a marker that a resolution left. A file may hold lines that look like one, if a side already did. */
export function leftoverMarker(resolved: string, ours: string, theirs: string): number | undefined {
  const markers = (text: string): string[] =>
    text.split('\n').map((line) => (MARKER.test(line) ? line.trimEnd() : ''));
  const inherited = new Map<string, number>();
  for (const marker of [...markers(ours), ...markers(theirs)])
    inherited.set(marker, (inherited.get(marker) ?? 0) + 1);
  const index = markers(resolved).findIndex((marker) => {
    const left = inherited.get(marker) ?? 0;
    inherited.set(marker, left - 1);
    // A longer row of equals signs is a heading's underline.
    return marker !== '' && left <= 0 && !/^={8}/.test(marker);
  });
  return index === -1 ? undefined : index + 1;
}

/** Each hunk's line and the lines around it, in the text as it is with our side of every hunk. */
export function surroundings(
  text: string,
  hunks: Hunk[],
  count: number,
): { line: number; before: string[]; after: string[] }[] {
  const linesOf = (part: string): string[] => (part === '' ? [] : part.replace(/\n$/, '').split('\n'));
  const lines = linesOf(settleHunks(text, hunks, 'ours'));
  let [first, copied] = [0, 0];
  return hunks.map(({ start, end, ours }) => {
    const from = first + linesOf(text.slice(copied, start)).length;
    [first, copied] = [from + linesOf(ours).length, end];
    return {
      line: from + 1,
      before: lines.slice(Math.max(0, from - count), from),
      after: lines.slice(first, first + count),
    };
  });
}
