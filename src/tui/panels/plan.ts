import type { ItemState, ItemStatus } from '../../core/plan/state.js';
import type { State } from '../../core/state.js';
import { explainer } from '../../core/views/explain.js';
import { shortId } from '../../report/figures.js';
import { cell, type Line, span, type Tone } from '../draw/line.js';
import { idColumns, type Panel } from './panel.js';

/** In the order that the plan lists them. */
export const STATUS_LOOKS: Record<ItemStatus, [mark: string, Tone]> = {
  parked: ['!', 'warn'],
  running: ['●', 'accent'],
  queued: ['◆', 'accent'],
  waiting: ['○', 'plain'],
  skipped: ['-', 'faint'],
  landed: ['✓', 'good'],
};

export function planPanel(state: State, filter: string): Panel {
  const sought = filter.toLowerCase();
  const groups = new Map(Object.keys(STATUS_LOOKS).map((status) => [status, [] as ItemState[]]));
  for (const known of state.items.values()) {
    const { id, title } = known.item;
    const isShown = sought === '' || `${known.status} ${id} ${title}`.toLowerCase().includes(sought);
    if (isShown) groups.get(known.status)?.push(known);
  }
  const counts = [...groups].flatMap(([status, { length }]) => (length > 0 ? `${length} ${status}` : []));
  const items = ([] as ItemState[]).concat(...groups.values());
  const itemColumns = idColumns(items.map(({ item }) => item.id));
  const explain = explainer(state);

  const draw = (known: ItemState, columns: number): Line => {
    const [mark, tone] = STATUS_LOOKS[known.status];
    const note = explain(known) ?? (known.landed && shortId(known.landed.commit));
    const titleTone = known.status === 'landed' ? 'faint' : 'plain';
    const titleColumns = Math.floor((columns - 13 - itemColumns(columns)) / 2);
    return [
      ...cell(`${mark} ${known.status}`, 9, tone),
      ...cell(known.item.id, itemColumns(columns), titleTone),
      ...(note
        ? [...cell(known.item.title, titleColumns, titleTone), span(note, 'faint')]
        : [span(known.item.title, titleTone)]),
    ];
  };
  return {
    id: 'plan',
    title: filter === '' ? 'Plan' : `Plan /${filter}`,
    note: counts.join(', '),
    rows: items.map((known) => ({
      key: known.item.id,
      item: known.item.id,
      draw: (columns) => draw(known, columns),
    })),
    wantedRows: Math.max(1, state.items.size),
    whenEmpty: filter === '' ? 'No items' : 'No item matches',
  };
}
