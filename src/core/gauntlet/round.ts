import { err, ok, type Result } from '../../base/result.js';
import type { Failure, Unsuccessful } from '../attempts/outcome.js';
import type { State } from '../state.js';
import type { Hearing, Judgement, Side } from './events.js';
import { type CriticReply, concludeHearing, nextStage, sideOfOurs } from './hearing.js';
import type { Piece } from './spec.js';
import { type CaptureSummary, judgeCapture, lostWithoutCritics, verdictOf } from './verdict.js';

/** What is fixed when a trial starts to judge a round. */
export interface RoundSetup {
  piece: Piece;
  round: number;
  /** Its parity decides which folder holds ours in round 0. */
  sideOffset: number;
  jurySize(stage: Hearing['stage']): number;
}

/** The results of the steps that the trial has taken so far. */
export interface RoundEvidence {
  measured?: { shortfall?: Failure };
  captured?: Result<CaptureSummary, Failure>;
  replies: Record<Hearing['stage'], CriticReply[]>;
}

/** `juror` is an index into the stage's jury, and `ours` is the folder that is to hold our capture. */
export type AskCritic = { kind: 'ask'; stage: Hearing['stage']; juror: number; ours: Side };

export type RoundStep =
  | { kind: 'measure'; run: string }
  | { kind: 'capture' }
  | AskCritic
  | { kind: 'end'; judgement: Result<Judgement, Unsuccessful> };

export function newRoundEvidence(): RoundEvidence {
  return { replies: { first: [], swapped: [], confirming: [] } };
}

/** A round is judged by the cheapest check first: the numeric gates, the capture, then the critics. */
export function nextRoundStep(state: State, setup: RoundSetup, evidence: RoundEvidence): RoundStep {
  const { piece } = setup;
  const { measured, captured, replies } = evidence;
  if (piece.measure && !measured) return { kind: 'measure', run: piece.measure };
  if (measured?.shortfall) return end(ok(lostWithoutCritics(measured.shortfall)));
  if (!captured) return { kind: 'capture' };
  if (!captured.ok) return end(ok(lostWithoutCritics(captured.error)));
  const loss = judgeCapture(state, piece.id, captured.value);
  if (loss) return end(ok(loss));

  const hearings: Hearing[] = [];
  for (let stage = nextStage(hearings); stage; stage = nextStage(hearings)) {
    const jurors = setup.jurySize(stage);
    if (jurors === 0) return end(err({ kind: 'failed', reason: 'there is no critic' }));
    const ours = sideOfOurs(setup.sideOffset, setup.round, stage);
    const hearing = concludeHearing({ stage, ours }, replies[stage], jurors);
    if (!hearing) return { kind: 'ask', stage, juror: replies[stage].length, ours };
    if (!hearing.ok) return end(hearing);
    hearings.push(hearing.value);
  }
  return end(ok({ ...verdictOf(hearings), hash: captured.value.hash, hearings }));
}

function end(judgement: Result<Judgement, Unsuccessful>): RoundStep {
  return { kind: 'end', judgement };
}
