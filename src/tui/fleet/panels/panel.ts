import type { Need } from '../../../core/views/needs-you.js';
import type { Line } from '../../../report/terminal/line.js';
import { widthOf } from '../../../report/terminal/width.js';

export const PANEL_KEYS = {
  needs: '!',
  workers: '1',
  queue: '2',
  slots: '3',
  plan: '4',
  events: '5',
  gauntlet: '6',
} as const;

export type PanelId = keyof typeof PANEL_KEYS;

/** What a key acts on. */
export interface Subject {
  item?: string;
  gate?: number;
  need?: Need;
  /** All of what the row may show only the start of. */
  text?: string;
}

/** A panel's row. `draw` is called only while the row is visible. */
export interface Row extends Subject {
  /** Identifies the row, so that the cursor follows it while other rows come and go. */
  key: string;
  draw(columns: number): Line;
}

export interface Panel {
  id: PanelId;
  title: string;
  note?: string;
  heading?(columns: number): Line;
  rows: Row[];
  /** The rows that the panel asks for. Keep this steady, or the layout jumps. */
  wantedRows: number;
  whenEmpty: string;
}

const SAMPLED_IDS = 300;

/** Wide enough for the ids near the top, but never the larger part of a row. */
export function idColumns(ids: string[]): (columns: number) => number {
  const widest = Math.max(4, ...ids.slice(0, SAMPLED_IDS).map(widthOf));
  return (columns) => Math.min(widest, Math.floor(columns / 4));
}
