import type { Judgement } from '../../../core/gauntlet/events.js';
import { type PieceProgress, type PieceStatus, progressOfPieces } from '../../../core/gauntlet/progress.js';
import type { State } from '../../../core/state.js';
import { formatUsage } from '../../../report/figures.js';
import { agreement, gapOf, VERDICT_MARKS } from '../../../report/gauntlet.js';
import { cell, fit, gap, type Line, span, type Tone } from '../../../report/terminal/line.js';
import { idColumns, type Panel } from './panel.js';

const SHOWN_ROUNDS = 10;

const STATUS_TONES: Record<PieceStatus, Tone> = {
  pinning: 'accent',
  judging: 'accent',
  behind: 'plain',
  building: 'plain',
  testing: 'plain',
  won: 'good',
  parked: 'warn',
  skipped: 'faint',
};
const VERDICT_TONES: Record<Judgement['verdict'], Tone> = { won: 'good', lost: 'bad', 'no-verdict': 'warn' };

/** Each piece with its latest rounds and gap, then what each role has cost. None in a run that is no gauntlet. */
export function gauntletPanels(state: State): Panel[] {
  const all = progressOfPieces(state);
  if (all.length === 0) return [];
  const pieceColumns = idColumns(all.map(({ piece }) => piece.id));
  const markColumns = 2 * Math.min(SHOWN_ROUNDS, Math.max(...all.map(({ rounds }) => rounds.length)));

  const draw = ({ piece, status, round, rounds }: PieceProgress, columns: number): Line => {
    const last = rounds.at(-1);
    const marks = rounds
      .slice(-SHOWN_ROUNDS)
      .map(({ verdict }) => span(`${VERDICT_MARKS[verdict]} `, VERDICT_TONES[verdict]));
    return [
      ...cell(status, 8, STATUS_TONES[status]),
      ...cell(piece.id, pieceColumns(columns)),
      ...cell(`round ${round}`, 8, 'faint'),
      ...fit(marks, markColumns),
      gap(1),
      span(last ? (gapOf(last) ?? last.reason) : '', 'faint'),
    ];
  };
  const costs = [...state.run.usageByRole]
    .map(([role, usage]) => `${role} ${formatUsage(usage)}`)
    .join(' · ');
  const rows = [
    ...all.map((progress) => ({
      key: progress.piece.id,
      item: progress.item,
      text:
        progress.rounds
          .map((round, index) => `Round ${index}: ${round.verdict}. ${gapOf(round) ?? round.reason}`)
          .join('\n') || undefined,
      draw: (columns: number) => draw(progress, columns),
    })),
    ...(costs ? [{ key: 'by role', text: costs, draw: () => [span(costs, 'faint')] }] : []),
  ];
  const won = `${all.filter(({ status }) => status === 'won').length} of ${all.length} won`;
  const note = [won, agreement(all)].filter(Boolean).join(', ');
  return [{ id: 'gauntlet', title: 'Gauntlet', note, rows, wantedRows: rows.length, whenEmpty: 'No pieces' }];
}
