import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Judgement, Trial } from './events.js';

/** What a gauntlet has found so far. Empty in any other run. */
export interface GauntletState {
  pieces: Map<string, PieceRecord>;
  trials: Map<number, RunningTrial>;
  lastTrial: number;
}

export interface PieceRecord {
  bar?: { hash: string; capture: string };
  rounds: readonly Round[];
  /** Trials in a row that failed, since this supervisor started. */
  failedTrials: number;
}

export interface RunningTrial extends Trial {
  isCancelled: boolean;
  /** How many items had landed when the trial started. */
  landings: number;
}

export interface Round extends Judgement {
  number: number;
  /** How many items had landed when its trial started. If a round's item lands later, the piece is judged again. */
  landings: number;
}

export function newGauntletState(): GauntletState {
  return { pieces: new Map(), trials: new Map(), lastTrial: 0 };
}

export function pieceRecord({ pieces }: DeepReadonly<GauntletState>, piece: string): PieceRecord {
  return pieces.get(piece) ?? { rounds: [], failedTrials: 0 };
}
