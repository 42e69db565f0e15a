import { listOf, oneLine, plural } from '../../base/text.js';
import type { Event } from '../events.js';
import type { DriftPolicy } from '../policy.js';
import type { State } from '../state.js';
import type { Drift } from './events.js';
import { headline } from './fingerprint.js';

/** Drift that was detected, before its response is decided. */
export type DriftFinding = Omit<Drift, 'id' | 'status'>;

type Detector = (state: State, thresholds: DriftPolicy) => DriftFinding | undefined;

const DETECTORS: Detector[] = [
  sameFailure,
  stalled,
  mostlyParked,
  goalFails,
  specsChanged,
  undone,
  runawayFollowUps,
];

export function detectDrift(state: State): DriftFinding | undefined {
  const { drift } = state.policy;
  if (!drift) return undefined;
  // One regeneration answers all that is wrong with the plan, so the tallies wait until it is done.
  const isRegenerating = state.drift.noticed.some(
    ({ status, response }) => (status === 'pending' || status === 'asking') && response === 'regenerate',
  );
  for (const detect of DETECTORS) {
    const finding = detect(state, drift);
    if (finding && !(isRegenerating && finding.response === 'regenerate')) return finding;
  }
  return undefined;
}

export function driftNoticed(state: State, finding: DriftFinding, status = statusFor(state, finding)): Event {
  return { type: 'drift-noticed', drift: { ...finding, id: state.drift.noticed.length + 1, status } };
}

/** Whether `limits.replans` has room. A response that waits for the user's approval reserves one. */
export function mayReplan({ policy, scheduler, drift }: State): boolean {
  const asking = drift.noticed.filter(({ status }) => status === 'asking').length;
  return policy.hasScheduler === true && scheduler.replans + asking < (policy.limits.replans ?? 0);
}

function statusFor(state: State, { signal }: DriftFinding): Drift['status'] {
  if (!mayReplan(state)) return 'reported';
  return state.policy.drift?.ask.includes(signal) ? 'asking' : 'pending';
}

function sameFailure({ drift }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  for (const [fingerprint, { items, failure, isNoticed }] of drift.tallies.failures) {
    if (isNoticed || thresholds.sameFailure === undefined || items.size < thresholds.sameFailure) continue;
    const reason = `${listOf([...items])} fail in the same way: ${oneLine(headline(failure))}`;
    return {
      signal: 'sameFailure',
      response: 'fix',
      reason,
      evidence: failure.evidence,
      items: [...items],
      fingerprint,
    };
  }
  return undefined;
}

function stalled({ drift, attempts, queue }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  const failures = drift.tallies.failuresSinceLanding;
  // Failures come back sooner than work does, so a wide fleet is judged only once it has had time to land some.
  const isEarly = failures.length < attempts.running.size || queue.waiting.length + queue.chain.length > 0;
  if (thresholds.stalled === undefined || failures.length < thresholds.stalled || isEarly) return undefined;
  return regenerate('stalled', `nothing has landed in ${plural(failures.length, 'attempt')}`, {
    items: [...new Set(failures.map(({ item }) => item))],
    evidence: failures
      .slice(-20)
      .map(({ item, reason }) => `${item}: ${oneLine(reason)}`)
      .join('\n'),
  });
}

function mostlyParked({ drift, plan }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  if (thresholds.parked === undefined) return undefined;
  const recent = drift.tallies.recent.slice(-thresholds.parked);
  const parked = recent
    .filter(({ item, isParked }) => isParked && plan.items.get(item)?.status === 'parked')
    .map(({ item }) => item);
  if (parked.length * 2 <= thresholds.parked) return undefined;
  return regenerate('parked', `${parked.length} of the last ${plural(recent.length, 'item')} were parked`, {
    items: parked,
    evidence: parked.map((id) => `${id}: ${oneLine(plan.items.get(id)?.parked?.reason ?? '')}`).join('\n'),
  });
}

function goalFails({ line, gates, drift }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  if (
    !thresholds.goal ||
    !gates.goal?.failure ||
    gates.goal.key !== line.key ||
    drift.tallies.goalKey === line.key
  )
    return undefined;
  return regenerate('goal', `the plan is done, but ${gates.goal.failure.reason}`, {
    evidence: gates.goal.failure.evidence,
  });
}

function specsChanged({ drift }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  const { changedSpecs } = drift.tallies;
  if (!thresholds.specs || changedSpecs.length === 0) return undefined;
  return regenerate('specs', `the specs changed: ${listOf(changedSpecs)}`, {
    evidence: changedSpecs.slice(0, 100).join('\n'),
  });
}

function undone({ drift }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  if (!thresholds.undo || !drift.tallies.undone) return undefined;
  const { item, by } = drift.tallies.undone;
  return regenerate('undo', `${by} exactly undid ${item}`, { items: [item, by] });
}

function runawayFollowUps({ drift, queue }: State, thresholds: DriftPolicy): DriftFinding | undefined {
  const { followUps, landings } = drift.tallies;
  const { waiting, chain } = queue;
  if (thresholds.followUps === undefined || followUps.length < thresholds.followUps) return undefined;
  const landing = [...waiting, ...chain.map(({ entry }) => entry)].filter(
    ({ kind }) => kind === 'item',
  ).length;
  if (followUps.length <= landings + landing) return undefined;
  const reason = `${plural(followUps.length, 'follow-up')} came of ${plural(landings + landing, 'finished item')}`;
  return regenerate('followUps', reason, { items: followUps });
}

function regenerate(signal: Drift['signal'], reason: string, more: Partial<DriftFinding>): DriftFinding {
  return { signal, response: 'regenerate', reason, items: [], ...more };
}
