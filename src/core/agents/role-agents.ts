import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { identifier } from '../strings.js';

const name = identifier;

/** Which agent has which role, by name. The core needs this only to know what an outage or a usage limit delays. */
export const roleAgentsSchema = z.object({
  worker: name,
  /** By what an item's `agent:` says. */
  named: z.record(z.string(), name),
  escalate: name.optional(),
  roles: z.record(z.string(), name),
  /** Those who review each attempt. */
  jurors: z.array(name),
  /** The reviewer, if the settings name none. */
  defaultReviewer: name.optional(),
  /** Those who compare a gauntlet's pieces with their bars. */
  critics: z.array(name).optional(),
  /** `isWorkerOnly`: the fallback is a shell command, which may not know how to answer in another role. */
  fallback: z.object({ name, isWorkerOnly: z.boolean() }).optional(),
});
export type RoleAgents = Stored<typeof roleAgentsSchema>;

export function fallbackFor(casting: RoleAgents | undefined, role: string): string | undefined {
  const fallback = casting?.fallback;
  return fallback && (role === 'worker' || !fallback.isWorkerOnly) ? fallback.name : undefined;
}
