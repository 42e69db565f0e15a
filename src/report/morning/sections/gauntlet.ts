import type { Hearing } from '../../../core/gauntlet/events.js';
import { progressOfPieces } from '../../../core/gauntlet/progress.js';
import { agreement, gapOf } from '../../gauntlet.js';
import type { Block, Section } from '../document.js';
import type { History } from '../history.js';

export function gauntlet({ state }: History): Section | undefined {
  const all = progressOfPieces(state);
  if (all.length === 0) return undefined;
  const blocks: Block[] = [
    {
      kind: 'table',
      columns: [
        { title: 'Piece' },
        { title: 'State' },
        { title: 'Rounds', isFigure: true },
        { title: 'Bar' },
      ],
      rows: all.map(({ piece, status, rounds, bar }) => [
        { code: piece.id },
        status,
        String(rounds.at(-1)?.number ?? 0),
        bar ? { code: bar.hash.slice(0, 12) } : 'not pinned',
      ]),
    },
  ];
  const rows = all.flatMap(({ piece, rounds }) =>
    rounds.map((round) => [
      { code: piece.id },
      String(round.number),
      round.verdict.replace('-', ' '),
      round.hearings.map(describeHearing).join(', ') || 'not asked',
      gapOf(round) ?? round.reason,
    ]),
  );
  const columns = ['Piece', 'Round', 'Verdict', 'Critics chose', 'Biggest gap'].map((title) => ({ title }));
  if (rows.length > 0) blocks.push({ kind: 'table', columns, rows });
  const agreed = agreement(all);
  if (agreed)
    blocks.push({ kind: 'paragraph', text: `Of the rounds that were heard in both orders, ${agreed}.` });
  if (rows.length > 0)
    blocks.push({ kind: 'note', text: ['For every gap as a plan: ', { code: 'supervise gauntlet --gaps' }] });
  return { title: 'Gauntlet', blocks };
}

function describeHearing({ choice, votes }: Hearing): string {
  const name = { ours: 'ours', bar: 'the bar', none: 'neither' }[choice];
  const agreeing = votes.filter((vote) => vote.choice === choice).length;
  return votes.length > 1 ? `${name} (${agreeing} of ${votes.length})` : name;
}
