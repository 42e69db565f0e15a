import { createHash } from 'node:crypto';
import {
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { parseObject } from '../../agents/json-objects.js';
import { fields } from '../../git/git.js';
import { noEntry } from '../../git/half-checkout.js';
import type { Worktree } from '../../git/worktree.js';
import { readIfPresent } from '../storage/files.js';

const stateSchema = z.object({
  paths: z.array(z.string()),
  /** Their index entries, as `ls-files --stage -z` prints them. */
  index: z.string(),
  /** The folder in which their files are kept. */
  copy: z.string(),
});
type PathsState = z.infer<typeof stateSchema>;

const logSchema = z.object({
  originals: z.array(stateSchema),
  /** `after` is a digest of the files as the choice left them. */
  steps: z.array(z.object({ before: stateSchema, after: z.string() })),
});

/** The user's choices in a merge, so that each can be taken back. It is kept with the merge, and outlasts the screen. */
export class UndoLog {
  private readonly folder: string;
  private readonly log: z.infer<typeof logSchema>;

  constructor(private readonly worktree: Worktree) {
    this.folder = join(worktree.gitDir, 'supervise-undo');
    const text = readIfPresent(join(this.folder, 'log.json'))?.toString() ?? '';
    this.log = logSchema.safeParse(parseObject(text)).data ?? { originals: [], steps: [] };
  }

  /** Keeps each decision's files as they first were. */
  async keepOriginals(decisions: string[][]): Promise<void> {
    if (this.log.originals.length > 0) return;
    const index = await this.readIndex();
    this.log.originals = decisions.map((paths) => this.capture(paths, index));
    this.save();
  }

  /** Makes a change to these paths as one step. */
  async step(paths: string[], change: () => Promise<void>): Promise<void> {
    const before = this.capture(paths, await this.readIndex());
    await change();
    this.log.steps.push({ before, after: this.digest(paths) });
    this.save();
  }

  /** A step whose files were edited since is passed over, since to undo it would discard the edit. Returns its paths. */
  async undo(): Promise<string[] | undefined> {
    const { steps } = this.log;
    const index = steps.findLastIndex(({ before, after }, at) => {
      const isLatest = steps.findLastIndex((other) => other.before.paths[0] === before.paths[0]) === at;
      return isLatest && this.digest(before.paths) === after;
    });
    const step = steps[index];
    if (!step) return undefined;
    await this.restore(step.before);
    steps.splice(index, 1);
    this.save();
    return step.before.paths;
  }

  /** As a step of its own. */
  async startOver(paths: string[]): Promise<void> {
    const original = this.log.originals.find((state) => state.paths[0] === paths[0]);
    if (original) await this.step(paths, () => this.restore(original));
  }

  /** Differs whenever one of the files does. */
  digest(paths: string[]): string {
    const hash = createHash('sha256');
    for (const file of paths.map((path) => join(this.worktree.path, path))) {
      const stats = fileStats(file);
      hash
        .update(`${stats?.mode}\0`)
        .update(stats ? (stats.isFile() ? readFileSync(file) : readlinkSync(file)) : '');
    }
    return hash.digest('hex');
  }

  private async readIndex(): Promise<string[]> {
    return fields(await this.worktree.git.run(['ls-files', '--stage', '-z']));
  }

  private capture(paths: string[], index: string[]): PathsState {
    mkdirSync(this.folder, { recursive: true });
    const copy = mkdtempSync(join(this.folder, 'files-'));
    for (const [number, path] of paths.entries())
      copyFile(join(this.worktree.path, path), join(copy, String(number)));
    const entries = index.filter((entry) => paths.includes(entry.slice(entry.indexOf('\t') + 1)));
    return { paths, index: entries.map((entry) => `${entry}\0`).join(''), copy: basename(copy) };
  }

  private async restore({ paths, index, copy }: PathsState): Promise<void> {
    const { git, path: top } = this.worktree;
    const none = noEntry(await git.run(['rev-parse', 'HEAD']));
    await git.run(['update-index', '-z', '--index-info'], {
      input: [...paths.map((path) => `${none}\t${path}\0`), index],
    });
    for (const [number, path] of paths.entries()) {
      if (fileStats(join(top, path))) rmSync(join(top, path));
      copyFile(join(this.folder, copy, String(number)), join(top, path));
    }
  }

  private save(): void {
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, 'log.json'), JSON.stringify(this.log));
  }
}

/** Undefined for a folder, such as a submodule's, which is left as it is. */
function fileStats(file: string): Stats | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats?.isDirectory() ? undefined : stats;
}

function copyFile(from: string, to: string): void {
  if (fileStats(from)) cpSync(from, to, { verbatimSymlinks: true });
}
