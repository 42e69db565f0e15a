import type { Point } from '../green-line/events.js';
import type { GateFailure, GatePurpose } from './events.js';

export interface GateRun {
  id: number;
  purpose: GatePurpose;
  point: Point;
  items: string[];
  host?: string;
  startedAt: number;
  isCancelled: boolean;
}

export type GateVerdict =
  | { isGreen: true; excused?: string[]; reused?: string[] }
  | { isGreen: false; reds: number; failure: GateFailure };
