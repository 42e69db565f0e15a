import { countedAttempts } from '../../../core/plan/queries.js';
import type { ItemStatus } from '../../../core/plan/state.js';
import { explainer } from '../../../core/views/explain.js';
import { shortId } from '../../figures.js';
import { type Section, tableSection } from '../document.js';
import { formatMoment, itemName } from '../format.js';
import type { History } from '../history.js';

/** What this run landed, in order. An item that the user ticked has no commit, and is left out. */
export function landed({ state }: History): Section | undefined {
  const rows = [...state.plan.items.values()]
    .flatMap((itemState) => (itemState.landed ? { itemState, ...itemState.landed } : []))
    .sort((a, b) => a.at - b.at)
    .map(({ itemState, commit, at }) => [
      { code: shortId(commit) },
      itemName(itemState.item),
      String(countedAttempts(itemState)),
      formatMoment(at),
    ]);
  const columns = [
    { title: 'Commit' },
    { title: 'Item' },
    { title: 'Attempts', isFigure: true },
    { title: 'Landed', isFigure: true },
  ];
  const section = tableSection('Landed', columns, rows);
  if (state.target.commit !== state.line.commit) {
    const text = `These are on supervise/green, which ${state.target.name} has not caught up with.`;
    section?.blocks.unshift({ kind: 'note', text });
  }
  return section;
}

const ORDER: ItemStatus[] = ['parked', 'running', 'queued', 'waiting', 'skipped'];

export function notLanded({ state, isAlive }: History): Section | undefined {
  const explain = explainer(state);
  const rows = [...state.plan.backlog]
    .filter(({ status }) => status !== 'landed')
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
    .map((itemState) => [
      // With no supervisor, nothing is running.
      itemState.status === 'running' && !isAlive ? 'waiting' : itemState.status,
      itemName(itemState.item),
      explain(itemState) ?? '',
    ]);
  return tableSection('Not landed', [{ title: 'State' }, { title: 'Item' }, { title: 'Why' }], rows);
}
