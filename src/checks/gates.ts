import { listOf } from '../base/text.js';
import type { GateResult } from '../core/gates/events.js';
import { type Check, type JobSandbox, runCheck } from './check.js';

export interface GateOptions {
  /** The names of the gates that may fail. */
  excused: readonly string[];
  /** Puts back the tracked files that this gate changed, and returns them. */
  undoEdits(gate: string): Promise<string[]>;
}

/** Runs the gates in order, each on the commit's own files, and stops at the first failure that is not `excused`. */
export async function runGates(
  sandbox: JobSandbox,
  gates: readonly (Check & { name: string })[],
  options: GateOptions,
): Promise<GateResult> {
  const excused: string[] = [];
  const edits: string[] = [];
  for (const gate of gates) {
    const result = await runCheck(sandbox, gate);
    if (result.verdict === 'cancelled') return { verdict: 'cancelled' };
    if (result.verdict === 'failed' && !options.excused.includes(gate.name)) {
      const evidence = [...edits, result.failure.evidence].join('\n');
      return { verdict: 'red', failure: { ...result.failure, evidence, name: gate.name, inSetup: false } };
    }
    if (result.verdict === 'failed') excused.push(gate.name);

    const files = gate === gates.at(-1) ? [] : await options.undoEdits(gate.name);
    if (files.length > 0) {
      edits.push(
        `${describeEdits(gate.name, files)}. Run \`${gate.run}\` yourself, and keep what it writes.`,
      );
      sandbox.log(`${edits.at(-1)}\n`);
    }
  }
  return excused.length > 0 ? { verdict: 'green', excused } : { verdict: 'green' };
}

export function describeEdits(gate: string, files: string[]): string {
  return `gate ${gate} changed ${listOf(files)}. That was undone, because the next gate must judge the commit as it is`;
}
