import { CHECKS, type Effect } from './commands/effect.js';
import { effectOfName, isForSettingUp } from './commands/names.js';
import { forbiddenIn, type Traced, traceScript } from './commands/trace.js';
import type { Job, Step } from './job.js';
import { adapted } from './script/adapt.js';
import type { Piece } from './script/piece.js';
import { type JobState, splitStep } from './script/split.js';
import { withValues } from './script/variables.js';
import { locates } from './services.js';
import type { Surroundings } from './surroundings.js';

/** One command of a job, and what it does. */
export interface Command {
  step: Step;
  /** As CI has it. */
  written: Piece;
  /** As it would run in a worktree. */
  piece: Piece;
  traced: Traced[];
  effect: Effect;
}

/** These can decide a job's outcome, although they run no tool of the project's. */
const MATTERS = /^(!|grep|source|\.) /;

/** The commands of a job that do more than print. */
export async function commandsOfJob(job: Job, surroundings: Surroundings): Promise<Command[]> {
  const state: JobState = { env: {} };
  const commands: Command[] = [];
  for (const step of job.steps) {
    for (const written of splitStep(step, state)) {
      const env = Object.entries(written.env).filter(
        ([name, value]) =>
          written.reads.includes(name) || !job.services.some((service) => locates(service, name, value)),
      );
      const piece = adapted({ ...written, env: Object.fromEntries(env) }, surroundings);
      const isOpaque = piece.isUnreadable || (step.isAction && step.refusal);
      const traced = isOpaque
        ? []
        : await traceScript(withValues(piece.text, piece.env), piece.folder, surroundings.files);
      const effect = isOpaque ? 'unknown' : effectOf(piece, traced, step.label);
      if (effect !== 'nothing') commands.push({ step, written, piece, traced, effect });
    }
  }
  return commands;
}

/** What a command comes to as a whole. Its step's name may say what a script of the project's own is for. */
function effectOf(piece: Piece, traced: Traced[], label = ''): Effect {
  const has = (effect: Effect): boolean => traced.some((each) => each.effect === effect);
  const forbidden = forbiddenIn(traced)?.effect ?? (piece.writes === 'outside' && 'machine');
  if (forbidden) return forbidden;
  if (has('unknown')) {
    const isVouched =
      !isForSettingUp(piece.text) && traced.every(({ effect, isOwn }) => effect !== 'unknown' || isOwn);
    return (isVouched && CHECKS.find((check) => check === effectOfName(label))) || 'unknown';
  }
  if (has('rewrite') && has('assert')) return 'lint';
  const found = (['upgrade', ...CHECKS, 'pip', 'install', 'rewrite', 'assert', 'prepare'] as const).find(has);
  if (found === 'pip') return 'install';
  // A condition that only prints asserts nothing.
  if (found === 'assert' && traced.every(({ effect, isIgnored }) => effect === 'nothing' || isIgnored))
    return 'nothing';
  return found ?? (piece.writes ? 'prepare' : MATTERS.test(piece.text) ? 'unknown' : 'nothing');
}
