import { oneLine } from '../base/text.js';
import type { Recorded } from '../core/events.js';
import type { Judgement } from '../core/gauntlet/events.js';
import { biggestGap, withLegend } from '../core/gauntlet/items.js';
import { type PieceProgress, type PieceStatus, progressOfPieces } from '../core/gauntlet/progress.js';
import type { State } from '../core/state.js';

/** What `status --json` prints for a piece. */
export interface PieceReport {
  id: string;
  state: PieceStatus;
  item?: string;
  bar?: string;
  rounds: { round: number; verdict: Judgement['verdict']; reason: string; gap?: string }[];
}

export const VERDICT_MARKS: Record<Judgement['verdict'], string> = { won: '✓', lost: '✗', 'no-verdict': '?' };

export function pieceReports(state: State): PieceReport[] {
  return progressOfPieces(state).map(({ piece, status, item, bar, rounds }) => ({
    id: piece.id,
    state: status,
    item,
    bar: bar?.hash,
    rounds: rounds.map((round) => ({
      round: round.number,
      verdict: round.verdict,
      reason: round.reason,
      gap: gapOf(round),
    })),
  }));
}

/** One line for each piece, with a mark for each round from 0. Nothing in a run that is no gauntlet. */
export function pieceLines(state: State): string[] {
  const all = progressOfPieces(state);
  if (all.length === 0) return [];
  const width = Math.max(...all.map(({ piece }) => piece.id.length));
  const lines = all.map(({ piece, status, rounds }) => {
    const marks = rounds.map(({ verdict }) => VERDICT_MARKS[verdict]).join(' ');
    return `${status.padEnd(8)}  ${piece.id.padEnd(width)}  ${marks}`.trimEnd();
  });
  return [...lines, agreement(all) ?? []].flat();
}

/** How often the critic chose ours again with the sides swapped. Few agreements mean that it chooses by position. */
export function agreement(all: PieceProgress[]): string | undefined {
  const swapped = all
    .flatMap(({ rounds }) => rounds)
    .flatMap(({ hearings }) => hearings.filter(({ stage }) => stage === 'swapped'));
  const agreed = swapped.filter(({ choice }) => choice === 'ours').length;
  return swapped.length > 0 ? `the two orders agreed in ${agreed} of ${swapped.length}` : undefined;
}

/** Undefined where no critic named one. */
export function gapOf(judgement: Judgement): string | undefined {
  const gap = biggestGap(judgement);
  return gap.legend && withLegend(gap);
}

/** A line of progress. */
export function describeGauntlet(event: Recorded): string | undefined {
  switch (event.type) {
    case 'trial-started': {
      const { piece, round } = event.trial;
      return `${piece}: ${round === undefined ? 'capturing the bar' : `judging round ${round}`}`;
    }
    case 'bar-pinned':
      return `${event.piece}: the bar is pinned as ${event.hash}`;
    case 'piece-judged': {
      const { piece, round, judgement } = event;
      const gap = gapOf(judgement);
      const verdict = judgement.verdict === 'no-verdict' ? 'no verdict in' : judgement.verdict;
      return `${piece}: ${verdict} round ${round}: ${judgement.reason}${gap ? `. Gap: ${oneLine(gap)}` : ''}`;
    }
    case 'trial-dropped': {
      const { outcome } = event;
      const isNews = outcome.kind !== 'interrupted' && outcome.kind !== 'unusable' && 'reason' in outcome;
      return isNews ? `A trial came to nothing: ${outcome.reason}` : undefined;
    }
    default:
      return undefined;
  }
}
