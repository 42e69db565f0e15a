import { z } from 'zod';
import { oneLine } from '../../base/text.js';
import { BadAnswer, parseAnswer } from '../agents/bad-answer.js';
import type { Failure } from '../attempts/outcome.js';
import type { State } from '../state.js';
import type { CriticChoice, Hearing, Judgement, Side, Vote } from './events.js';
import { STAGES } from './hearing.js';
import type { Bound } from './spec.js';
import { pieceRecord } from './state.js';

const MAX_GAP_CHARACTERS = 1000;
const MAX_SCENARIO_CHARACTERS = 400;
export const MAX_SCENARIOS_PER_VOTE = 3;

export const criticAnswerSchema = z.object({
  answers: z.array(z.enum(['A', 'B', 'silent'])),
  gap: z.string(),
  scenarios: z.array(z.string()).nullish(),
});

/** A tie goes to the bar. Throws a BadAnswer. */
export function voteOf(answer: unknown, questions: number, ours: Side): Vote {
  const { answers, gap, scenarios } = parseAnswer(criticAnswerSchema, answer);
  if (answers.length !== questions)
    throw new BadAnswer(`Give one answer for each question: ${questions}, not ${answers.length}.`);
  const given = answers.filter((side) => side !== 'silent');
  const isComparable = given.length * 5 >= questions * 3;
  const isAhead = given.filter((side) => side === ours).length * 2 > given.length;
  return {
    choice: isComparable ? (isAhead ? 'ours' : 'bar') : 'none',
    gap: oneLine(gap, MAX_GAP_CHARACTERS),
    scenarios: (scenarios ?? [])
      .map((scenario) => oneLine(scenario, MAX_SCENARIO_CHARACTERS))
      .filter(Boolean)
      .slice(0, MAX_SCENARIOS_PER_VOTE),
  };
}

/** The judgement of a round that is lost before any critic is asked. */
export function lostWithoutCritics(failure: Failure, hash?: string): Judgement {
  return { ...failure, verdict: 'lost', hash, hearings: [] };
}

export interface CaptureSummary {
  hash: string;
  isCopyOfBar: boolean;
}

/** Loses the round for a capture that copies the bar or has lost before. Undefined if the critics must decide. */
export function judgeCapture(
  state: State,
  piece: string,
  { hash, isCopyOfBar }: CaptureSummary,
): Judgement | undefined {
  return isCopyOfBar
    ? lostWithoutCritics({ reason: 'its capture is a copy of the bar' }, hash)
    : judgeRepeatedCapture(state, piece, hash);
}

/** A capture that has lost before loses again: critics are noisy, and would in the end choose it by chance. */
function judgeRepeatedCapture(state: State, piece: string, hash: string): Judgement | undefined {
  const earlier = pieceRecord(state.gauntlet, piece).rounds.find(
    (round) => round.hash === hash && round.verdict !== 'won',
  );
  return (
    earlier && lostWithoutCritics({ reason: `its capture is the same as in round ${earlier.number}` }, hash)
  );
}

const REASON_FOR_LOSS: Record<Hearing['stage'], string> = {
  first: 'the critic did not choose ours',
  swapped: 'ours was chosen in one order, but not in the other',
  confirming: 'the confirming critic did not choose ours',
};

export function verdictOf(hearings: Hearing[]): Pick<Judgement, 'verdict' | 'reason'> {
  const choiceIn = (stage: string): CriticChoice | undefined =>
    hearings.find((hearing) => hearing.stage === stage)?.choice;
  const lostAt = STAGES.find((stage) => choiceIn(stage) !== 'ours');
  if (!lostAt) return { verdict: 'won', reason: 'ours was chosen in both orders, and confirmed' };
  return choiceIn(lostAt) === 'none'
    ? { verdict: 'no-verdict', reason: 'the two sides did not both answer three questions in five' }
    : { verdict: 'lost', reason: REASON_FOR_LOSS[lostAt] };
}

/** One line for each numeric gate that fails. A metric that is missing, or is no number, fails. */
export function metricFaults(bounds: Record<string, Bound>, measured: Record<string, unknown>): string[] {
  return Object.entries(bounds).flatMap(([name, { min, max }]) => {
    if (!Object.hasOwn(measured, name)) return `the metric ${name} is missing`;
    const value = measured[name];
    if (typeof value !== 'number' || !Number.isFinite(value)) return `the metric ${name} is not a number`;
    if (min !== undefined && value < min) return `${name} is ${value}, below the minimum of ${min}`;
    return max !== undefined && value > max ? `${name} is ${value}, above the maximum of ${max}` : [];
  });
}
