import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { syncToDisk } from '../base/durable.js';
import { removeTreeSync, unlockTree } from '../base/remove-tree.js';
import { UserError } from '../base/user-error.js';
import { readConfig } from './config.js';
import { fields, type Git, GitError } from './git.js';
import { copyFilterState } from './job-config.js';
import { JobRepository } from './job-repository.js';
import { isOfAnotherRepository } from './ownership.js';
import { linkedWorktrees, type Repository } from './repository.js';
import { checkOutSubmodules, submodulesWithLocalWork, untrackedInSubmodules } from './submodules.js';
import { unlockCheckout } from './unlock-checkout.js';
import { WorktreeMarks } from './worktree-marks.js';

/** What a killed git, or a user halfway through a rebase, leaves in a worktree's git folder. */
const STALE_GIT_FILES = [
  'index.lock',
  'supervise-index.lock',
  'HEAD.lock',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
  'BISECT_START',
  'locked',
];

/** The index is copied to the job's repository, so it must be a single file, and git must detect every edit. */
const PLAIN_INDEX = { 'core.splitIndex': 'false', 'core.ignoreStat': 'false', 'index.skipHash': 'false' };

const CHECK_OUT = 'git checkout --quiet --force --detach "$1"';
const LIST_UNTRACKED = 'git ls-files -z --others --directory';

/** A checkout of the fleet's own, reused from one attempt or gate to the next. */
export class Worktree {
  /** The supervisor's view, through the worktree's record in the user's git folder. No job can reach its index. */
  readonly git: Git;
  readonly jobRepository: JobRepository;
  readonly marks: WorktreeMarks;

  private constructor(
    readonly repository: Repository,
    readonly path: string,
    readonly gitDir: string,
  ) {
    this.git = repository.git.withConfig(PLAIN_INDEX).in(path, { GIT_DIR: gitDir, GIT_WORK_TREE: path });
    this.jobRepository = new JobRepository(repository, join(path, '.git'));
    this.marks = new WorktreeMarks(gitDir);
  }

  /** The worktree at `path`, if both it and git's record of it are still there, and it is this repository's. */
  static find(repository: Repository, path: string): Worktree | undefined {
    const record = linkedWorktrees(repository).find((linked) => linked.path === path);
    const worktree = record && new Worktree(repository, path, record.gitDir);
    return worktree?.isIntact() && !isOfAnotherRepository(repository, path) ? worktree : undefined;
  }

  /** Registers an empty worktree. The slow part, the checkout, happens later, outside the lock. */
  static async create(repository: Repository, path: string, commit: string): Promise<Worktree> {
    if (isOfAnotherRepository(repository, path))
      throw new UserError(
        `${path} is a worktree of another repository`,
        'Set `worktrees` to a folder of its own.',
      );
    // Move aside files that git has no record of, since they may be someone's only copy.
    if (existsSync(path) && readdirSync(path).length > 0) renameSync(path, `${path}.lost-${Date.now()}`);
    mkdirSync(dirname(path), { recursive: true });
    const add = [
      'worktree',
      'add',
      '--quiet',
      '--force',
      '--force',
      '--detach',
      '--no-checkout',
      path,
      commit,
    ];
    await repository.worktreeLock(() => repository.git.run(add));
    const worktree = Worktree.find(repository, path);
    if (!worktree) throw new GitError(`add the worktree ${path}`, 'it is not on record afterwards');
    worktree.marks.noteSaved();
    // One of these left empty by a power cut would break the user's own git.
    await Promise.all(['gitdir', 'commondir', 'HEAD'].map((file) => syncToDisk(join(worktree.gitDir, file))));
    copyFilterState(repository, await readConfig(repository.git), worktree.gitDir);
    return worktree;
  }

  isIntact(): boolean {
    return this.isPresent() && this.isOnRecord();
  }

  isPresent(): boolean {
    return existsSync(this.path);
  }

  isOnRecord(): boolean {
    return ['HEAD', 'commondir'].every((file) => existsSync(join(this.gitDir, file)));
  }

  /** The job's own git folder, or the worktree's record when the user works here. */
  get jobGitDir(): string {
    return this.jobRepository.exists() ? this.jobRepository.gitDir : this.gitDir;
  }

  /** Git on `jobGitDir`, as the agent or the user sees the worktree. */
  get jobGit(): Git {
    return this.repository.git.in(this.path, { GIT_DIR: this.jobGitDir, GIT_WORK_TREE: this.path });
  }

  /**
   * Checks out the tracked files of `commit`, and resets the job repository. Returns the untracked paths, which are
   * the caller's to remove. A folder with no tracked file stands for all that it holds, and ends in a slash.
   */
  async checkOut(commit: string): Promise<string[]> {
    const untracked = fields(await this.runCheckOut(commit, LIST_UNTRACKED));
    await this.jobRepository.reset(commit);
    this.shareIndex();
    return untracked;
  }

  /** After `checkOut`. Returns the untracked paths inside the submodules. */
  checkOutSubmodules(): Promise<string[]> {
    const { repository, path, jobRepository } = this;
    return checkOutSubmodules(repository.git.in(path), jobRepository.gitDir, repository);
  }

  /** Makes the worktree a clean checkout of `commit` for a user, whose git then works on their own repository. */
  async resetForUser(commit: string): Promise<void> {
    const pointer = join(this.path, '.git');
    unlockTree(this.path);
    removeTreeSync(pointer);
    writeFileSync(pointer, `gitdir: ${this.gitDir}\n`);
    await this.runCheckOut(commit, 'git clean -ffdq');
  }

  /** Copies the supervisor's index to the job repository, so that jobs see what it staged or merged. */
  shareIndex(): void {
    this.jobRepository.adoptIndex(this.gitDir);
  }

  hasJobIndexChanged(): boolean {
    const [ours, theirs] = [join(this.gitDir, 'index'), join(this.jobGitDir, 'index')];
    return existsSync(ours) && existsSync(theirs) && !readFileSync(ours).equals(readFileSync(theirs));
  }

  async listTracked(): Promise<string[]> {
    return fields(await this.jobGit.run(['ls-files', '-z', '--recurse-submodules']));
  }

  async listUntracked(): Promise<string[]> {
    const own = fields(await this.git.script('list untracked files', LIST_UNTRACKED, []));
    return this.hasSubmodules()
      ? [...own, ...(await untrackedInSubmodules(this.repository.git.in(this.path)))]
      : own;
  }

  /** The tracked files and submodules that differ from the commit. */
  async listEdited(): Promise<string[]> {
    const script = `git update-index -q --ignore-submodules --refresh
git diff-files -z --name-only --ignore-submodules=untracked`;
    return fields(await this.git.script('look for edits', script, []));
  }

  /** Puts these tracked files back as the commit has them. */
  async restore(paths: string[]): Promise<void> {
    await this.unlockFolders(await this.git.run(['rev-parse', 'HEAD']));
    const input = paths.map((path) => `${path}\0`).join('');
    await this.git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], { input });
  }

  hasSubmodules(): boolean {
    return existsSync(join(this.path, '.gitmodules'));
  }

  async submodulesWithLocalWork(changed: string[]): Promise<string[]> {
    return this.hasSubmodules() ? submodulesWithLocalWork(this.jobGit, changed) : [];
  }

  /** Call only when no process is running in the worktree. */
  unlockFolders(commit: string): Promise<void> {
    return unlockCheckout(this.repository, this.path, commit);
  }

  private async runCheckOut(commit: string, then: string): Promise<string> {
    this.clearStaleGitFiles();
    // Git gives a new worktree the sparse patterns of the user's checkout.
    const patterns = join(this.gitDir, 'info/sparse-checkout');
    if (existsSync(patterns))
      for (const file of [join(this.gitDir, 'index'), patterns]) rmSync(file, { force: true });

    const attributes = (): number | undefined =>
      statSync(join(this.path, '.gitattributes'), { throwIfNoEntry: false })?.ctimeMs;
    const [before, isNew] = [attributes(), !existsSync(join(this.gitDir, 'index'))];
    if (!isNew) await this.unlockFolders(commit);
    const output = await this.git.script(`check out ${commit}`, `${CHECK_OUT}\n${then}`, [commit]);
    if (isNew || attributes() === before) return output;
    // Attributes decide line ends and filters, but git applies new ones only to the files that it writes.
    rmSync(join(this.gitDir, 'index'));
    return this.runCheckOut(commit, then);
  }

  /** Call only when no process is running in the worktree. */
  clearStaleGitFiles(): void {
    for (const name of STALE_GIT_FILES) rmSync(join(this.gitDir, name), { recursive: true, force: true });
  }
}
