import { oneLine } from '../../base/text.js';
import type { Failure } from '../attempts/outcome.js';
import type { Event } from '../events.js';
import type { State } from '../state.js';
import { haltTrial } from './conclude.js';
import type { Trial } from './events.js';
import type { Gauntlet, Piece } from './spec.js';
import { pieceRecord } from './state.js';

/** A trial, with what the messages about its piece's bar name. */
export interface BarTrial {
  gauntlet: Gauntlet;
  piece: Piece;
  trial: Trial;
  /** Where the pinned copy of the bar is kept. */
  barFolder: string;
}

/** Stops the run for a bar that the user must correct in the gauntlet's file. */
export function rejectBar(state: State, { gauntlet, piece, trial }: BarTrial, failure: Failure): Event[] {
  const remedy = `Mend the bar of ${piece.id} in ${gauntlet.file}, then run: supervise`;
  return haltTrial(state, trial, { ...failure, remedy });
}

/** Stops the run if a new capture of the bar differs from `bar.sha256`, or from the bar that was pinned before. */
export function checkCapturedBar(state: State, barTrial: BarTrial, hash: string): Event[] | undefined {
  const { id, bar } = barTrial.piece;
  if (bar.sha256 !== undefined && bar.sha256 !== hash) {
    const reason = `the bar of ${id} has changed: its hash is ${hash}, not ${bar.sha256}`;
    return rejectBar(state, barTrial, { reason });
  }
  const pinned = pieceRecord(state.gauntlet, id).bar;
  return pinned && pinned.hash !== hash ? haltForChangedBar(state, barTrial) : undefined;
}

/** Pins the bar if the agent that checked it found that it shows what it should. */
export function concludePinning(
  state: State,
  barTrial: BarTrial,
  hash: string,
  verdict: { pass: boolean; reason: string },
): Event[] {
  const { trial, piece, barFolder } = barTrial;
  if (verdict.pass)
    return [{ type: 'bar-pinned', trial: trial.id, piece: piece.id, hash, capture: piece.bar.capture }];
  return rejectBar(state, barTrial, {
    reason: `the bar of ${piece.id} does not show what it should: ${oneLine(verdict.reason, 600)}`,
    evidence: `What was captured is in ${barFolder}`,
  });
}

/** Whether the stored copy of the bar, which has this hash, is the one that was pinned. */
export function isPinnedBar(state: State, piece: Piece, hash: string): boolean {
  return pieceRecord(state.gauntlet, piece.id).bar?.hash === hash;
}

export function haltForChangedBar(state: State, { trial, piece, barFolder }: BarTrial): Event[] {
  return haltTrial(state, trial, {
    reason: `the bar of ${piece.id} has changed since it was pinned`,
    evidence: `The pinned copy belongs in ${barFolder}`,
    remedy: 'Put the bar back as it was, or pin it anew and start from round 0: supervise --new',
  });
}
