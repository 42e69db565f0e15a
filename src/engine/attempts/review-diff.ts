import { oneLine, plural } from '../../base/text.js';
import { isGenerated, isSnapshot } from '../../checks/audit/paths.js';
import { regenerator } from '../../checks/lock-files.js';
import { type ChangedFile, changedFiles, MAX_PATCH_BYTES, orderedPatch } from '../../git/bounded-diff.js';
import type { Git } from '../../git/git.js';

const LOCK_FILE = /[.-]lock(\.\w+)?$|\.lockfile$/;
const MAX_LISTED_FILES = 40;
/** A generated file's first lines say what it is. The rest would only cost tokens. */
const MAX_GENERATED_BYTES = 5000;
const MIN_EXCERPT_BYTES = 1000;

export interface ReviewDiff {
  /** For the prompt. It ends with a list of what it leaves out, and where that is in `whole`. */
  shown: string;
  /** Only if something was left out. */
  whole?: string;
}

interface FilePatch {
  path: string;
  text: string;
  isSource: boolean;
  /** In the whole diff, from 1. */
  firstLine: number;
  lastLine: number;
}

/** A diff for a reviewer: source first, then lock files and generated files, in `maxBytes` plus the closing list. */
export async function reviewDiff(
  git: Git,
  base: string,
  commit: string,
  { maxBytes, lockFiles }: { maxBytes: number; lockFiles: Record<string, string> },
): Promise<ReviewDiff> {
  const files = await changedFiles(git, base, commit);
  const sources = new Map(files.map((file) => [file.path, isSource(file, lockFiles)]));
  const rank = ({ path }: ChangedFile): number => (sources.get(path) ? 0 : 1);
  const order = files.toSorted((a, b) => rank(a) - rank(b) || a.lines - b.lines).map(({ path }) => path);
  const whole = await orderedPatch(git, base, commit, order);
  const patches = splitByFile(whole, sources);
  if (Buffer.byteLength(whole) <= maxBytes) return { shown: whole };

  const excerpts = fit(patches, maxBytes);
  const cut = patches.filter((patch) => excerpts.get(patch) !== patch.text);
  const shown = [
    ...patches.flatMap((patch) => excerpts.get(patch) ?? []),
    '\nCut short or left out here, with their lines in the whole diff:\n',
    ...cut
      .slice(0, MAX_LISTED_FILES)
      .map(({ path, firstLine, lastLine }) => `  ${oneLine(path)}: ${firstLine} to ${lastLine}\n`),
    cut.length > MAX_LISTED_FILES ? `  and ${plural(cut.length - MAX_LISTED_FILES, 'more file')}\n` : '',
    Buffer.byteLength(whole) >= MAX_PATCH_BYTES - 1 ? 'The whole diff itself ends at 16 MB.\n' : '',
  ];
  return { shown: shown.join('').trimEnd(), whole };
}

function isSource({ path, isMarkedGenerated }: ChangedFile, lockFiles: Record<string, string>): boolean {
  const isLockFile = LOCK_FILE.test(path) || regenerator(path, lockFiles) !== undefined;
  return !(isMarkedGenerated || isLockFile || isGenerated(path) || isSnapshot(path));
}

function splitByFile(whole: string, sources: Map<string, boolean>): FilePatch[] {
  let lastLine = 0;
  return whole.split(/(?<=\n)(?=diff --git )/).map((text) => {
    const header = text.slice('diff --git '.length, text.indexOf('\n'));
    const endings = [...header.matchAll(/ b\//g)].map(({ index }) => header.slice(index + ' b/'.length));
    // Git quotes an unusual name, which is then listed as it stands in the header.
    const path = endings.find((ending) => sources.has(ending)) ?? header;
    const firstLine = lastLine + 1;
    lastLine += text.replace(/\n$/, '').split('\n').length;
    return { path, text, isSource: sources.get(path) ?? true, firstLine, lastLine };
  });
}

/** Smaller patches are served first, so a large file of a kind that we do not know crowds out no other. */
function fit(patches: FilePatch[], maxBytes: number): Map<FilePatch, string> {
  const excerpts = new Map<FilePatch, string>();
  let room = maxBytes;
  const inTurn = patches.toSorted(
    (a, b) => Number(b.isSource) - Number(a.isSource) || a.text.length - b.text.length,
  );
  for (const patch of inTurn) {
    const allowed = patch.isSource ? room : Math.min(room, MAX_GENERATED_BYTES);
    const isWhole = Buffer.byteLength(patch.text) <= allowed;
    if (!isWhole && allowed < MIN_EXCERPT_BYTES) continue;
    const excerpt = isWhole ? patch.text : startOf(patch.text, allowed);
    excerpts.set(patch, excerpt);
    room -= Buffer.byteLength(excerpt);
  }
  return excerpts;
}

function startOf(text: string, maxBytes: number): string {
  const mark = '… cut here.\n';
  const start = Buffer.from(text.slice(0, maxBytes)).subarray(0, maxBytes - Buffer.byteLength(mark));
  return `${start.subarray(0, start.lastIndexOf('\n') + 1).toString()}${mark}`;
}
