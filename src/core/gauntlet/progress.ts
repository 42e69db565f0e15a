import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Gauntlet, Piece } from './spec.js';
import { type PieceRecord, pieceRecord, type Round } from './state.js';

/** Critics can always name another failure scenario, and each one costs an item. */
export const MAX_TESTS_PER_PIECE = 6;

export type PieceStatus =
  'pinning' | 'judging' | 'behind' | 'building' | 'testing' | 'won' | 'parked' | 'skipped';

/** A piece's status. It is derived from the piece's rounds and items, and never stored, so it cannot disagree with them. */
export interface PieceProgress extends PieceRecord {
  piece: Piece;
  status: PieceStatus;
  /** The latest round that has an item, or 0. */
  round: number;
  /** The item that the piece waits for. */
  item?: string;
}

export function gauntletOf({ mission }: State): Gauntlet | undefined {
  return mission?.kind === 'gauntlet' ? mission : undefined;
}

export function progressOfPieces(state: State): PieceProgress[] {
  return (gauntletOf(state)?.pieces ?? []).map((piece) => progressOfPiece(state, piece));
}

/** No piece's id holds a dot, so these ids cannot collide with another piece's. */
export function itemId(piece: Piece, kind: 'round' | 'test', number: number): string {
  return `${piece.id}.${kind}-${number}`;
}

/** The failure scenarios that are to become tests, in the order that they were first named. */
export function scenariosOf(rounds: readonly Round[]): { text: string; ours: string }[] {
  const named = rounds
    .flatMap(({ hearings }) => hearings)
    .flatMap(({ votes, ours }) =>
      votes.flatMap(({ scenarios }) => scenarios.map((text) => ({ text, ours }))),
    );
  const keys = named.map(({ text }) => text.toLowerCase().replace(/[.!]+$/, ''));
  return named.filter((_, index) => keys.indexOf(keys[index] ?? '') === index).slice(0, MAX_TESTS_PER_PIECE);
}

function progressOfPiece(state: State, piece: Piece): PieceProgress {
  const record = pieceRecord(state.gauntlet, piece.id);
  const builds = itemsOf(state, piece, 'round');
  const withStatus = (status: PieceStatus, item?: string): PieceProgress => ({
    ...record,
    piece,
    status,
    round: builds.length,
    item,
  });
  const waitingFor = (items: ItemState[], statusIfActive: PieceStatus): PieceProgress | undefined => {
    const open = items.filter(({ status }) => status !== 'landed');
    const itemState =
      open.find(({ status }) => status === 'parked') ??
      open.find(({ status }) => status !== 'skipped') ??
      open[0];
    return (
      itemState &&
      withStatus(
        itemState.status === 'parked' || itemState.status === 'skipped' ? itemState.status : statusIfActive,
        itemState.item.id,
      )
    );
  };

  if (!isPinned(piece, record)) return withStatus('pinning');
  const building = waitingFor(builds, 'building');
  if (building) return building;
  const last = record.rounds.at(-1);
  // After a reset an old round lands a second time, and the verdict on it no longer holds.
  if (!last || builds.some(({ landed }) => (landed?.order ?? 0) > last.landings))
    return withStatus('judging');
  if (last.verdict !== 'won') return withStatus('behind');
  const tests = itemsOf(state, piece, 'test');
  return (
    waitingFor(tests, 'testing') ??
    withStatus(tests.length < scenariosOf(record.rounds).length ? 'testing' : 'won')
  );
}

function isPinned({ bar: wanted }: Piece, { bar }: PieceRecord): boolean {
  return bar?.capture === wanted.capture && (wanted.sha256 ?? bar.hash) === bar.hash;
}

function itemsOf({ plan }: State, piece: Piece, kind: 'round' | 'test'): ItemState[] {
  const found: ItemState[] = [];
  for (;;) {
    const itemState = plan.items.get(itemId(piece, kind, found.length + 1));
    if (!itemState) return found;
    found.push(itemState);
  }
}
