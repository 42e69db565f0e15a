import { pathMatcher } from '../../base/path-globs.js';
import type { GateSpec } from '../../checks/gates/spec.js';
import { prerequisitesOf } from '../../checks/gates/spec.js';
import { fields, type Git } from '../../git/git.js';
import { emptyTree } from '../../git/preflight.js';

/** What shows that a gate picks its tests by what has changed. */
const USES_BASE = 'SUPERVISE_BASE|NX_BASE|TURBO_SCM_BASE|nx affected|--affected';
const NOT_CODE = ['*.md', '*.lock', '*-lock.*', 'supervise.y*ml'].map((glob) => `:(exclude)${glob}`);

type Based = Pick<GateSpec, 'name' | 'base' | 'knownFailures'>;

/** Works out what has changed for each gate since it last passed. */
export class GateChanges {
  private emptyTree: Promise<string> | undefined;
  private doScriptsUseBase: Promise<boolean> | undefined;

  constructor(private readonly git: Git) {}

  /** The gates that must run: those with no `paths` or with a change under them, and all that these name in `needs`. */
  async due(gates: readonly GateSpec[], commit: string): Promise<GateSpec[]> {
    const due = new Set<GateSpec>();
    for (const gate of gates) {
      if (!(await this.hasChanged(gate, commit))) continue;
      for (const each of [...(gate.needs ? prerequisitesOf(gates, gate) : []), gate]) due.add(each);
    }
    return gates.filter((gate) => due.has(gate));
  }

  /** Gives each gate its variables. */
  async environment(commit: string): Promise<(gate: Based) => Record<string, string>> {
    this.emptyTree ??= emptyTree(this.git);
    const everything = await this.emptyTree;
    return (gate) => {
      const base = baseFor(gate);
      // Given no base, these two would compare with the main branch and run nothing. Nx finds that everything differs
      // from the empty tree, and Turborepo runs everything for a commit that does not exist.
      return {
        SUPERVISE_BASE: base ?? '',
        NX_BASE: base ?? everything,
        NX_HEAD: commit,
        TURBO_SCM_BASE: base ?? '0'.repeat(commit.length),
        TURBO_SCM_HEAD: commit,
      };
    };
  }

  /** The names of those that may have run only some of their tests. */
  async partial(gates: readonly GateSpec[], commit: string): Promise<string[]> {
    const based = gates.filter((gate) => baseFor(gate) !== undefined);
    if (based.length === 0) return [];
    this.doScriptsUseBase ??= this.git
      .tryRun(['grep', '--quiet', '-I', '--extended-regexp', USES_BASE, commit, '--', ...NOT_CODE])
      .then(({ exitCode }) => exitCode !== 1);
    const mayAll = await this.doScriptsUseBase;
    return based.filter(({ run }) => mayAll || new RegExp(USES_BASE).test(run)).map(({ name }) => name);
  }

  private async hasChanged({ paths, base }: GateSpec, commit: string): Promise<boolean> {
    if (!paths || base === undefined) return true;
    const changed = await this.git.run([
      'diff-tree',
      '-r',
      '-z',
      '--name-only',
      '--no-renames',
      base,
      commit,
    ]);
    return fields(changed).some(pathMatcher([...paths]));
  }
}

/** A known failure that was merely left out of a run would seem to have been fixed. */
function baseFor({ base, knownFailures }: Based): string | undefined {
  return knownFailures ? undefined : base;
}
