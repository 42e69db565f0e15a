import type { ItemState } from '../../../core/plan/state.js';
import { explainer } from '../../../core/views/explain.js';
import { shortId } from '../../../report/figures.js';
import { shownStatus, statusBadge } from '../../../report/terminal/item.js';
import { fit, gap, type Line, span, spread } from '../../../report/terminal/line.js';
import { STATUS_STYLES } from '../../../report/terminal/tones.js';
import type { FleetClient } from '../../client.js';
import type { ItemNames } from '../item-names.js';
import type { Panel } from './panel.js';

const BADGE_COLUMNS = 10;
const TITLE_SHARE = 0.55;

export function planPanel({ state, link }: FleetClient, names: ItemNames, filter: string): Panel {
  const sought = filter.toLowerCase();
  const groups = new Map(Object.keys(STATUS_STYLES).map((status) => [status, [] as ItemState[]]));
  for (const itemState of state.plan.items.values()) {
    const { id, title } = itemState.item;
    const isShown = sought === '' || `${itemState.status} ${id} ${title}`.toLowerCase().includes(sought);
    if (isShown) groups.get(itemState.status)?.push(itemState);
  }
  const counts = [...groups].flatMap(([status, { length }]) => (length > 0 ? `${length} ${status}` : []));
  const items = ([] as ItemState[]).concat(...groups.values());

  const explain = explainer(state);

  const draw = (itemState: ItemState, columns: number): Line => {
    const { item, status, landed } = itemState;
    const badge = fit(statusBadge(shownStatus(itemState, link !== 'over')), BADGE_COLUMNS);
    const name = names.line(item.id, status === 'landed' ? 'faint' : 'plain');
    const why = explain(itemState);
    if (why === undefined)
      return spread([...badge, ...name], [span(landed ? shortId(landed.commit) : '', 'faint')], columns);
    return [
      ...badge,
      ...fit(name, Math.floor((columns - BADGE_COLUMNS) * TITLE_SHARE)),
      gap(2),
      span(names.shorten(why), 'faint'),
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
