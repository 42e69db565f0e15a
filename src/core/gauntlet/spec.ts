import { z } from 'zod';
import type { Stored } from '../define-event.js';

const boundSchema = z.object({ min: z.number().optional(), max: z.number().optional() });
export type Bound = Stored<typeof boundSchema>;

const pieceSchema = z.object({
  id: z.string(),
  /** What the builder is to make. No critic sees it. */
  goal: z.string(),
  bar: z.object({ shows: z.string(), capture: z.string(), sha256: z.string().optional() }),
  capture: z.string(),
  questions: z.array(z.string()),
  measure: z.string().optional(),
  metrics: z.record(z.string(), boundSchema),
  touches: z.array(z.string()),
});

/** One part of the product, and the real thing that it must beat. */
export type Piece = Stored<typeof pieceSchema>;

export const gauntletSchema = z.object({
  kind: z.literal('gauntlet'),
  /** From the repository's top, or absolute for a file that is kept elsewhere. */
  file: z.string(),
  pieces: z.array(pieceSchema),
  /** How many rounds a piece may lose before it is parked. */
  rounds: z.number(),
  /** The confirming critics, by their names under `agents`. With none, the first critic confirms. */
  confirm: z.array(z.string()),
  protect: z.array(z.string()),
});

export type Gauntlet = Stored<typeof gauntletSchema>;
