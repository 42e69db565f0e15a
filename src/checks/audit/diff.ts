/** One side of a change: a file as it was, or as it is now. */
export interface FileVersion {
  path: string;
  blob: string;
  /** The whole file, with `\n` line ends and no byte order mark. */
  text: string;
  sizeBytes: number;
  /** By line, from 0: whether the diff added it (or, in the old version, removed it). */
  isChanged: boolean[];
}

/** A renamed file is two changes. Rules recognise what moved by its content. */
export interface FileChange {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
}

export const LIST_NAMES = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];

/**
 * With this much context, one git command prints both versions of each file whole. `--text` overrules
 * `.gitattributes`.
 */
export const LIST_CONTENTS = [
  ...LIST_NAMES,
  ...['--patch', '--unified=200000000', '--full-index', '--text', '--no-ext-diff', '--no-textconv'],
];

export function diffArgs(command: string[], { base, commit }: { base: string; commit: string }): string[] {
  return [...command, '--end-of-options', base, commit, '--'];
}

type Content = Omit<FileVersion, 'path' | 'blob'>;

const UNREAD: Content = { text: '', sizeBytes: 0, isChanged: [] };
const NO_BLOB = /^0+$/;
const NEXT_PATCH = '\ndiff --git ';
const [COLON, PLUS, MINUS, BACKSLASH, NEWLINE] = Buffer.from(':+-\\\n');

/** Parses the output of `LIST_NAMES` or `LIST_CONTENTS`. A file whose patch is not in the output has no text. */
export function parseDiff(output: Buffer): FileChange[] {
  const entries: { path: string; oldBlob: string; newBlob: string }[] = [];
  let offset = 0;
  while (output[offset] === COLON) {
    const pathStart = output.indexOf(0, offset) + 1;
    const pathEnd = output.indexOf(0, pathStart);
    if (pathStart === 0 || pathEnd < 0) break;
    const [, , oldBlob = '', newBlob = ''] = output.toString('latin1', offset, pathStart).split(' ');
    entries.push({ path: output.toString('utf8', pathStart, pathEnd), oldBlob, newBlob });
    offset = pathEnd + 1;
  }
  const patches = patchesByBlobs(output.subarray(offset));

  return entries.map(({ path, oldBlob, newBlob }) => {
    const none = '0'.repeat(oldBlob.length);
    const version = (blob: string, sign: number | undefined, alone: string): FileVersion | undefined => {
      if (NO_BLOB.test(blob)) return undefined;
      // When a file becomes a link, or the reverse, git prints a deletion and an addition.
      const lines =
        oldBlob === newBlob ? undefined : (patches.get(`${oldBlob}..${newBlob}`) ?? patches.get(alone));
      return { path, blob, ...(lines ? contentOfSide(lines, sign) : UNREAD) };
    };
    return {
      path,
      before: version(oldBlob, MINUS, `${oldBlob}..${none}`),
      after: version(newBlob, PLUS, `${none}..${newBlob}`),
    };
  });
}

export function firstChangedLine(file: FileVersion | undefined): number | undefined {
  const index = file?.isChanged.indexOf(true) ?? -1;
  return index < 0 ? undefined : index + 1;
}

/** The lines of each patch's one hunk, by `old..new`: unlike a name, a blob's id is never quoted. */
function patchesByBlobs(output: Buffer): Map<string, Buffer> {
  const patches = new Map<string, Buffer>();
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf(NEXT_PATCH, start) + 1 || output.length;
    const patch = output.subarray(start, end);
    const hunk = patch.indexOf('\n@@ ');
    const blobs = /\nindex (\w+\.\.\w+)/.exec(patch.toString('latin1', 0, Math.max(hunk, 0)))?.[1];
    if (blobs) patches.set(blobs, patch.subarray(patch.indexOf('\n', hunk + 1) + 1));
    start = end;
  }
  return patches;
}

/** The lines that both versions share, and those with this sign. */
function contentOfSide(lines: Buffer, sign: number | undefined): Content {
  const bytes = Buffer.allocUnsafe(lines.length);
  const isChanged: boolean[] = [];
  let sizeBytes = 0;
  for (let start = 0; start < lines.length; ) {
    const end = lines.indexOf(0x0a, start) + 1 || lines.length;
    const first = lines[start];
    if (first === sign || (first !== PLUS && first !== MINUS && first !== BACKSLASH)) {
      // With `diff.suppressBlankEmpty`, an empty shared line has no sign at all.
      sizeBytes += lines.copy(bytes, sizeBytes, first === NEWLINE ? start : start + 1, end);
      isChanged.push(first === sign);
    }
    start = end;
  }
  const text = bytes
    .toString('utf8', 0, sizeBytes)
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
  return { text, sizeBytes, isChanged };
}
