import { oneLine } from '../../base/text.js';
import type { Item } from '../../core/plan/item.js';
import { hasOwnId } from '../../core/plan/item.js';
import type { Inline } from './document.js';

const MOMENT = {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
} as const;
const moment = new Intl.DateTimeFormat('en-US', MOMENT);
const zonedMoment = new Intl.DateTimeFormat('en-US', { ...MOMENT, year: 'numeric', timeZoneName: 'short' });

/** `Mar 4, 02:17`, in the local time zone. */
export function formatMoment(at: number): string {
  return moment.format(at);
}

/** `Mar 4, 2026, 02:17 – 06:40 UTC`. */
export function formatPeriod(from: number, to: number): string {
  return zonedMoment.formatRange(from, to);
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}

export function itemName(item: Item): Inline[] {
  return [{ code: item.id, isRedundant: !hasOwnId(item) }, ` ${item.title}`];
}

const MAX_LINE_CHARACTERS = 2000;

/**
 * Text without control codes, bounded and on one line. A space at either end stays, since a line is joined from
 * parts.
 */
export function flat(text: string): string {
  return `${text.startsWith(' ') ? ' ' : ''}${oneLine(text, MAX_LINE_CHARACTERS)}${/\S $/.test(text) ? ' ' : ''}`;
}
