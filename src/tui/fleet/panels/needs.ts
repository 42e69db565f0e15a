import { type Need, needsYou } from '../../../core/views/needs-you.js';
import type { Line } from '../../../report/terminal/line.js';
import { cell, fit, gap, lineWidth, span, spread } from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import type { ItemNames } from '../item-names.js';
import type { Panel } from './panel.js';

const MAX_ROWS = 6;

const KEY_FOR_NEED: Partial<Record<Need['kind'], [key: string, action: string]>> = {
  conflict: ['c', 'resolve'],
  question: ['a', 'answer'],
  parked: ['r', 'retry'],
  held: ['v', 'review'],
  taken: ['u', 'submit'],
  paused: ['p', 'resume'],
  approval: ['D', 'decide'],
};

export function needsPanel({ state, link }: FleetClient, names: ItemNames): Panel {
  // A live view closes when the run ends. Plain parked items go last, as they take longest to settle.
  const needs = needsYou(state)
    .filter(({ kind }) => kind !== 'ended' || link === 'over')
    .sort((a, b) => Number(a.kind === 'parked') - Number(b.kind === 'parked'));
  const nameOf = ({ subject = '', subjectKind }: Need): Line =>
    subjectKind === 'item' ? names.line(subject) : [span(subject, 'strong')];
  const widest = Math.max(0, ...needs.slice(0, MAX_ROWS).map((need) => lineWidth(nameOf(need))));
  return {
    id: 'needs',
    title: `NEEDS YOU (${needs.length})`,
    wantedRows: Math.min(needs.length, MAX_ROWS),
    whenEmpty: '',
    rows: needs.map((need) => ({
      key: `${need.kind} ${need.subject}`,
      need,
      item: need.subjectKind === 'item' ? need.subject : undefined,
      draw(columns) {
        const [key, action] = KEY_FOR_NEED[need.kind] ?? ['enter', 'more'];
        const left = [
          ...cell(need.kind, 8, 'warn'),
          ...(need.subject === undefined
            ? []
            : [...fit(nameOf(need), Math.min(widest, Math.floor(columns / 3))), gap(2)]),
          span(need.reason),
        ];
        return spread(left, [span(` ${key} `, 'title'), span(action.padEnd(7), 'faint')], columns);
      },
    })),
  };
}
