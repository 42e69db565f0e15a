import { listOf, oneLine, plural } from '../../base/text.js';
import type { Event } from '../events.js';
import type { DriftPolicy } from '../policy.js';
import type { State } from '../state.js';
import type { Drift } from './events.js';
import { headline } from './fingerprint.js';

/** Drift, before it is settled what may be done about it. */
export type DriftFinding = Omit<Drift, 'id' | 'status'>;

type Detector = (state: State, rules: DriftPolicy) => DriftFinding | undefined;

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
  const isRegenerating = state.drifts.some(
    ({ status, response }) => (status === 'pending' || status === 'asking') && response === 'regenerate',
  );
  for (const detect of DETECTORS) {
    const finding = detect(state, drift);
    if (finding && !(isRegenerating && finding.response === 'regenerate')) return finding;
  }
  return undefined;
}

export function driftNoticed(state: State, finding: DriftFinding, status = statusFor(state, finding)): Event {
  return { type: 'drift-noticed', drift: { ...finding, id: state.drifts.length + 1, status } };
}

/** A response that waits for a person's yes has its replan set aside. */
export function mayReplan({ policy, replans, drifts }: State): boolean {
  const asking = drifts.filter(({ status }) => status === 'asking').length;
  return policy.hasScheduler === true && replans + asking < (policy.limits.replans ?? 0);
}

function statusFor(state: State, { signal }: DriftFinding): Drift['status'] {
  if (!mayReplan(state)) return 'reported';
  return state.policy.drift?.ask.includes(signal) ? 'asking' : 'pending';
}

function sameFailure({ watch }: State, rules: DriftPolicy): DriftFinding | undefined {
  for (const [fingerprint, { items, failure, isNoticed }] of watch.failures) {
    if (isNoticed || rules.sameFailure === undefined || items.size < rules.sameFailure) continue;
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

function stalled({ watch, running, waiting, chain }: State, rules: DriftPolicy): DriftFinding | undefined {
  const failures = watch.failuresSinceLanding;
  // Failures come back sooner than work does, so a wide fleet is judged only once it has had time to land some.
  const isEarly = failures.length < running.size || waiting.length + chain.length > 0;
  if (rules.stalled === undefined || failures.length < rules.stalled || isEarly) return undefined;
  return regenerate('stalled', `nothing has landed in ${plural(failures.length, 'attempt')}`, {
    items: [...new Set(failures.map(({ item }) => item))],
    evidence: failures
      .slice(-20)
      .map(({ item, reason }) => `${item}: ${oneLine(reason)}`)
      .join('\n'),
  });
}

function mostlyParked({ watch, items }: State, rules: DriftPolicy): DriftFinding | undefined {
  if (rules.parked === undefined) return undefined;
  const recent = watch.recent.slice(-rules.parked);
  const parked = recent
    .filter(({ item, isParked }) => isParked && items.get(item)?.status === 'parked')
    .map(({ item }) => item);
  if (parked.length * 2 <= rules.parked) return undefined;
  return regenerate('parked', `${parked.length} of the last ${plural(recent.length, 'item')} were parked`, {
    items: parked,
    evidence: parked.map((id) => `${id}: ${oneLine(items.get(id)?.parked?.reason ?? '')}`).join('\n'),
  });
}

function goalFails({ goal, line, watch }: State, rules: DriftPolicy): DriftFinding | undefined {
  if (!rules.goal || !goal?.failure || goal.key !== line.key || watch.goalKey === line.key) return undefined;
  return regenerate('goal', `the plan is done, but ${goal.failure.reason}`, {
    evidence: goal.failure.evidence,
  });
}

function specsChanged({ watch: { changedSpecs } }: State, rules: DriftPolicy): DriftFinding | undefined {
  if (!rules.specs || changedSpecs.length === 0) return undefined;
  return regenerate('specs', `the specs changed: ${listOf(changedSpecs)}`, {
    evidence: changedSpecs.slice(0, 100).join('\n'),
  });
}

function undone({ watch }: State, rules: DriftPolicy): DriftFinding | undefined {
  if (!rules.undo || !watch.undone) return undefined;
  const { item, by } = watch.undone;
  return regenerate('undo', `${by} exactly undid ${item}`, { items: [item, by] });
}

function runawayFollowUps(
  { watch: { followUps, landings }, waiting, chain }: State,
  rules: DriftPolicy,
): DriftFinding | undefined {
  if (rules.followUps === undefined || followUps.length < rules.followUps) return undefined;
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
