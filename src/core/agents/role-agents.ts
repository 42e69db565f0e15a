import { z } from 'zod';
import type { Stored } from '../define-event.js';
import type { Role } from './roles.js';

const name = z.string();

/** Which agent does what, by name. The core needs it only to know whom a usage limit holds up. */
export const roleAgentsSchema = z.object({
  worker: name,
  /** By what an item's `agent:` says. */
  named: z.record(z.string(), name),
  escalate: name.optional(),
  roles: z.record(z.string(), name),
  /** Those who review each attempt. */
  jurors: z.array(name),
  /** Those who compare a gauntlet's pieces with their bars. */
  critics: z.array(name).optional(),
  /** `isWorkerOnly`: a command need not know how to answer in another role. */
  fallback: z.object({ name, isWorkerOnly: z.boolean() }).optional(),
});
export type RoleAgents = Stored<typeof roleAgentsSchema>;

export function fallbackFor(casting: RoleAgents | undefined, role: Role): string | undefined {
  const fallback = casting?.fallback;
  return fallback && (role === 'worker' || !fallback.isWorkerOnly) ? fallback.name : undefined;
}
