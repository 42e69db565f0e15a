import { posix } from 'node:path';
import type { FileChange } from '../diff.js';
import { type CommitFiles, isShell } from './callees.js';
import { isConfiguration } from './configuration.js';
import { type GateStep, stepsOf } from './steps.js';

/** What the gates run before and after the diff. */
export interface GateSteps {
  before: GateStep[];
  after: GateStep[];
}

const HOLDS_SCRIPTS = /(^|\/)(package\.json|(GNUm|[Mm])akefile)$|\.mk$/;

/** No steps, and no reading, when the diff touches no file that a gate's work could depend on. */
export async function followGates(
  gates: string[],
  changes: FileChange[],
  readBase: (path: string) => Promise<string | undefined>,
): Promise<GateSteps> {
  const matters = ({ path, before }: FileChange): boolean =>
    HOLDS_SCRIPTS.test(path) ||
    isConfiguration(path) ||
    (before !== undefined &&
      (isShell(path, before.text) ||
        /^(scripts?|tools)\//.test(path) ||
        gates.some((gate) => gate.includes(path))));
  if (!changes.some(matters)) return { before: [], after: [] };

  const changed = new Map(changes.map((change) => [change.path, change]));
  const unchanged = new Map<string, Promise<string | undefined>>();
  const tree = (side: 'before' | 'after'): CommitFiles => ({
    workspaces: changes
      .filter(({ path }) => path.endsWith('/package.json'))
      .map(({ path }) => posix.dirname(path)),
    async read(path) {
      const change = changed.get(path);
      // A change of mode alone comes with no text.
      if (change && change.before?.blob !== change.after?.blob) return change[side]?.text;
      if (!unchanged.has(path)) unchanged.set(path, readBase(path));
      return unchanged.get(path);
    },
  });
  return { before: await stepsOf(gates, tree('before')), after: await stepsOf(gates, tree('after')) };
}
