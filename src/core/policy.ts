import { z } from 'zod';
import { roleAgentsSchema } from './agents/role-agents.js';
import type { Stored } from './define-event.js';
import { SIGNALS } from './drift/events.js';
import { reportingSchema } from './run/reporting.js';
import { freeText, identifier } from './strings.js';

/** A threshold that is absent turns its signal off. */
const driftPolicySchema = z.object({
  sameFailure: z.number().optional(),
  stalled: z.number().optional(),
  parked: z.number().optional(),
  followUps: z.number().optional(),
  review: z.number().optional(),
  goal: z.boolean(),
  specs: z.boolean(),
  undo: z.boolean(),
  /** The signals whose response waits for the user's yes. */
  ask: z.array(z.enum(SIGNALS)),
});
export type DriftPolicy = Stored<typeof driftPolicySchema>;

const pushPolicySchema = z.object({
  remote: identifier,
  /** Between looks at the remote, and between reports to the pull request. No back-off is longer. */
  everyMs: z.number(),
  /** `fork` is the last commit that the target shared with `base` when the supervisor started. */
  pr: z.object({ base: identifier, fork: identifier }).optional(),
});
export type PushPolicy = Stored<typeof pushPolicySchema>;

export const policySchema = z.object({
  workers: z.number(),
  batch: z.number(),
  /** How many candidates the slots let us gate at once. */
  gateWidth: z.number(),
  /** Differs when the gates or the set-up do. A verdict holds only for the gates that gave it. */
  gatesDigest: identifier,
  /** With --no-gates. */
  isUngated: z.boolean().optional(),
  /** The user may come by, so the run waits for them instead of ending as unmet. */
  attended: z.boolean(),
  fixBaseline: z.boolean(),
  /** Tests that fail at the start may go on failing. */
  hasKnownFailures: z.boolean().optional(),
  /** Work that has passed the gates waits for the user's yes. */
  holdsWork: z.boolean().optional(),
  /** This supervisor is here only to land a reset. */
  isResetOnly: z.boolean().optional(),
  casting: roleAgentsSchema.optional(),
  reporting: z.array(reportingSchema).optional(),
  hasScheduler: z.boolean().optional(),
  drift: driftPolicySchema.optional(),
  regression: z.object({ run: freeText, every: z.number() }).optional(),
  /** How other machines join: the flags of `supervise worker`. */
  remote: z.object({ address: freeText, repo: freeText }).optional(),
  hasResolver: z.boolean().optional(),
  /** Who settles a conflict. Absent: the agents, while they can. */
  conflicts: z.enum(['agent', 'person']).optional(),
  /** The shell line that must exit 0 on the target. */
  until: freeText.optional(),
  push: pushPolicySchema.optional(),
  /** With a plan of issues or a pull request. `feedback` is how many of its checks and threads may become items. */
  github: z.object({ everyMs: z.number(), feedback: z.number() }).optional(),
  limits: z.object({
    attempts: z.number(),
    runTimeMs: z.number(),
    runAttempts: z.number().optional(),
    tokens: z.number().optional(),
    costUsd: z.number().optional(),
    replans: z.number().optional(),
    sameRounds: z.number().optional(),
    followUps: z.number(),
    signalDeaths: z.number(),
    fleetSignalDeaths: z.number(),
    signalPeriodMs: z.number(),
    backoffMs: z.number(),
    outageMs: z.number().optional(),
  }),
});

/** The part of the settings that decisions depend on. It is journalled, so a view needs no settings file. */
export type Policy = Stored<typeof policySchema>;

/** Nothing is decided under this: it stands until the first `supervisor-started`. */
export const POLICY_BEFORE_A_SUPERVISOR: Policy = {
  workers: 0,
  batch: 1,
  gateWidth: 0,
  gatesDigest: '',
  attended: false,
  fixBaseline: false,
  limits: {
    attempts: 0,
    runTimeMs: 0,
    followUps: 0,
    signalDeaths: 0,
    fleetSignalDeaths: 0,
    signalPeriodMs: 0,
    backoffMs: 0,
  },
};
