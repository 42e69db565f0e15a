import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const boundSchema = z.object({ min: z.number().optional(), max: z.number().optional() });
export type Bound = Stored<typeof boundSchema>;

const pieceSchema = z.object({
  id: identifier,
  /** What the builder is to make. No critic sees it. */
  goal: freeText,
  bar: z.object({ shows: freeText, capture: freeText, sha256: identifier.optional() }),
  capture: freeText,
  questions: z.array(freeText),
  measure: freeText.optional(),
  metrics: z.record(z.string(), boundSchema),
  touches: z.array(identifier),
});

/** One part of the product, and the real thing that it must beat. */
export type Piece = Stored<typeof pieceSchema>;

export const gauntletSchema = z.object({
  kind: z.literal('gauntlet'),
  /** From the repository's top, or absolute for a file that is kept elsewhere. */
  file: identifier,
  pieces: z.array(pieceSchema),
  /** How many rounds a piece may lose before it is parked. */
  rounds: z.number(),
  /** The confirming critics, by their names under `agents`. With none, the first critic confirms. */
  confirm: z.array(identifier),
  protect: z.array(identifier),
});

export type Gauntlet = Stored<typeof gauntletSchema>;
