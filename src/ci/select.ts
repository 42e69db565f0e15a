import { type Command, commandsOfJob } from './command.js';
import { CHECKS, type Check } from './commands/effect.js';
import type { Traced } from './commands/trace.js';
import { type Job, type LeftOut, originOf } from './job.js';
import { changesConditions, type Earlier, refusalOf } from './refusal.js';
import type { Piece } from './script/piece.js';
import type { Surroundings } from './surroundings.js';

/** A command that is taken, with those that only serve it. */
export interface Taken {
  kind: Check | 'install';
  pieces: Piece[];
  traced: Traced[];
  origin: string;
}

export interface Selection {
  job: Job;
  taken: Taken[];
  leftOut: LeftOut[];
  /** The variables that its commands got, those that locate a service included. */
  env: Record<string, string>;
  /** A command that is left out although the job's tests may rely on it, such as one that starts a server. */
  lacks?: string;
}

/** The installs and the checks of one job, in order, and why each other command is left out. */
export async function selectFrom(job: Job, surroundings: Surroundings): Promise<Selection> {
  const origin = originOf(job);
  const commands: Earlier[] = [];
  for (const command of await commandsOfJob(job, surroundings))
    commands.push({ ...command, refusal: refusalOf(command, commands, surroundings) });
  const taken = group(commands, origin);
  const kept = commands.filter(({ refusal }) => !refusal);
  const firstTest = commands.findIndex(({ effect, refusal }) => effect === 'test' && !refusal);
  return {
    job,
    taken,
    leftOut: commands.flatMap(({ written, refusal }) =>
      refusal ? { origin, what: written.text, reason: refusal } : [],
    ),
    env: Object.assign({}, ...kept.map(({ written }) => written.env)),
    lacks: commands.slice(0, Math.max(0, firstTest)).find(changesConditions)?.written.text,
  };
}

export function isTest({ kind }: Taken): boolean {
  return kind === 'test';
}

/** Joins the commands that serve a check to it, and refuses those that serve none. */
function group(commands: Earlier[], origin: string): Taken[] {
  const taken: Taken[] = [];
  let waiting: Earlier[] = [];
  let last: Taken | undefined;
  const refuseRewrites = (): void => {
    for (const each of waiting.filter(isRewrite))
      each.refusal = 'it seems to rewrite files, and nothing checks them';
  };
  for (const command of commands) {
    const { effect, traced, refusal } = command;
    if (refusal) {
      if (effect !== 'prepare') last = undefined;
      continue;
    }
    waiting.push(command);
    if (effect === 'prepare' || effect === 'rewrite') continue;
    if (effect !== 'assert') refuseRewrites();
    const pieces = waiting.filter((each) => !each.refusal).map(({ piece }) => piece);
    // A gate's edits are undone before the next one, so a comparison belongs in the gate that makes them.
    if (effect !== 'assert' || waiting.some(isRewrite)) {
      last = {
        kind: CHECKS.find((check) => check === effect) ?? (effect === 'assert' ? 'lint' : 'install'),
        pieces,
        traced,
        origin,
      };
      taken.push(last);
    } else if (last && last.kind !== 'install') last.pieces.push(...pieces);
    else command.refusal = 'it checks the result of no gate';
    waiting = [];
  }
  refuseRewrites();
  return taken;
}

function isRewrite({ effect }: Command): boolean {
  return effect === 'rewrite';
}
