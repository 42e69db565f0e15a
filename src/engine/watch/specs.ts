import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { cleanText } from '../../base/encoding.js';
import { ITEM_TRAILER, REVERT_TRAILER } from '../../git/refs.js';
import type { RunContext } from '../context.js';
import { specFiles } from '../plan/specs.js';
import { readIfPresent } from '../storage/files.js';

/** Tells the run when the user changes the specs, while it is alive or between two of its supervisors. */
export class SpecsWatch {
  private files: Map<string, string> | undefined;

  constructor(private readonly context: RunContext) {}

  async read(): Promise<void> {
    const { repository, recorder, planFiles, settings, copies } = this.context;
    const before = this.files;
    const paths = (await specFiles(this.context)).filter(
      (path) => path !== planFiles.plan && path !== planFiles.signsPath,
    );
    const now = new Map(paths.sort().map((path) => [path, digestOf(contentOf(join(repository.root, path)))]));
    this.files = now;

    const recorded = recorder.state.drift.tallies.specsDigest;
    const digest = digestOf(JSON.stringify([...now]));
    if (digest === recorded || (recorded === undefined && now.size === 0)) return;
    // On another branch the files are that branch's, and say nothing of the target's specs.
    const isComparable =
      (recorded !== undefined || before !== undefined) && planFiles.checkout === repository.root;
    const differing = before
      ? [...new Set([...before.keys(), ...now.keys()])].filter((path) => before.get(path) !== now.get(path))
      : [settings.specs];
    const changed: string[] = [];
    for (const path of isComparable ? differing : [])
      if (!(await this.isFleetsWork(path))) changed.push(path);

    const untracked = await repository.git.run([
      '--literal-pathspecs',
      'ls-files',
      '-z',
      '--others',
      '--',
      settings.specs,
    ]);
    for (const path of paths) {
      if (untracked.split('\0').includes(path)) copies.add(path);
      else copies.delete(path);
    }
    recorder.record({ type: 'specs-read', digest, changed });
  }

  /** Whether the fleet made the last change to this spec, as an item may. Only the user's changes are drift. */
  private async isFleetsWork(path: string): Promise<boolean> {
    const { git } = this.context.repository;
    if ((await git.run(['--literal-pathspecs', 'status', '--porcelain', '--ignored', '--', path])) !== '')
      return false;
    const log = await git.tryRun(['--literal-pathspecs', 'log', '-1', '--format=%(trailers)', '--', path]);
    return log.stdout.includes(`${ITEM_TRAILER}:`) || log.stdout.includes(`${REVERT_TRAILER}:`);
  }
}

/** Saving with other line ends changes nothing. */
function contentOf(path: string): string {
  try {
    return cleanText(readIfPresent(path) ?? new Uint8Array());
  } catch {
    return '';
  }
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
