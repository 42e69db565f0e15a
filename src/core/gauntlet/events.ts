import { z } from 'zod';
import { outcomeSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const trialSchema = z.object({
  id: z.number(),
  piece: identifier,
  /** Absent for the trial that captures and checks the bar. */
  round: z.number().optional(),
  commit: identifier,
  /** The number, from 1, of the checkout and the port range that the trial uses. */
  seat: z.number(),
});

/** A job that the supervisor runs for a piece: it either pins the piece's bar or judges one round. */
export type Trial = Stored<typeof trialSchema>;

/** The name of one of the two folders that a critic is shown. */
const sideSchema = z.enum(['A', 'B']);
export type Side = Stored<typeof sideSchema>;

const choiceSchema = z.enum(['ours', 'bar', 'none']);
export type CriticChoice = Stored<typeof choiceSchema>;

const voteSchema = z.object({ choice: choiceSchema, gap: freeText, scenarios: z.array(freeText) });

/** One critic's choice, worked out from its answers. */
export type Vote = Stored<typeof voteSchema>;

const hearingSchema = z.object({
  stage: z.enum(['first', 'swapped', 'confirming']),
  /** The folder that held ours. */
  ours: sideSchema,
  choice: choiceSchema,
  votes: z.array(voteSchema),
});

/** One comparison of ours with the bar, in one order, by one or more critics. */
export type Hearing = Stored<typeof hearingSchema>;

const judgementSchema = z.object({
  verdict: z.enum(['won', 'lost', 'no-verdict']),
  reason: freeText,
  evidence: freeText.optional(),
  /** The hash of our capture. Absent if the round was lost before the capture was made. */
  hash: identifier.optional(),
  hearings: z.array(hearingSchema),
});

export type Judgement = Stored<typeof judgementSchema>;

const trial = z.number();

export const gauntletEvents = [
  event('trial-started', { trial: trialSchema }),
  event('trial-cancelled', { trial }),
  /** `capture` is the shell line that captured the bar. */
  event('bar-pinned', { trial, piece: identifier, hash: identifier, capture: freeText }),
  event('piece-judged', { trial, piece: identifier, round: z.number(), judgement: judgementSchema }),
  /** The trial ended with no result, so it will be started again. */
  event('trial-dropped', { trial, outcome: outcomeSchema }),
] as const;
