// Whether a failed launch is the agent's fault or the item's. No rule here knows what an error says, only whether two
// are alike.

import { escapeRegExp, oneLine } from '../../base/text.js';
import { carriedWork } from '../attempts/earlier-work.js';
import type { Outcome } from '../attempts/outcome.js';
import type { Attempt } from '../attempts/state.js';
import { headline } from '../drift/fingerprint.js';
import type { Event } from '../events.js';
import { hasWorkLeft } from '../run/queries.js';
import type { State } from '../state.js';
import { agentsFor } from './availability.js';
import type { AgentFault } from './fault.js';
import { healthOf } from './health.js';

const MAX_QUOTED_CHARACTERS = 300;

type FaultyOutcome = Extract<Outcome, { kind: 'failed' | 'unusable' }> & { fault: AgentFault };

/** The outcome to record, and the event that goes before it if the agent is at fault. */
export function blameAgent<Given extends Outcome>(
  state: State,
  outcome: Given,
  attempt?: Attempt,
): { outcome: Given | Extract<Outcome, { kind: 'unavailable' }>; events: Event[] } {
  if (!hasFault(outcome) || !isAgentsFault(state, outcome, attempt)) return { outcome, events: [] };
  const { agent, role, standsInFor, kind } = outcome.fault;
  const who = { agent, role, host: attempt?.host };
  const fingerprint = faultFingerprint(outcome, attempt?.item);
  const reason = describeFault(outcome);
  const down: Event = {
    type: 'agent-down',
    ...who,
    standsInFor,
    attempt: attempt?.id,
    reason,
    evidence: outcome.kind === 'failed' ? outcome.evidence || undefined : undefined,
    fingerprint,
    isCertain: kind === 'account' || !attempt || (kind === 'error' && role !== 'worker'),
    refunds: (healthOf(state.agents, who)?.suspects ?? [])
      .filter((suspect) => suspect.fingerprint === fingerprint)
      .map((suspect) => suspect.attempt),
  };
  return { outcome: { kind: 'unavailable', reason, isAgentDown: true }, events: [down] };
}

export function hasFault<Given extends Outcome>(outcome: Given): outcome is Given & FaultyOutcome {
  return (outcome.kind === 'failed' || outcome.kind === 'unusable') && outcome.fault !== undefined;
}

/** A juror that fails so has cast no vote. */
export function failedBeforeWork(outcome: Outcome): boolean {
  return hasFault(outcome) && !outcome.fault.hasUsedTools;
}

function isAgentsFault(state: State, outcome: FaultyOutcome, attempt: Attempt | undefined): boolean {
  const { fault } = outcome;
  if (fault.kind === 'account') return true;
  if (!isBeforeWork(state, fault, attempt)) return false;
  // A run can go on without its scheduler or resolver, so one that fails without a word is not waited for at once.
  const isDispensable = fault.output === '' && (fault.role === 'scheduler' || fault.role === 'resolver');
  if (!attempt) return !isDispensable;

  const health = healthOf(state.agents, { ...fault, host: attempt.host });
  const fingerprint = faultFingerprint(outcome, attempt.item);
  if (health?.outage || health?.unresolved === fingerprint) return true;
  const earlier = health?.failedItems.get(attempt.item);
  if (earlier?.hasControl && earlier.fingerprint === fingerprint) return false;
  if (fault.kind === 'error' || (fault.role !== 'worker' && !isDispensable && fault.kind !== 'no-result'))
    return true;
  // An attempt that began no earlier has got through, so the agent was working.
  if (attempt.startedAt <= (health?.lastGoodStart ?? -1)) return false;

  if (fault.output !== '' && isLastTryBeforeStandIn(state, fault, attempt)) return true;

  const alike = (health?.suspects ?? []).filter(
    (suspect) => suspect.isBeforeWork && suspect.fingerprint === fingerprint,
  );
  const items = new Set([attempt.item, ...alike.map(({ item }) => item)]);
  // Failures that say nothing, or that exit 0, are more often alike by chance.
  const isTelling = fault.kind === 'exit' && fault.output !== '';
  return items.size >= (isTelling && !awaitsControl(state, attempt, items) ? 2 : 3);
}

/** With no other item to compare with, a stand-in is the control. It gets the item before that is parked. */
function isLastTryBeforeStandIn(
  state: State,
  { agent, role, standsInFor }: AgentFault,
  attempt: Attempt,
): boolean {
  const failures = state.plan.items.get(attempt.item)?.failures ?? 0;
  if (standsInFor !== undefined || attempt.host !== undefined || failures + 1 < state.policy.limits.attempts)
    return false;
  const isAlone = state.attempts.running.size === 1 && !hasWorkLeft(state);
  return isAlone && agentsFor(state, agent, role).some((other) => other !== agent);
}

/** Whether the agent is at work on another item, in an attempt that began no earlier. Its end will tell more. */
function awaitsControl({ attempts, plan }: State, attempt: Attempt, failed: Set<string>): boolean {
  const agentOf = ({ item }: Attempt): string | undefined => plan.items.get(item)?.item.agent;
  return [...attempts.running.values()].some(
    (other) =>
      other.kind === 'work' &&
      other.phase !== 'checks' &&
      other.host === attempt.host &&
      other.startedAt >= attempt.startedAt &&
      agentOf(other) === agentOf(attempt) &&
      !failed.has(other.item),
  );
}

/** A command reports no tool calls, so a worker is also judged by whether the attempt's work changed. */
export function isBeforeWork(state: State, fault: AgentFault, attempt: Attempt | undefined): boolean {
  if (fault.hasUsedTools) return false;
  if (fault.role !== 'worker' || !attempt?.work) return true;
  const itemState = state.plan.items.get(attempt.item);
  const carried = itemState && carriedWork(state, itemState, attempt)?.shape;
  return carried !== undefined && carried.forward === attempt.work.shape?.forward;
}

/** Equal for failures that differ only in numbers, ids, paths and the item's own name. */
export function faultFingerprint({ reason, fault }: FaultyOutcome, item?: string): string {
  const line = headline({ reason: '', evidence: fault.output });
  const ownName = item && new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(item)}(?![\\p{L}\\p{N}])`, 'gu');
  const words = oneLine(line, 400)
    .replace(/\S*\/\S*/g, '*')
    .replace(/[\w-]+/g, (word) => (/\d|^\w{20}/.test(word) ? '*' : word));
  const unnamed = ownName ? words.replace(ownName, '*') : words;
  // Short words are left out, since an item named `a` would take that word out of its own message only.
  const pattern = unnamed.match(/\p{L}{3,}/gu)?.join(' ') ?? '';
  return isReportedByCli(fault) ? pattern : `${reason}: ${pattern}`;
}

/** With the agent's own words. */
export function describeFault({ reason, fault }: FaultyOutcome): string {
  if (isReportedByCli(fault) || fault.output === '') return reason;
  const isShort = fault.output.length <= MAX_QUOTED_CHARACTERS;
  const start = isShort ? 0 : fault.output.indexOf(headline({ reason: '', evidence: fault.output }));
  return `${reason}: ${oneLine(fault.output.slice(start), MAX_QUOTED_CHARACTERS)}`;
}

function isReportedByCli({ kind }: AgentFault): boolean {
  return kind === 'account' || kind === 'error';
}
