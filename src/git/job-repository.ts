// A job finds a repository of its own in its worktree's `.git`, much like a clone. It reads the user's objects as
// alternates, and has its own refs, stash, index, config and hooks, so nothing that a job does in it reaches theirs.
// The supervisor's git never uses it to decide what a worktree holds.

import {
  closeSync,
  constants,
  cpSync,
  existsSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { removeTreeSync } from '../base/remove-tree.js';
import { type ConfigEntry, formatConfig, readConfig } from './config.js';
import { copyFilterState, jobConfig } from './job-config.js';
import { type RefListing, refsFor } from './job-refs.js';
import type { Repository } from './repository.js';

const INHERITED_FILES = ['info/exclude', 'info/attributes', 'shallow'];

/** Where installers such as husky and lefthook write. */
const SETTINGS = ['config', 'hooks', 'info'];

/** Left out of the stamp: the first three are rewritten at every checkout, and `modules` is kept. */
const UNCOMPARED = ['HEAD', 'index', 'packed-refs', 'modules'];

export class JobRepository {
  /** `stampOf` the git folder when it was last created. While that is unchanged, `reset` need not recreate it. */
  private stamp: string | undefined;
  private packedRefs: string | undefined;

  constructor(
    private readonly repository: Repository,
    readonly gitDir: string,
  ) {}

  /** False for a worktree that a user works in, or whose `.git` an agent has deleted or made a link. */
  exists(): boolean {
    return existsSync(join(this.gitDir, 'HEAD')) && lstatSync(this.gitDir).isDirectory();
  }

  /** Resets the repository to a new one at `commit`, except for the index. Only its submodules' repositories stay. */
  async reset(commit: string): Promise<void> {
    const { gitDir, repository } = this;
    const [config, refs] = await Promise.all([readConfig(repository.git), refsFor(repository, commit)]);
    if (!this.exists() || this.stamp !== stampOf(gitDir, UNCOMPARED)) {
      const obsolete = this.exists() ? readdirSync(gitDir).filter((name) => name !== 'modules') : [''];
      for (const name of obsolete) removeTreeSync(join(gitDir, name));
      this.create(config, refs);
      this.stamp = stampOf(gitDir, UNCOMPARED);
    }
    overwrite(join(gitDir, 'packed-refs'), refs.packed);
    this.packedRefs = refs.packed;
    overwrite(join(gitDir, 'HEAD'), `${commit}\n`);
  }

  /** Shows a running job where the user's refs are now, unless it has packed or deleted refs of its own. */
  updateRefs({ packed }: RefListing): void {
    const [file, draft] = [join(this.gitDir, 'packed-refs'), join(this.gitDir, 'packed-refs.supervise')];
    try {
      if (packed === this.packedRefs || !this.exists() || readFileSync(file, 'utf8') !== this.packedRefs)
        return;
      writeFileSync(draft, packed);
      renameSync(draft, file);
      this.packedRefs = packed;
    } catch {
      // The job is free to break its repository, and the next `reset` recreates it.
    }
  }

  /** Takes over the index of another git folder, with the merge that is in progress there. */
  adoptIndex(from: string): void {
    for (const name of ['index', 'MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE']) {
      const stats = statSync(join(from, name), { throwIfNoEntry: false });
      if (!stats) continue;
      overwrite(join(this.gitDir, name), readFileSync(join(from, name)));
      // Git trusts an entry's size and time only if the file is older than the index.
      utimesSync(join(this.gitDir, name), stats.atime, stats.mtime);
    }
  }

  saveSettings(folder: string): void {
    copySettings(this.gitDir, folder);
  }

  restoreSettings(folder: string): void {
    copySettings(folder, this.gitDir);
  }

  /** Whether a job has stashed, committed or switched. The refs that it started with are packed, and have no log. */
  hasMovedRefs(): boolean {
    return (
      this.exists() &&
      ['refs/stash', 'refs/heads', 'logs'].some((name) => existsSync(join(this.gitDir, name)))
    );
  }

  private create(config: ConfigEntry[], { symbolic }: RefListing): void {
    const { gitDir, repository } = this;
    const write = (name: string, text: string | Buffer): void => {
      mkdirSync(dirname(join(gitDir, name)), { recursive: true });
      writeFileSync(join(gitDir, name), text);
    };
    write('objects/info/alternates', `${join(repository.commonDir, 'objects')}\n`);
    write('config', formatConfig(jobConfig(config, gitDir)));
    for (const folder of ['refs', 'hooks', 'info']) mkdirSync(join(gitDir, folder));
    for (const file of INHERITED_FILES)
      if (existsSync(join(repository.commonDir, file)))
        write(file, readFileSync(join(repository.commonDir, file)));
    for (const [name, target] of symbolic) write(name, `ref: ${target}\n`);
    copyFilterState(repository, config, gitDir);
  }
}

/** Differs once anything under the folder has been added, removed or written. */
function stampOf(folder: string, except: string[] = []): string {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !except.includes(name))
    .map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return `${entry.name}/(${stampOf(path)})`;
      const { ino, size, ctimeMs } = lstatSync(path);
      return `${entry.name} ${ino} ${size} ${ctimeMs}`;
    })
    .join();
}

function copySettings(from: string, to: string): void {
  for (const name of SETTINGS)
    if (existsSync(join(from, name)))
      cpSync(join(from, name), join(to, name), { recursive: true, verbatimSymlinks: true });
}

/** Writes in place. On ext4, recreating or truncating the file first takes several times as long. */
function overwrite(path: string, content: string | Buffer): void {
  const isReadOnly = !((lstatSync(path, { throwIfNoEntry: false })?.mode ?? 0o600) & constants.S_IWUSR);
  if (isReadOnly) removeTreeSync(path);
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT | constants.O_NOFOLLOW);
  try {
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, Buffer.byteLength(content));
  } finally {
    closeSync(descriptor);
  }
}
