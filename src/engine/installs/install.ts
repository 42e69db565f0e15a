import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { removeTree } from '../../base/remove-tree.js';
import { fields } from '../../git/git.js';
import type { Worktree } from '../../git/worktree.js';
import { bootId } from '../../process/boot.js';
import { pacer } from '../worktrees/pace.js';
import type { Checkout } from '../worktrees/setup.js';
import { copyEntry, SetupRecord, setupFactsSchema } from '../worktrees/setup-record.js';
import { Keep, listEntries, stampOf, statsOf, sweep } from '../worktrees/untracked.js';
import { copyFiles, fileSchema, type InstalledFile } from './copy-files.js';
import type { FinishedSetup } from './list-install.js';

const MANIFEST = 'install.json';

/** Copies share the supervising thread. Side by side they would end no sooner, and each would hold up the event loop. */
const inTurn = pLimit(1);

const manifestSchema = z.object({
  /** Its files are not synced, so they are not trusted once the machine has been restarted. */
  boot: z.string(),
  /** The worktree that it was made in. */
  origin: z.string(),
  facts: setupFactsSchema.omit({ outputs: true }),
  files: z.array(fileSchema),
});
type Manifest = z.infer<typeof manifestSchema>;

/** A copy of what one run of the set-up made, taken before any job could change it. */
export class Install {
  private constructor(
    readonly folder: string,
    private readonly manifest: Manifest,
  ) {}

  /** Undefined for one that is unfinished, damaged or from before a restart. */
  static read(folder: string): Install | undefined {
    try {
      const manifest = manifestSchema.parse(JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')));
      return manifest.boot === bootId() ? new Install(folder, manifest) : undefined;
    } catch {
      return undefined;
    }
  }

  static async save(
    parent: string,
    { worktree, facts: { outputs: _, ...facts } }: FinishedSetup,
    files: InstalledFile[],
  ): Promise<Install> {
    mkdirSync(parent, { recursive: true });
    const folder = mkdtempSync(join(parent, `${Date.now()}-`));
    const manifest = { boot: bootId(), origin: worktree.path, facts, files };
    try {
      await copyFiles(files, worktree.path, join(folder, 'files'));
      for (const path of facts.edits) copyEntry(join(worktree.path, path), join(folder, 'edits', path));
      worktree.jobRepository.saveSettings(join(folder, 'git'));
      writeFileSync(join(folder, 'draft.json'), JSON.stringify(manifest));
      renameSync(join(folder, 'draft.json'), join(folder, MANIFEST));
    } catch (error) {
      await removeTree(folder);
      throw error;
    }
    return new Install(folder, manifest);
  }

  get facts(): Manifest['facts'] {
    return this.manifest.facts;
  }

  /** A job that edits a hard link in place edits it here too. */
  async isIntact(): Promise<boolean> {
    const pace = pacer();
    for (const { path, kind, size, mtimeMs } of this.manifest.files) {
      if (kind === 'folder' || kind === 'symlink') continue;
      await pace();
      const stats = statsOf(join(this.folder, 'files', path));
      if (stats?.size !== size || Math.abs(stats.mtimeMs - mtimeMs) > 2) return false;
    }
    return true;
  }

  /** Leaves a clean checkout as if the set-up had run in it. */
  async restore({ worktree, commit, copies }: Checkout, keep: Keep): Promise<SetupRecord> {
    const { origin, facts, files } = this.manifest;
    const paths = new Set(files.map(({ path }) => path));
    const replaced = [
      ...facts.changedCopies,
      ...[...paths].filter((path) => keep.matches(path) && !keep.matches(dirname(path))),
    ];
    await sweep({ root: worktree.path, paths: replaced }, new Keep([]), () => false);
    await inTurn(() => copyFiles(files, join(this.folder, 'files'), worktree.path, [origin, worktree.path]));
    for (const path of facts.edits) copyEntry(join(this.folder, 'edits', path), join(worktree.path, path));
    worktree.jobRepository.restoreSettings(join(this.folder, 'git'));
    moveGitSettings(worktree, origin);
    await touchChanged(worktree, facts.commit, commit);

    const entries = await listEntries({ root: worktree.path, paths: await worktree.listUntracked() }, keep);
    const outputs = entries.filter(({ path }) => !copies.has(path) || paths.has(path));
    return SetupRecord.write(worktree, {
      ...facts,
      outputs: outputs.map((entry) => [entry.path, stampOf(entry)]),
    });
  }

  /** No later run reads it. */
  invalidate(): void {
    rmSync(join(this.folder, MANIFEST), { force: true });
  }
}

/** Tools such as Cargo and make go by file times, and would take the copied build for one of these files. */
async function touchChanged({ git, path }: Worktree, built: string, commit: string): Promise<void> {
  if (built === commit) return;
  const now = new Date();
  for (const name of fields(
    await git.run(['diff-tree', '-r', '-z', '--name-only', '--no-renames', built, commit]),
  ))
    if (statsOf(join(path, name))?.isFile()) utimesSync(join(path, name), now, now);
}

/** An installer may have named the worktree in a hook, or in `core.hooksPath`. */
function moveGitSettings({ jobGitDir, path }: Worktree, origin: string): void {
  const hooks = readdirSync(join(jobGitDir, 'hooks')).map((name) => `hooks/${name}`);
  for (const file of ['config', ...hooks].map((name) => join(jobGitDir, name))) {
    const text = statsOf(file)?.isFile() ? readFileSync(file, 'utf8') : '';
    if (text.includes(origin) && !text.includes('\0'))
      writeFileSync(
        file,
        text.replaceAll(origin, () => path),
      );
  }
}
