import { z } from 'zod';
import { outcomeSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';

const trialSchema = z.object({
  id: z.number(),
  piece: z.string(),
  /** Absent for the trial that captures and checks the bar. */
  round: z.number().optional(),
  commit: z.string(),
  /** From 1. It picks the checkout and the ports. */
  seat: z.number(),
});

/** The supervisor's own work on a piece: pinning its bar, or judging one round. */
export type Trial = Stored<typeof trialSchema>;

const sideSchema = z.enum(['A', 'B']);
export type Folder = Stored<typeof sideSchema>;

const choiceSchema = z.enum(['ours', 'bar', 'none']);
export type CriticChoice = Stored<typeof choiceSchema>;

const voteSchema = z.object({ choice: choiceSchema, gap: z.string(), scenarios: z.array(z.string()) });

/** What one critic's answers come to. */
export type Vote = Stored<typeof voteSchema>;

const hearingSchema = z.object({
  stage: z.enum(['first', 'swapped', 'confirming']),
  /** The folder that held ours. */
  ours: sideSchema,
  choice: choiceSchema,
  votes: z.array(voteSchema),
});

/** One showing of the two sides to a jury, which may be a jury of one. */
export type Hearing = Stored<typeof hearingSchema>;

const judgementSchema = z.object({
  verdict: z.enum(['won', 'lost', 'no-verdict']),
  reason: z.string(),
  evidence: z.string().optional(),
  /** Of our capture, if it got that far. */
  hash: z.string().optional(),
  hearings: z.array(hearingSchema),
});

export type Judgement = Stored<typeof judgementSchema>;

const trial = z.number();

export const gauntletEvents = [
  event('trial-started', { trial: trialSchema }),
  event('trial-cancelled', { trial }),
  /** `capture` is the line that made it. */
  event('bar-pinned', { trial, piece: z.string(), hash: z.string(), capture: z.string() }),
  event('piece-judged', { trial, piece: z.string(), round: z.number(), judgement: judgementSchema }),
  /** It ended with nothing to say about the piece, and is to be done again. */
  event('trial-dropped', { trial, outcome: outcomeSchema }),
] as const;
