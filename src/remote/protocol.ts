// All that a supervisor and a host say to each other. Names and progress go through Temporal. Job specs, reports and
// code go through git, as JSON commits, which refs and stored fields call parcels.

import { z } from 'zod';
import { agentWorkedEvent } from '../core/agents/events.js';
import { assignmentSchema } from '../core/attempts/assignment.js';
import { attemptEvents } from '../core/attempts/events.js';
import { outcomeSchema } from '../core/attempts/outcome.js';
import type { Stored } from '../core/define-event.js';
import { gateResultSchema } from '../core/gates/events.js';
import { noticeEvent } from '../core/run/events.js';
import { usageSchema } from '../core/run/usage.js';
import { liveSchema } from '../core/views/live.js';
import { gateJobSchema } from '../engine/gates/gate-job.js';
import { sharedSettingsSchema } from './shared-settings.js';

/** Raised with any change here that the other side could misread. */
export const PROTOCOL = 1;

const name = z.string().regex(/^\w[\w-]*$/);
const commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const innerPath = z
  .string()
  .refine((path) => path.split('/').every((part) => !/^(\.\.|\.git|)$/i.test(part)));

/** A place in the fleet, for the first idle host that takes it. */
export const invitationSchema = z.object({
  protocol: z.literal(PROTOCOL),
  /** The host takes its jobs from here. */
  queue: z.string(),
  silenceMs: z.number(),
});
export type Invitation = z.infer<typeof invitationSchema>;

export const hostNameSchema = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,39}$/u);

/** A host's heartbeat. */
export const hostHeartbeatSchema = z.object({
  name: hostNameSchema,
  /** The id of the host's clone, and that of the one process which is using it. */
  clone: z.string(),
  process: z.string(),
  workers: z.int().min(0),
  /** The sizes that differ from the run's. */
  slots: z.record(z.string(), z.int().min(1)),
  slotUse: liveSchema.shape.slots,
  isLeaving: z.boolean(),
});
export type HostHeartbeat = z.infer<typeof hostHeartbeatSchema>;

/** Names a job. `parcel` is the JSON commit that holds its spec. */
export const jobRefSchema = z.object({ run: name, job: name, parcel: commit });
export type JobRef = z.infer<typeof jobRefSchema>;

export const jobTaskSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('attempt'),
    attempt: z.object({
      id: z.int(),
      item: z.string(),
      number: z.int(),
      worker: z.int().min(1),
      base: commit,
    }),
    assignment: assignmentSchema,
  }),
  z.object({ kind: z.literal('gate'), gate: gateJobSchema }),
  /** A new host's first job. `isGreen`: the commit has passed these gates on another machine. */
  z.object({ kind: z.literal('admission'), gate: gateJobSchema, isGreen: z.boolean() }),
]);
export type JobTask = Stored<typeof jobTaskSchema>;

export const jobSpecSchema = z.object({
  task: jobTaskSchema,
  settings: sharedSettingsSchema,
  /** In base64: the prompts, specs and instructions that no commit holds. */
  files: z.record(innerPath, z.string()),
  /** The untracked files that worktrees get. Those that are not among `files` are the host's to provide. */
  copies: z.array(innerPath),
});
export type JobSpec = Omit<z.infer<typeof jobSpecSchema>, 'task'> & { task: JobTask };

export const relayedEventSchema = z.discriminatedUnion('type', [
  ...attemptEvents,
  agentWorkedEvent,
  noticeEvent,
]);
export type RelayedEvent = z.infer<typeof relayedEventSchema>;

/** An attempt's heartbeat. Each holds all progress since the start, because Temporal keeps only the latest. */
export const progressSchema = z.object({
  activity: z.string().optional(),
  /** By role, in the order that they spent. */
  usage: z.record(z.string(), usageSchema),
  events: z.array(relayedEventSchema),
});
export type Progress = z.infer<typeof progressSchema>;

export const attemptReportSchema = progressSchema.extend({
  outcome: outcomeSchema,
  slotWaitMs: z.number(),
  /** How long the host's own login is at its usage limit, with no stand-in. */
  restMs: z.number().optional(),
  log: z.string(),
});
export type AttemptReport = Stored<typeof attemptReportSchema>;

export const gateReportSchema = z.object({
  result: gateResultSchema,
  /** The host's agents are billed by the token. */
  isMetered: z.boolean(),
  log: z.string(),
});
export type GateReport = Stored<typeof gateReportSchema>;

/** Its commit names the queue of invitations, so a host is only ever invited to runs whose code it can fetch. */
export const PROJECT_REF = 'refs/supervise/project';

export function invitationQueue(project: string): string {
  return `supervise-${project.slice(0, 12)}`;
}

export function transferRefPrefix(run: string, direction: 'orders' | 'reports'): string {
  return `refs/supervise/parcels/${run}/${direction}`;
}
