import { readLog, trailerFormat } from './parsed-reads.js';
import { GREEN_REF, ITEM_TRAILER, PLAN_CHANGE_TRAILER, RESET_TRAILER, TAG_PREFIX } from './refs.js';
import type { Repository } from './repository.js';

const KEPT_TAGS = 100;

const TAGS = `refs/tags/${TAG_PREFIX}`;
/** Git resolves these by the same short names, but `git describe --tags` does not see them. */
const PLAIN_REFS = `refs/${TAG_PREFIX}`;

/** The branch `supervise/green` and its tags. */
export class GreenBranch {
  private spentRefs: string[] = [];

  private constructor(
    private readonly repository: Repository,
    private readonly prefix: string,
    /** Oldest first. */
    private tags: number[],
  ) {}

  /** Without `usesTags`, green commits are marked by plain refs. Existing marks are converted to the chosen kind. */
  static async open(repository: Repository, usesTags: boolean): Promise<GreenBranch> {
    const prefix = usesTags ? TAGS : PLAIN_REFS;
    const greenTags = await readGreenTags(repository);
    const input = greenTags
      .filter(({ ref }) => !ref.startsWith(prefix))
      .map(({ ref, number, commit }) => `update ${prefix}${number} ${commit}\ndelete ${ref}\n`)
      .join('');
    if (input !== '') await repository.git.run(['update-ref', '--no-deref', '--stdin'], { input });
    return new GreenBranch(
      repository,
      prefix,
      greenTags.map(({ number }) => number),
    );
  }

  /** Moves the branch without a tag: the commit is not known to be green. */
  async moveTo(commit: string): Promise<void> {
    await this.repository.git.run(['update-ref', '--no-deref', '-m', 'supervise', GREEN_REF, commit]);
  }

  /** Moves and tags the branch in one transaction, and deletes the refs of the work that has landed. */
  async land(commit: string, landedRefs: string[]): Promise<string> {
    const number = (this.tags.at(-1) ?? 0) + 1;
    const tags = [...this.tags, number];
    const expired = tags.splice(0, Math.max(0, tags.length - KEPT_TAGS));
    const commands = [`update ${GREEN_REF} ${commit}`, `update ${this.prefix}${number} ${commit}`];
    const spent = [...this.spentRefs, ...expired.map((old) => this.prefix + old), ...landedRefs];
    const args = ['update-ref', '--no-deref', '-m', 'supervise: land', '--stdin'];
    const input = (deleted: string[]): string =>
      `${[...commands, ...deleted.map((ref) => `delete ${ref}`)].join('\n')}\n`;
    // Only a deletion needs the lock on packed-refs, which the user's git may hold. It can wait for the next landing.
    const { exitCode } = await this.repository.git.tryRun(args, { input: input(spent) });
    if (exitCode !== 0) await this.repository.git.run(args, { input: input([]) });
    this.spentRefs = exitCode === 0 ? [] : spent;
    this.tags = tags;
    return `${TAG_PREFIX}${number}`;
  }
}

/** The numbers of the green tags, oldest first. */
export async function readTags(repository: Repository): Promise<number[]> {
  return (await readGreenTags(repository)).map(({ number }) => number);
}

async function readGreenTags({
  git,
}: Repository): Promise<{ ref: string; number: number; commit: string }[]> {
  const listing = await git.run([
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    `${TAGS}*`,
    `${PLAIN_REFS}*`,
  ]);
  return [...listing.matchAll(/^(\w+) (\S+-(\d+))$/gm)]
    .map(([, commit = '', ref = '', number]) => ({ ref, commit, number: Number(number) }))
    .sort((a, b) => a.number - b.number);
}

export interface LineCommit {
  commit: string;
  item?: string;
  /** The merge queue's entry, for a commit that only adds to the plan or the signs. */
  planChange?: string;
  /** For a reset: its own item, and the commits that it reverted. */
  reset?: { item: string; commits: string[] };
}

/** The commits after `from` up to `to`, oldest first, with what our trailers say of them. */
export async function readLine({ git }: Repository, from: string, to: string): Promise<LineCommit[]> {
  const format = {
    commit: '%H',
    item: trailerFormat(ITEM_TRAILER),
    planChange: trailerFormat(PLAN_CHANGE_TRAILER),
    reset: trailerFormat(RESET_TRAILER),
    body: '%b',
  };
  const log = await readLog(git, format, ['--first-parent', `${from}..${to}`]);
  return log
    .map(({ commit, item, planChange, reset, body }) => ({
      commit,
      item: item || undefined,
      planChange: planChange || undefined,
      reset: reset
        ? { item: reset, commits: body.match(/(?<=^This reverts commit )\w+/gm) ?? [] }
        : undefined,
    }))
    .reverse();
}

/** The landings among these commits that no reset among them reverted. */
export function unrevertedLandings(commits: LineCommit[]): { item: string; commit: string }[] {
  const reverted = new Set(commits.flatMap(({ reset }) => reset?.commits ?? []));
  return commits.flatMap(({ item, commit }) => (item && !reverted.has(commit) ? { item, commit } : []));
}
