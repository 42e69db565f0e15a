import { formatClock } from '../../../report/figures.js';
import { span } from '../../../report/terminal/line.js';
import type { History } from '../../history.js';
import type { ItemNames } from '../item-names.js';
import type { Panel } from './panel.js';

export function eventsPanel({ eventLines }: History, names: ItemNames): Panel {
  const timeColumns = formatClock(eventLines[0]?.aliveMs ?? 0).length;
  return {
    id: 'events',
    title: 'Events',
    note: 'newest first',
    rows: eventLines.map(({ serial, aliveMs, text, tone, item }) => ({
      key: String(serial),
      item,
      text,
      draw: () => [
        span(`${formatClock(aliveMs).padStart(timeColumns)}  `, 'faint'),
        span(names.shorten(text), tone),
      ],
    })),
    wantedRows: Number.POSITIVE_INFINITY,
    whenEmpty: 'Nothing yet',
  };
}
