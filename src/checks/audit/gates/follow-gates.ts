import { posix } from 'node:path';
import type { FileChange } from '../diff.js';
import { type CalledFiles, calledFiles } from './called-files.js';
import type { CommitFiles } from './callees.js';
import { type GateStep, type TracedGate, traceGates } from './steps.js';

/** What the gates run before and after the diff. */
export interface GateSteps {
  before: GateStep[];
  after: GateStep[];
  /** The same, gate by gate. */
  gates: { before: TracedGate; after: TracedGate }[];
  called: CalledFiles;
}

const MAX_GUESSED_WORKSPACES = 20;

/** The gates are followed for every diff, because a file of any name may be one that they call. */
export async function followGates(
  gates: string[],
  changes: FileChange[],
  readBase: CommitFiles['read'],
  listBase?: CommitFiles['list'],
  folder?: string,
): Promise<GateSteps> {
  const changed = new Map(changes.map((change) => [change.path, change]));
  const unchanged = new Map<string, Promise<string | undefined>>();
  const workspaces = possibleWorkspaces(changes);
  const tree = (side: 'before' | 'after'): CommitFiles => ({
    workspaces,
    list: side === 'before' ? listBase : undefined,
    async read(path) {
      const change = changed.get(path);
      // A change of mode alone comes with no text.
      if (change && change.before?.blob !== change.after?.blob) return change[side]?.text;
      if (!unchanged.has(path)) unchanged.set(path, readBase(path));
      return unchanged.get(path);
    },
  });
  const [was, now] = [
    await traceGates(gates, tree('before'), folder),
    await traceGates(gates, tree('after'), folder),
  ];
  const before = was.flatMap(({ steps }) => steps);
  return {
    before,
    after: now.flatMap(({ steps }) => steps),
    gates: was.map((gate, index) => ({ before: gate, after: now[index] ?? gate })),
    called: await calledFiles(before, changes, tree('before')),
  };
}

/** The folder of each changed manifest, and the usual places of a package above the other changed files. */
function possibleWorkspaces(changes: FileChange[]): string[] {
  const known = changes
    .filter(({ path }) => path.endsWith('/package.json'))
    .map(({ path }) => posix.dirname(path));
  const guessed = changes.flatMap(({ path }) => {
    const folders = path.split('/').slice(0, -1);
    return folders.slice(0, 2).map((_, index) => folders.slice(0, index + 1).join('/'));
  });
  return [...new Set([...known, ...[...new Set(guessed)].slice(0, MAX_GUESSED_WORKSPACES)])];
}
