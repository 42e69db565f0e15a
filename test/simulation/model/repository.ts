import type { Point } from '../../../src/core/green-line/events.js';

/** `test` fails on bad work and on clashes. The others fail only on a change that `breaks` them. */
export const GATES = ['lint', 'test', 'types'] as const;
export const FLAWS = ['lint', 'types', 'until'] as const;

export const OLD_TESTS = ['old-1', 'old-2'];

export interface Change {
  id: number;
  /** Two changes to one file conflict, unless one was made on top of the other. */
  file?: string;
  isBad?: boolean;
  /** Two changes with the same clash pass alone and fail together. */
  clash?: string;
  /** It passes the gates, and fails the regression check. */
  regresses?: boolean;
  /** It fails this gate, or the mission's `until` command. */
  breaks?: (typeof FLAWS)[number];
  /** The piece of a gauntlet that it makes better. */
  improves?: string;
  /** It fails one of `OLD_TESTS`. That counts against the gates only where the test is no known failure. */
  breaksOld?: string;
  fixes?: Tree;
  undoes?: Tree;
}

export type Tree = ReadonlySet<Change>;

interface Commit {
  parents: string[];
  tree: Tree;
  /** The trailers. */
  item?: string;
  planChange?: string;
  /** The landings that a reset takes back. */
  reverts?: string[];
}

/** Git, as parent links and sets of changes. The plan is in no tree, as it is in no key. */
export class Repository {
  private readonly commits = new Map<string, Commit>();
  private changes = 0;
  readonly root = this.commit({ parents: [], tree: new Set() });
  target = this.root;
  green = this.root;
  remote = this.root;
  /** Where the remote was seen, or put. */
  readonly remoteReflog = new Set<string>();
  isDirty = false;

  commit(commit: Commit): string {
    const id = `c${this.commits.size}`;
    this.commits.set(id, commit);
    return id;
  }

  change(parent: string, change: Omit<Change, 'id'>): string {
    const tree = new Set([...this.tree(parent), { ...change, id: ++this.changes }]);
    return this.commit({ parents: [parent], tree });
  }

  read(id: string): Commit {
    return this.commits.get(id) as Commit;
  }

  tree(id: string): Tree {
    return this.read(id).tree;
  }

  point(commit: string): Point {
    return { commit, key: keyOf(this.tree(commit)) };
  }

  /** The commit and its ancestors. */
  history(id: string): Set<string> {
    const found = new Set([id]);
    for (const commit of found) for (const parent of this.read(commit).parents) found.add(parent);
    return found;
  }

  /** What `to` holds and `from` does not, parents first. */
  between(from: string, to: string): string[] {
    const [old, held] = [this.history(from), this.history(to)];
    return [...this.commits.keys()].filter((commit) => held.has(commit) && !old.has(commit));
  }

  contains(commit: string, ancestor: string): boolean {
    return this.history(commit).has(ancestor);
  }

  /** The items that have landed in the commit's history and were not reverted, once for each landing. */
  itemsIn(commit: string): string[] {
    const history = [...this.history(commit)];
    const reverted = history.flatMap((id) => this.read(id).reverts ?? []);
    const standing = history.filter((id) => !reverted.includes(id)).map((id) => this.read(id));
    return standing.flatMap(({ item, reverts }) => (item && !reverts ? item : []));
  }

  /** A commit on `onto` that undoes what `commit` brought. */
  revert(onto: string, commit: string): string {
    const before = this.tree(this.read(commit).parents[0]);
    return this.change(onto, {
      undoes: new Set([...this.tree(commit)].filter((change) => !before.has(change))),
    });
  }

  merge(ours: string, theirs: string): { tree: Tree; conflicts: string[] } {
    const [left, right] = [this.tree(ours), this.tree(theirs)];
    const filesOnlyIn = (tree: Tree, other: Tree) =>
      [...tree].flatMap((change) => (other.has(change) ? [] : (change.file ?? [])));
    const theirFiles = filesOnlyIn(right, left);
    const conflicts = filesOnlyIn(left, right).filter((file) => theirFiles.includes(file));
    return { tree: new Set([...left, ...right]), conflicts };
  }
}

/** What a gate that is not flaky says of the tree. */
export function failsGates(tree: Tree): boolean {
  return failingGates(tree).length > 0;
}

export function failingGates(tree: Tree): string[] {
  const flaws = flawsIn(tree);
  return GATES.filter((gate) =>
    gate === 'test' ? failsTests(tree) : flaws.some(({ breaks }) => breaks === gate),
  );
}

export function failsUntil(tree: Tree): boolean {
  return flawsIn(tree).some(({ breaks }) => breaks === 'until');
}

/** The changes that still stand between a goal or a loop and its end. */
export function flawsIn(tree: Tree): Change[] {
  return liveChanges(tree).filter(({ breaks, isBad }) => breaks || isBad);
}

export function improvementsTo(piece: string, tree: Tree): Change[] {
  return standingChanges(tree).filter(({ improves }) => improves === piece);
}

/** The names of the tests that fail, old ones included. */
export function failingTests(tree: Tree): string[] {
  const live = liveChanges(tree);
  const clashes = live.flatMap(({ clash }) => clash ?? []);
  const bad = live.filter(({ isBad }) => isBad).map(({ id }) => String(id));
  return [
    ...new Set([
      ...bad,
      ...clashes.filter((clash, at) => clashes.indexOf(clash) < at),
      ...failingOldTests(tree),
    ]),
  ];
}

export function failingOldTests(tree: Tree): string[] {
  return [...new Set(liveChanges(tree).flatMap(({ breaksOld }) => breaksOld ?? []))];
}

function failsTests(tree: Tree): boolean {
  return failingTests(tree).length > failingOldTests(tree).length;
}

export function failsRegressionCheck(tree: Tree): boolean {
  return liveChanges(tree).some(({ regresses }) => regresses);
}

function standingChanges(tree: Tree): Change[] {
  const undone = new Set([...tree].flatMap(({ undoes = [] }) => [...undoes]));
  return [...tree].filter((change) => !undone.has(change));
}

function liveChanges(tree: Tree): Change[] {
  const standing = standingChanges(tree);
  const fixed = new Set(standing.flatMap(({ fixes = [] }) => [...fixes]));
  return standing.filter((change) => !fixed.has(change));
}

export function keyOf(tree: Tree): string {
  const ids = [...tree].map(({ id }) => id).sort((a, b) => a - b);
  return `tree ${ids.join()}`;
}
