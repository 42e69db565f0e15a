import { noteFleetHealth } from '../agents/fold.js';
import { isRefunded } from '../attempts/outcome.js';
import type { Reducers } from '../reducers.js';
import { type GauntletState, type PieceRecord, pieceRecord } from './state.js';

export const gauntletReducers = {
  'trial-started': ({ gauntlet, line }, { trial }) => {
    gauntlet.lastTrial = trial.id;
    gauntlet.trials.set(trial.id, { ...trial, isCancelled: false, landings: line.landings });
  },

  'trial-cancelled': ({ gauntlet }, { trial }) => {
    const running = gauntlet.trials.get(trial);
    if (running) running.isCancelled = true;
  },

  'bar-pinned': ({ gauntlet }, { trial, piece, hash, capture }) => {
    gauntlet.trials.delete(trial);
    updatePiece(gauntlet, piece, { bar: { hash, capture }, failedTrials: 0 });
  },

  'piece-judged': (state, { trial, piece, round, judgement }) => {
    const { gauntlet } = state;
    const { landings } = gauntlet.trials.get(trial) ?? state.line;
    gauntlet.trials.delete(trial);
    const rounds = [...pieceRecord(gauntlet, piece).rounds, { ...judgement, number: round, landings }];
    updatePiece(gauntlet, piece, { rounds, failedTrials: 0 });
  },

  'trial-dropped': (state, { trial, outcome, at }) => {
    const { gauntlet } = state;
    const piece = gauntlet.trials.get(trial)?.piece;
    gauntlet.trials.delete(trial);
    noteFleetHealth(state, outcome, at);
    if (piece === undefined || isRefunded(outcome)) return;
    updatePiece(gauntlet, piece, { failedTrials: pieceRecord(gauntlet, piece).failedTrials + 1 });
  },
} satisfies Partial<Reducers>;

/** Trials do not survive their supervisor. They recorded no result, so the next supervisor starts them again. */
export function forgetTrials(gauntlet: GauntletState): void {
  gauntlet.trials.clear();
  for (const record of gauntlet.pieces.values()) record.failedTrials = 0;
}

function updatePiece(gauntlet: GauntletState, piece: string, change: Partial<PieceRecord>): void {
  gauntlet.pieces.set(piece, { ...pieceRecord(gauntlet, piece), ...change });
}
