import { oneLine } from '../../base/text.js';
import { type Item, newItem } from '../plan/item.js';
import type { Hearing, Vote } from './events.js';
import { itemId, type PieceProgress, scenariosOf } from './progress.js';
import type { Piece } from './spec.js';
import type { Round } from './state.js';

const MAX_GAPS_PER_PROMPT = 3;

/** What a round showed to be lacking. A critic speaks of A and B, so `legend` says which side was ours. */
export interface Gap {
  text: string;
  legend?: string;
}

/** The item for the next round of a piece that lost its last. */
export function roundItem({ piece, rounds, round }: PieceProgress): Item {
  const [latest, ...earlier] = recentGaps(rounds);
  const last = rounds.at(-1);
  const bounds = Object.entries(piece.metrics).map(([name, { min, max }]) =>
    [name, min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`]
      .filter(Boolean)
      .join(' '),
  );
  const paragraphs = [
    piece.goal,
    `Critics compare it, blind, with a real reference: ${piece.bar.shows}`,
    `They see only the files that this line writes to the folder $SUPERVISE_OUT:\n${piece.capture}`,
    `They answer:\n${bullets(piece.questions)}`,
    piece.measure && `Before that, \`${piece.measure}\` must report:\n${bullets(bounds)}`,
    `It did not win round ${round}: ${last?.reason}.`,
    last?.evidence,
    latest && `The biggest gap, which you are to close: ${latest}`,
    earlier.length > 0 && `The gaps before it, newest first. Keep them closed:\n${bullets(earlier)}`,
  ];
  return newItem({
    id: itemId(piece, 'round', round + 1),
    title: `Improve ${piece.id}, round ${round + 1}`,
    detail: paragraphs.filter(Boolean).join('\n\n'),
    touches: piece.touches,
  });
}

/** Newest first. A round lost for a repeated or copied capture adds no gap, so the one before it stays the latest. */
export function recentGaps(rounds: readonly Round[]): string[] {
  const hasNewGap = ({ verdict, hash, hearings }: Round): boolean =>
    verdict !== 'won' && (hash === undefined || hearings.length > 0);
  const gaps = rounds.filter(hasNewGap).map((round) => withLegend(biggestGap(round)));
  return [...new Set(gaps.reverse())].slice(0, MAX_GAPS_PER_PROMPT);
}

/** A test item for each failure scenario so far, whether or not the run has it yet. */
export function testItems({ piece, rounds }: PieceProgress): Item[] {
  return scenariosOf(rounds).map(({ text, ours }, index) =>
    newItem({
      id: itemId(piece, 'test', index + 1),
      title: `Test ${piece.id}: ${oneLine(text, 60)}`,
      detail: `A critic named a way in which ${piece.id} could fail: ${withLegend({ text, legend: legendFor(ours) })}\n\nWrite a test for it that the gates run. If the test fails, mend the code.\n\nWhat ${piece.id} is for: ${piece.goal}`,
      touches: piece.touches,
    }),
  );
}

/** Every gap that a critic named, on won rounds too, and the fault of a last round that never reached a critic. */
export function gapItems({ piece, rounds }: PieceProgress): Item[] {
  const named = rounds.flatMap((round) => {
    const gaps =
      round.hearings.length === 0 && round === rounds.at(-1)
        ? [biggestGap(round)]
        : round.hearings.flatMap((hearing) => hearing.votes.flatMap((vote) => gapIn(hearing, vote)));
    return gaps.map((gap): [string, Item] => [gap.text, gapItem(piece, round, gap)]);
  });
  return [...new Map(named).values()].map((item, index) => ({ ...item, id: `${piece.id}-gap-${index + 1}` }));
}

/** The gap named in the last hearing, by a critic who did not choose ours if there is one. */
export function biggestGap({ hearings, reason }: Pick<Round, 'hearings' | 'reason'>): Gap {
  const hearing = hearings.at(-1);
  if (!hearing) return { text: reason };
  const votes = hearing.votes.filter(({ choice }) => (choice === 'ours') === (hearing.choice === 'ours'));
  return votes.flatMap((vote) => gapIn(hearing, vote))[0] ?? { text: reason };
}

export function withLegend({ text, legend }: Gap): string {
  return legend ? `${text} (${legend})` : text;
}

function gapItem(piece: Piece, { number, verdict }: Round, gap: Gap): Item {
  return newItem({
    id: '',
    title: `${piece.id}: ${withLegend({ ...gap, text: oneLine(gap.text, 80) })}`,
    detail: `From round ${number} (${verdict}): ${withLegend(gap)}\n\nThe other side was the reference. If the gap is only in that, no change is needed.`,
    touches: piece.touches,
  });
}

function gapIn({ ours }: Hearing, { gap }: Vote): Gap[] {
  return gap === '' ? [] : [{ text: gap, legend: legendFor(ours) }];
}

function legendFor(ours: string): string {
  return `ours was ${ours}`;
}

function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}
