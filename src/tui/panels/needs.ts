import type { State } from '../../core/state.js';
import { type Need, needsYou } from '../../core/views/needs-you.js';
import { cell, span, spread } from '../../report/terminal/line.js';
import { idColumns, type Panel } from './panel.js';

const MAX_ROWS = 6;

const KEY_FOR_NEED: Partial<Record<Need['kind'], [key: string, action: string]>> = {
  conflict: ['c', 'resolve'],
  question: ['a', 'answer'],
  parked: ['r', 'retry'],
  paused: ['p', 'resume'],
  approval: ['D', 'decide'],
};

export function needsPanel(state: State): Panel {
  // The view closes when the run ends. Plain parked items go last, as they take longest to settle.
  const needs = needsYou(state)
    .filter(({ kind }) => kind !== 'ended')
    .sort((a, b) => Number(a.kind === 'parked') - Number(b.kind === 'parked'));
  const subjectColumns = idColumns(needs.map(({ subject = '' }) => subject));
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
          ...(need.subject === undefined ? [] : cell(need.subject, subjectColumns(columns), 'strong')),
          span(need.reason),
        ];
        return spread(left, [span(` ${key} `, 'title'), span(action.padEnd(7), 'faint')], columns);
      },
    })),
  };
}
