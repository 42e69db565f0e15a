import type { GateEntry } from '../config/schema.js';
import type { ProposedGate } from '../config/starter.js';
import { forbiddenIn, type Traced, traceScript } from './commands/trace.js';
import type { LeftOut } from './job.js';
import { lineOf } from './script/line.js';
import { withoutVariables } from './script/variables.js';
import type { Taken } from './select.js';
import type { Surroundings } from './surroundings.js';

/** Each check once. Jobs repeat the same build since each starts from nothing, but gates share a worktree. */
export function distinctChecks(checks: Taken[], home: string): Taken[] {
  const keys = checks.map(({ kind, pieces }) => {
    const bare = pieces.map((piece) =>
      kind === 'test' ? piece : withoutVariables(piece, Object.keys(piece.env)),
    );
    return lineOf(bare, home).replace(/\b(npm|pnpm|yarn) run /g, '$1 ');
  });
  return checks.filter((_, at) => keys.indexOf(keys[at] ?? '') === at);
}

export function gateOf({ kind, pieces, origin }: Taken, home: string): ProposedGate {
  return {
    run: lineOf(pieces, home),
    slot: kind === 'test' ? 'test' : 'build',
    origin,
    isBuild: kind === 'build',
  };
}

/** The detected gates that add something to CI's checks, held to the same rules as CI's commands. */
export async function vetDetected(
  detected: GateEntry[],
  checks: Taken[],
  { home, files }: Surroundings,
): Promise<{ gates: ProposedGate[]; leftOut: LeftOut[] }> {
  const known = new Set(
    checks.filter(({ pieces }) => pieces.at(-1)?.folder === home).map(({ traced }) => signatureOf(traced)),
  );
  const gates: ProposedGate[] = [];
  const leftOut: LeftOut[] = [];
  for (const gate of detected) {
    const traced = await traceScript(gate.run, home, files);
    const forbidden = forbiddenIn(traced);
    // The project's only tests are better than none, even if they start a container.
    if (forbidden?.effect === 'publish' || forbidden?.effect === 'machine')
      leftOut.push({
        origin: 'detected',
        what: gate.run,
        reason: `${forbidden.reason}, through ${forbidden.command}`,
      });
    else if (!known.has(signatureOf(traced))) gates.push(gate);
  }
  return { gates, leftOut };
}

/** The programs that a command ends in, by which `npm run lint` and `eslint .` are the same check. */
function signatureOf(traced: Traced[]): string {
  return traced
    .flatMap(({ effect, words }) => (effect === 'nothing' ? [] : words.slice(0, 3).join(' ')))
    .join(', ');
}
