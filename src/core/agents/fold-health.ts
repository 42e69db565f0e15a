import type { Attempt } from '../attempts/state.js';
import { forgetItemFailures } from '../drift/tallies.js';
import type { EventOf } from '../events.js';
import { refundAttempt } from '../outage/refund.js';
import type { Reducers } from '../reducers.js';
import { backoffMs } from '../run/backoff.js';
import type { MutableState } from '../state.js';
import { agentsFor, wouldProbe } from './availability.js';
import { faultFingerprint, hasFault, isBeforeWork } from './blame.js';
import { type AgentHealth, type AgentRole, downAgents, healthKey } from './health.js';

/** `limits.backoff` may be 0, and a probe starts a process. */
const MIN_BACKOFF_MS = 50;
/** With a stand-in at work there is no hurry: the back-off starts at about a minute by default. */
const DOUBLINGS_WITH_STAND_IN = 6;
const MAX_SUSPECTS = 200;

export const agentReducers = {
  'agent-worked': noteAgentWorked,

  'agent-down': (state, event) => {
    const { reason, evidence, standsInFor, attempt, refunds, isCertain, at } = event;
    const health = healthFor(state, event);
    for (const id of refunds) refund(state, id, reason);
    health.suspects = health.suspects.filter((suspect) => !refunds.includes(suspect.attempt));
    health.unresolved = event.fingerprint;
    const running = attempt === undefined ? undefined : state.attempts.running.get(attempt);
    if (running) noteFailedItem(health, running, event.fingerprint);

    const last = health.outage;
    // Attempts that were already under way meet the same outage, and do not lengthen it.
    if (last && (last.probe === undefined ? at < last.until : last.probe !== attempt)) {
      last.isNew = false;
      return;
    }
    health.failures += 1;
    const tries = (last?.tries ?? 0) + 1;
    health.outage = { reason, evidence, standsInFor, until: at, tries, isCertain, isNew: !last };
    health.outage.until += waitMs(state, health);
  },
} satisfies Partial<Reducers>;

export function noteAgentWorked(
  state: MutableState,
  { agent, role, attempt: id, isFinished }: Omit<EventOf<'agent-worked'>, 'type' | 'at'>,
): void {
  const attempt = id === undefined ? undefined : state.attempts.byId.get(id);
  const health = healthFor(state, { agent, role, host: attempt?.host });
  if (attempt?.host === undefined) state.agents.worked.add(agent);
  health.wasDown = health.outage !== undefined;
  health.outage = undefined;
  health.unresolved = undefined;
  if (isFinished) health.failures = 0;
  if (!attempt) return;

  health.lastGoodStart = Math.max(health.lastGoodStart ?? 0, attempt.startedAt);
  health.suspects = health.suspects.filter(({ endedAt }) => endedAt > attempt.startedAt);
  const passing = health.failedItems.get(attempt.item)?.fingerprint;
  for (const [item, failed] of health.failedItems) {
    // A failure that went away for this item is no sign of a fault in the others that met it.
    if (failed.fingerprint === passing) health.failedItems.delete(item);
    else if (failed.startedAt <= attempt.startedAt) failed.hasControl = true;
  }
}

/** An attempt that starts once an agent's back-off is over is its probe. */
export function noteProbe(state: MutableState, attempt: Attempt): void {
  const itemState = state.plan.items.get(attempt.item);
  const probed = downAgents(state.agents).filter(
    (down) =>
      itemState && down.host === attempt.host && wouldProbe(state, down, itemState, attempt.startedAt),
  );
  for (const down of probed) {
    const { outage } = healthFor(state, down);
    if (outage) outage.probe = attempt.id;
  }
}

/** Frees the probe's place, and keeps a charged failure in case it turns out to be the agent's. */
export function noteAttemptEnd(state: MutableState, attempt: Attempt, at: number): void {
  for (const { outage } of state.agents.health.values())
    if (outage?.probe === attempt.id) outage.probe = undefined;
  const { outcome, id, item, host } = attempt;
  if (outcome?.kind !== 'failed' || !hasFault(outcome)) return;
  const health = healthFor(state, { ...outcome.fault, host });
  const fingerprint = faultFingerprint(outcome, item);
  const suspect = {
    attempt: id,
    item,
    fingerprint,
    isBeforeWork: isBeforeWork(state, outcome.fault, attempt),
  };
  health.suspects = [...health.suspects, { ...suspect, endedAt: at }].slice(-MAX_SUSPECTS);
  if (suspect.isBeforeWork) noteFailedItem(health, attempt, fingerprint);
}

function noteFailedItem(health: AgentHealth, { item, startedAt }: Attempt, fingerprint: string): void {
  const earlier = health.failedItems.get(item);
  const hasControl =
    (earlier?.hasControl && earlier.fingerprint === fingerprint) || startedAt <= (health.lastGoodStart ?? -1);
  health.failedItems.set(item, { fingerprint, startedAt, hasControl });
}

function refund(state: MutableState, id: number, reason: string): void {
  const itemState = refundAttempt(state, id, () => ({ kind: 'unavailable', reason, isAgentDown: true }));
  if (!itemState) return;
  if (state.scheduler.splits.delete(itemState.item.id)) state.scheduler.replans -= 1;
  forgetItemFailures(state.drift.tallies, itemState.item.id);
}

function waitMs(state: MutableState, { agent, role, host, failures }: AgentHealth): number {
  const hasStandIn =
    host === undefined &&
    agentsFor(state, agent, role).some(
      (other) => !state.agents.health.get(healthKey({ agent: other, role }))?.outage,
    );
  const { limits } = state.policy;
  return backoffMs(
    { ...limits, backoffMs: Math.max(limits.backoffMs, MIN_BACKOFF_MS) },
    failures + (hasStandIn ? DOUBLINGS_WITH_STAND_IN : 0),
  );
}

function healthFor({ agents }: MutableState, { agent, role, host }: AgentRole): AgentHealth {
  const key = healthKey({ agent, role, host });
  const health = agents.health.get(key) ?? {
    agent,
    role,
    host,
    failures: 0,
    suspects: [],
    failedItems: new Map(),
  };
  agents.health.set(key, health);
  return health;
}
