// A job finds a repository of its own in its worktree's `.git`, much like a clone. It reads the person's objects as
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
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { type ConfigEntry, formatConfig, readConfig } from './config.js';
import type { Repository } from './repository.js';

/** Git hands such a URL to `git-remote-supervise`, which is on every job's PATH and explains the refusal. */
export const NO_PUSH_URL = 'supervise::no-push';

/** These describe the person's checkout or git folder, or would let a push through. */
const NOT_INHERITED =
  /^(include\.|includeif\.|index\.sparse$|core\.(worktree|bare|sparsecheckout(cone)?|fsmonitor)$|extensions\.(worktreeconfig|refstorage|relativeworktrees)$)|\.(pushurl|pushinsteadof)$/;

const INHERITED_FILES = ['info/exclude', 'info/attributes', 'shallow'];

/** Where installers such as husky and lefthook write. */
const SETTINGS = ['config', 'hooks', 'info'];

/** These are written at every checkout, or are not ours to judge. */
const UNCOMPARED = ['HEAD', 'index', 'packed-refs', 'modules'];

export class JobRepository {
  /** Of its files as we last made them. While that holds, they need not be made again. */
  private stamp: string | undefined;

  constructor(
    private readonly repository: Repository,
    readonly gitDir: string,
  ) {}

  /** False for a worktree that a person works in, or whose `.git` an agent has deleted. */
  exists(): boolean {
    return existsSync(join(this.gitDir, 'HEAD'));
  }

  /** Makes it as new, at `commit`, but for its index. Only the repositories of its submodules stay. */
  async reset(commit: string): Promise<void> {
    const { gitDir, repository } = this;
    const [config, refs] = await Promise.all([readConfig(repository.git), refsFor(repository, commit)]);
    if (!this.exists() || this.stamp !== stampOf(gitDir, UNCOMPARED)) {
      const doomed = this.exists() ? readdirSync(gitDir).filter((name) => name !== 'modules') : [''];
      for (const name of doomed) rmSync(join(gitDir, name), { recursive: true, force: true });
      this.create(config, refs);
      this.stamp = stampOf(gitDir, UNCOMPARED);
    }
    overwrite(join(gitDir, 'packed-refs'), refs.packed);
    overwrite(join(gitDir, 'HEAD'), `${commit}\n`);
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
    return ['refs/stash', 'refs/heads', 'logs'].some((name) => existsSync(join(this.gitDir, name)));
  }

  private create(config: ConfigEntry[], { symbolic }: Refs): void {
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

interface Refs {
  /** The text of a `packed-refs` file. */
  packed: string;
  symbolic: [name: string, target: string][];
}

const lastRefs = new WeakMap<Repository, { commit: string; refs: Promise<Refs> }>();

/** The refs that a clone would have. Workers that start from one commit share one listing. */
function refsFor(repository: Repository, commit: string): Promise<Refs> {
  const last = lastRefs.get(repository);
  const refs = last?.commit === commit ? last.refs : readRefs(repository);
  lastRefs.set(repository, { commit, refs });
  return refs;
}

async function readRefs({ git }: Repository): Promise<Refs> {
  const format = '--format=%(objectname) %(refname) %(symref)';
  const listing = await git.run(['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']);
  const refs: Refs = { packed: '', symbolic: [] };
  for (const [, id, name = '', target] of listing.matchAll(/^(\w+) (\S+) (\S*)$/gm)) {
    if (!target) refs.packed += `${id} ${name}\n`;
    else if (name.startsWith('refs/remotes/')) refs.symbolic.push([name, target]);
  }
  return refs;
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

/** Filters such as git-crypt keep their keys in a folder of their own name, and look in the worktree's git folder. */
export function copyFilterState({ gitDir, commonDir }: Repository, config: ConfigEntry[], to: string): void {
  const filters = config.flatMap(({ key }) => /^filter\.([\w-]+)\.smudge$/.exec(key)?.[1] ?? []);
  // git-crypt adds a key's name to its filter's. LFS and git-annex keep large stores, and find the shared one.
  const names = new Set(filters.map((name) => name.replace(/^git-crypt-.*/, 'git-crypt')));
  for (const name of names) {
    const source = [gitDir, commonDir].map((folder) => join(folder, name)).find(existsSync);
    if (source && name !== 'lfs' && name !== 'annex') cpSync(source, join(to, name), { recursive: true });
  }
}

function jobConfig(config: ConfigEntry[], gitDir: string): [string, string][] {
  const inherited = config.filter(
    (entry, index) => isOfThisRepository(entry, config.slice(0, index)) && !NOT_INHERITED.test(entry.key),
  );
  const remotes = new Set(config.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []));
  const hooksPath = config.findLast(({ scope, key }) => scope !== 'command' && key === 'core.hookspath');
  return [
    ...inherited.map(({ key, value }): [string, string] => [key, value]),
    ...Object.entries({
      'core.bare': 'false',
      'core.fsmonitor': 'false',
      // Watching what a set-up reads changes the ctime of every file, and git would read them all again.
      'core.trustctime': 'false',
      'core.logAllRefUpdates': 'true',
      'gc.auto': '0',
      'maintenance.auto': 'false',
      // A relative path stays inside the worktree. Any other is where the person's own hooks are.
      ...(/^(\/|~|\.\.)/.test(hooksPath?.value ?? '') && { 'core.hooksPath': join(gitDir, 'hooks') }),
      [`url.${NO_PUSH_URL}.pushInsteadOf`]: '',
      ...Object.fromEntries([...remotes].map((name) => [`remote.${name}.pushurl`, NO_PUSH_URL])),
    }),
  ];
}

/** A job's git reads the global files itself, but an `includeIf` there may match only the person's folder. */
function isOfThisRepository({ scope, origin }: ConfigEntry, earlier: ConfigEntry[]): boolean {
  if (scope === 'local' || scope === 'worktree') return true;
  const condition = earlier.findLast((entry) => entry.scope === scope && entry.key.startsWith('includeif.'));
  return condition !== undefined && condition.origin !== origin;
}

function copySettings(from: string, to: string): void {
  for (const name of SETTINGS)
    if (existsSync(join(from, name)))
      cpSync(join(from, name), join(to, name), { recursive: true, verbatimSymlinks: true });
}

/** In place. On ext4, making a file anew or emptying it first takes several times as long. */
function overwrite(path: string, content: string | Buffer): void {
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, Buffer.byteLength(content));
  } finally {
    closeSync(descriptor);
  }
}
