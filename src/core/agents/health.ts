import type { DeepReadonly } from '../../base/deep-readonly.js';

/** An agent in one role on one machine. A role has flags and prompts of its own, and a host has its own login. */
export interface AgentRole {
  agent: string;
  role: string;
  host?: string;
}

export interface AgentHealth extends AgentRole {
  outage?: AgentOutage;
  /** The fingerprint of the last outage, until the agent works again. It outlasts a restart, as `outage` does not. */
  unresolved?: string;
  /** Its latest sign of work ended an outage. */
  wasDown?: boolean;
  /** The failed probes since it last finished a launch, and one for each outage. They set the back-off. */
  failures: number;
  /** The charged attempts that an outage would refund. */
  suspects: { attempt: number; item: string; fingerprint: string; isBeforeWork: boolean; endedAt: number }[];
  /** By item: its last failure before any work. With `hasControl`, the agent has since worked on another item. */
  failedItems: Map<string, { fingerprint: string; startedAt: number; hasControl: boolean }>;
  /** When the latest attempt that it worked in had started. */
  lastGoodStart?: number;
}

export interface AgentOutage {
  reason: string;
  evidence?: string;
  standsInFor?: string;
  /** It is not tried before this. */
  until: number;
  /** The one attempt that is trying it now. */
  probe?: number;
  /** How often it has failed, counting only the first failure and the probes. */
  tries: number;
  isCertain: boolean;
  /** The last event about it was its first. */
  isNew: boolean;
}

export type DownAgent = DeepReadonly<AgentHealth & { outage: AgentOutage }>;

interface HasHealth {
  health: ReadonlyMap<string, DeepReadonly<AgentHealth>>;
}

export function healthKey({ agent, role, host }: AgentRole): string {
  return JSON.stringify([agent, role, host]);
}

export function healthOf({ health }: HasHealth, who: AgentRole): DeepReadonly<AgentHealth> | undefined {
  return health.size === 0 ? undefined : health.get(healthKey(who));
}

export function downAgents({ health }: HasHealth): DownAgent[] {
  return [...health.values()].filter((each): each is DownAgent => each.outage !== undefined);
}

/** Whether an agent that is down may be tried: by its probe, or by a new one once its back-off is over. */
export function mayTry(outage: DeepReadonly<AgentOutage>, now: number, attempt?: number): boolean {
  return outage.probe === undefined ? outage.until <= now : outage.probe === attempt;
}
