import { err, ok, type Result } from '../../base/result.js';
import { failedBeforeWork } from '../agents/blame.js';
import { tally } from '../agents/jury.js';
import { isRefunded, type Unsuccessful } from '../attempts/outcome.js';
import type { CriticChoice, Hearing, Side, Vote } from './events.js';

export const STAGES: Hearing['stage'][] = ['first', 'swapped', 'confirming'];

/** A critic's vote, or why it gave none. */
export type CriticReply = Result<Vote, Unsuccessful>;

/** Ours must win each hearing in turn. Undefined once it has lost one, or won all. */
export function nextStage(hearings: readonly Hearing[]): Hearing['stage'] | undefined {
  return hearings.every(({ choice }) => choice === 'ours') ? STAGES[hearings.length] : undefined;
}

/** The folder that holds ours. It alternates by round, and `offset` decides where round 0 starts. */
export function sideOfOurs(offset: number, round: number, stage: Hearing['stage']): Side {
  return (offset + round + Number(stage === 'swapped')) % 2 === 0 ? 'A' : 'B';
}

/** The result of a hearing, from the replies so far. Undefined while the next juror must still be asked. */
export function concludeHearing(
  { stage, ours }: Pick<Hearing, 'stage' | 'ours'>,
  replies: readonly CriticReply[],
  jurors: number,
): Result<Hearing, Unsuccessful> | undefined {
  const votes = replies.flatMap((reply) => (reply.ok ? reply.value : []));
  const failure = replies.findLast((reply) => !reply.ok)?.error;
  if (failure && (isRefunded(failure) || failedBeforeWork(failure))) return err(failure);
  const choice = juryChoice(votes, replies.length, jurors);
  // If failed critics are all that kept ours from winning, the round is not lost: the builder could not have helped it.
  if (choice === 'none' && failure) return err(failure);
  return choice && ok({ stage, ours, choice, votes });
}

/** Undefined while the jurors that have not been `asked` could decide it. */
export function juryChoice(votes: Vote[], asked: number, jurors: number): CriticChoice | undefined {
  const isOurs = tally({ inFavour: votes.filter(({ choice }) => choice === 'ours').length, asked, jurors });
  if (isOurs === undefined) return undefined;
  if (isOurs) return 'ours';
  return votes.some(({ choice }) => choice === 'bar') ? 'bar' : 'none';
}
