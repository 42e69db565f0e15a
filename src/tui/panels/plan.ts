import type { ItemState, ItemStatus } from '../../core/plan/state.js';
import type { State } from '../../core/state.js';
import { explainer } from '../../core/views/explain.js';
import { shortId } from '../../report/figures.js';
import { cell, type Line, span, type Tone } from '../../report/terminal/line.js';
import { idColumns, type Panel } from './panel.js';

/** In the order that the plan lists them. */
export const STATUS_STYLES: Record<ItemStatus, [mark: string, Tone]> = {
  parked: ['!', 'warn'],
  running: ['●', 'accent'],
  queued: ['◆', 'accent'],
  waiting: ['○', 'plain'],
  skipped: ['-', 'faint'],
  landed: ['✓', 'good'],
};

export function planPanel(state: State, filter: string): Panel {
  const sought = filter.toLowerCase();
  const groups = new Map(Object.keys(STATUS_STYLES).map((status) => [status, [] as ItemState[]]));
  for (const itemState of state.plan.items.values()) {
    const { id, title } = itemState.item;
    const isShown = sought === '' || `${itemState.status} ${id} ${title}`.toLowerCase().includes(sought);
    if (isShown) groups.get(itemState.status)?.push(itemState);
  }
  const counts = [...groups].flatMap(([status, { length }]) => (length > 0 ? `${length} ${status}` : []));
  const items = ([] as ItemState[]).concat(...groups.values());
  const itemColumns = idColumns(items.map(({ item }) => item.id));
  const explain = explainer(state);

  const draw = (itemState: ItemState, columns: number): Line => {
    const [mark, tone] = STATUS_STYLES[itemState.status];
    const note = explain(itemState) ?? (itemState.landed && shortId(itemState.landed.commit));
    const titleTone = itemState.status === 'landed' ? 'faint' : 'plain';
    const titleColumns = Math.floor((columns - 13 - itemColumns(columns)) / 2);
    return [
      ...cell(`${mark} ${itemState.status}`, 9, tone),
      ...cell(itemState.item.id, itemColumns(columns), titleTone),
      ...(note
        ? [...cell(itemState.item.title, titleColumns, titleTone), span(note, 'faint')]
        : [span(itemState.item.title, titleTone)]),
    ];
  };
  return {
    id: 'plan',
    title: filter === '' ? 'Plan' : `Plan /${filter}`,
    note: counts.join(', '),
    rows: items.map((itemState) => ({
      key: itemState.item.id,
      item: itemState.item.id,
      draw: (columns) => draw(itemState, columns),
    })),
    wantedRows: Math.max(1, state.plan.items.size),
    whenEmpty: filter === '' ? 'No items' : 'No item matches',
  };
}
