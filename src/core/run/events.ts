import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { missionSchema } from '../mission/events.js';
import { policySchema } from '../policy.js';
import { freeText, identifier } from '../strings.js';

export const JOURNAL_FORMAT = 1;

export const endSchema = failureSchema.extend({
  state: z.enum(['achieved', 'unmet', 'budget-limited', 'stopped']),
  /** The run stopped for a fault in its environment that the user must fix first. */
  cannotRun: z.boolean().optional(),
  /** The commands that `remedy` recommends, each as a program and its arguments. */
  commands: z.array(z.array(freeText)).optional(),
});

export type End = Stored<typeof endSchema>;

/** The flags that chose the gates, so that a later command can gate its commit in the same way. */
const gateFlagsSchema = z.object({
  gate: z.array(freeText).optional(),
  noGates: z.boolean().optional(),
  knownFailures: z.boolean().optional(),
  config: identifier.optional(),
});
export type GateFlags = Stored<typeof gateFlagsSchema>;

/** The other flags that a run keeps when it is resumed without them, as typed. */
export const keptFlagsSchema = z
  .object({
    workers: identifier,
    target: identifier,
    agent: identifier,
    agentCommand: freeText,
    hold: z.boolean(),
  })
  .partial();
export type KeptFlags = Stored<typeof keptFlagsSchema>;

/** As typed, by the limit's name in the settings. */
const limitFlagsSchema = z.record(z.string(), identifier);
export type LimitFlags = Stored<typeof limitFlagsSchema>;

/** As typed, and false for `--no-…`. A run that is resumed without them keeps them. */
export const publishFlagsSchema = z
  .object({ push: identifier.or(z.literal(false)), pr: z.boolean() })
  .partial();
export type PublishFlags = Stored<typeof publishFlagsSchema>;

/** The breaker pauses the fleet when signals kill too many agents. */
const pausedBySchema = z.enum(['user', 'breaker']);
export type PausedBy = Stored<typeof pausedBySchema>;

export const noticeEvent = event('notice', { level: z.enum(['info', 'warning']), text: freeText });

export const runEvents = [
  event('run-started', {
    format: z.literal(JOURNAL_FORMAT),
    run: identifier,
    target: identifier,
    /** Empty for a mission. */
    plan: identifier,
    /** The project's, where that is not the repository's top. */
    folder: identifier.optional(),
    /** The Taskmaster tag that the run works on, unless that is the file's default. */
    planTag: identifier.optional(),
    mission: missionSchema.optional(),
    /** Where the green line starts. */
    base: identifier,
    key: identifier,
    /** Null for a branch with no commit yet. */
    targetCommit: identifier.nullable(),
  }),
  event('supervisor-started', {
    pid: z.number(),
    rules: policySchema,
    gateFlags: gateFlagsSchema.optional(),
    limitFlags: limitFlagsSchema.optional(),
    publishFlags: publishFlagsSchema.optional(),
    keptFlags: keptFlagsSchema.optional(),
  }),
  /** Marks the time since the last event as downtime, which does not count as time alive. */
  event('journal-opened', {}),
  event('rules-changed', { rules: policySchema }),
  /** Keeps the count of time alive going while nothing else happens. */
  event('heartbeat', {}),
  noticeEvent,
  /** Older journals lack `by`. */
  event('run-paused', { reason: freeText, by: pausedBySchema.optional() }),
  event('run-resumed', {}),
  event('run-ending', { end: endSchema }),
  event('run-ended', { end: endSchema }),
] as const;
