import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { missionSchema } from '../mission/events.js';
import { policySchema } from '../policy.js';

export const JOURNAL_FORMAT = 1;

export const endSchema = failureSchema.extend({
  state: z.enum(['achieved', 'unmet', 'budget-limited', 'stopped']),
  /** The run stopped for a fault in its environment that the user must fix first. */
  cannotRun: z.boolean().optional(),
  /** The commands that `remedy` recommends, each as a program and its arguments. */
  commands: z.array(z.array(z.string())).optional(),
});

export type End = Stored<typeof endSchema>;

/** The flags that chose the gates, so that a later command can gate its commit in the same way. */
const gateFlagsSchema = z.object({
  gate: z.array(z.string()).optional(),
  noGates: z.boolean().optional(),
  knownFailures: z.boolean().optional(),
  config: z.string().optional(),
});
export type GateFlags = Stored<typeof gateFlagsSchema>;

/** As typed, by the limit's name in the settings. A mission that is resumed with no flags keeps them. */
const limitFlagsSchema = z.record(z.string(), z.string());
export type LimitFlags = Stored<typeof limitFlagsSchema>;

/** As typed, and false for `--no-…`. A run that is resumed without them keeps them. */
export const publishFlagsSchema = z
  .object({ push: z.string().or(z.literal(false)), pr: z.boolean() })
  .partial();
export type PublishFlags = Stored<typeof publishFlagsSchema>;

/** The breaker pauses the fleet when signals kill too many agents. */
const pausedBySchema = z.enum(['user', 'breaker']);
export type PausedBy = Stored<typeof pausedBySchema>;

export const noticeEvent = event('notice', { level: z.enum(['info', 'warning']), text: z.string() });

export const runEvents = [
  event('run-started', {
    format: z.literal(JOURNAL_FORMAT),
    run: z.string(),
    target: z.string(),
    /** Empty for a mission. */
    plan: z.string(),
    mission: missionSchema.optional(),
    /** Where the green line starts. */
    base: z.string(),
    key: z.string(),
    /** Null for a branch with no commit yet. */
    targetCommit: z.string().nullable(),
  }),
  event('supervisor-started', {
    pid: z.number(),
    rules: policySchema,
    gateFlags: gateFlagsSchema.optional(),
    limitFlags: limitFlagsSchema.optional(),
    publishFlags: publishFlagsSchema.optional(),
  }),
  /** Marks the time since the last event as downtime, which does not count as time alive. */
  event('journal-opened', {}),
  event('rules-changed', { rules: policySchema }),
  /** Keeps the count of time alive going while nothing else happens. */
  event('heartbeat', {}),
  noticeEvent,
  /** Older journals lack `by`. */
  event('run-paused', { reason: z.string(), by: pausedBySchema.optional() }),
  event('run-resumed', {}),
  event('run-ending', { end: endSchema }),
  event('run-ended', { end: endSchema }),
] as const;
