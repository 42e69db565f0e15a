import type { Need } from '../../core/views/needs-you.js';
import type { Line } from '../draw/line.js';
import { widthOf } from '../draw/width.js';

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
}

/** Drawn only if it is in sight. */
export interface Row extends Subject {
  /** The cursor stays with it while rows come and go. */
  key: string;
  draw(columns: number): Line;
}

export interface Panel {
  id: PanelId;
  title: string;
  note?: string;
  heading?(columns: number): Line;
  rows: Row[];
  /** The room that it asks for. The less this changes, the stiller the screen. */
  wantedRows: number;
  whenEmpty: string;
}

const SAMPLED_IDS = 300;

/** Wide enough for the ids near the top, but never the larger part of a row. */
export function idColumns(ids: string[]): (columns: number) => number {
  const widest = Math.max(4, ...ids.slice(0, SAMPLED_IDS).map(widthOf));
  return (columns) => Math.min(widest, Math.floor(columns / 4));
}
