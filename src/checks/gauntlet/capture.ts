import { createHash } from 'node:crypto';
import { mkdir, opendir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { removeTree } from '../../base/remove-tree.js';
import { err, ok, type Result } from '../../base/result.js';
import { oneLine } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { Failure } from '../../core/attempts/outcome.js';
import { type Check, type JobSandbox, runCheck } from '../check.js';

const MAX_ENTRIES = 1000;
const MAX_BYTES = 64 * 1024 * 1024;

/** What one side shows, by relative path. It is held in memory, where no agent can change it. */
export type Capture = Map<string, Buffer>;

/** Runs a line that writes files to `$SUPERVISE_OUT`, which is the folder `out` while it runs. */
export async function runCapture(
  sandbox: JobSandbox,
  check: Check,
  out: string,
): Promise<Result<Capture, Failure>> {
  await removeTree(out);
  await mkdir(out, { recursive: true });
  try {
    const result = await runCheck({ ...sandbox, env: { ...sandbox.env, SUPERVISE_OUT: out } }, check);
    if (result.verdict === 'cancelled') return err({ reason: `${check.title} was cancelled` });
    if (result.verdict === 'failed') return err(result.failure);
    const capture = await readCapture(out);
    if (!capture.ok) return err({ reason: `${check.title} is unusable: ${capture.error.reason}` });
    const hasContent = [...capture.value.values()].some(({ length }) => length > 0);
    return hasContent ? capture : err({ reason: `${check.title} wrote nothing to $SUPERVISE_OUT` });
  } finally {
    await removeTree(out);
  }
}

/** Leaves out git's own folder, which would tell whose the files are. */
export async function readCapture(folder: string): Promise<Result<Capture, Failure>> {
  const files: [string, Buffer][] = [];
  let [entries, bytes] = [0, 0];
  const visit = async (inner: string): Promise<void> => {
    for await (const entry of await opendir(join(folder, inner))) {
      const path = join(inner, entry.name);
      if (entry.name === '.git') continue;
      entries += 1;
      if (entries > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files and folders`);
      if (entry.isDirectory()) await visit(path);
      else {
        if (!entry.isFile()) throw new Error(`${path} is a link or a device, not a plain file`);
        bytes += (await stat(join(folder, path))).size;
        if (bytes > MAX_BYTES) throw new Error('it is larger than 64 MB');
        files.push([path, await readFile(join(folder, path))]);
      }
    }
  };
  try {
    await visit('');
  } catch (error) {
    return err({ reason: oneLine(messageOf(error).replaceAll(folder, '.')) });
  }
  return ok(new Map(files.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** Replaces whatever the folder held. */
export async function writeCapture(folder: string, capture: Capture): Promise<void> {
  await removeTree(folder);
  await mkdir(folder, { recursive: true });
  for (const [path, bytes] of capture) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes, { flush: true });
  }
}

export function inFolder(folder: string, capture: Capture): [string, Buffer][] {
  return [...capture].map(([path, bytes]) => [join(folder, path), bytes]);
}

/** Of the paths and the contents, and not of times or modes. */
export function hashOf(capture: Capture): string {
  const hash = createHash('sha256');
  for (const [path, bytes] of capture) hash.update(`${path}\0${bytes.length}\0`).update(bytes);
  return hash.digest('hex');
}

/** Whatever the files are called. */
export function isSameContent(a: Capture, b: Capture): boolean {
  const sorted = (capture: Capture): Buffer[] => [...capture.values()].sort(Buffer.compare);
  return isDeepStrictEqual(sorted(a), sorted(b));
}
