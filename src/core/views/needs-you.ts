import { readyItems } from '../attempts/dispatch.js';
import { decide } from '../decide.js';
import { adviceOn } from '../drift/advice.js';
import { hasTrialsLeft } from '../gauntlet/decide.js';
import type { ItemState } from '../plan/state.js';
import { publishingNeeds, remoteBranch } from '../publish/queries.js';
import { whyNotAchieved, whyTargetIsBlocked } from '../run/blockers.js';
import { nextQuestion } from '../scheduler/decide.js';
import type { State } from '../state.js';

const PERSONS_OWN_PAUSE = 'a person paused it';

/** Something that only a person can move on. */
export interface Need {
  kind:
    | 'conflict'
    | 'question'
    | 'parked'
    | 'target'
    | 'remote'
    | 'paused'
    | 'stalled'
    | 'drift'
    | 'approval';
  /** An item's id, or the name of the target or the remote's branch. Absent where it is about the whole run. */
  subject?: string;
  reason: string;
  remedy?: string;
}

/** What holds up the whole run comes first, then what is quickest to answer. */
export function needsYou(state: State): Need[] {
  const parked: Need[] = [];
  for (const itemState of state.plan.backlog)
    if (itemState.status === 'parked') parked.push(itemNeed(itemState));
  const needs = [
    ...breakerPause(state),
    ...stuckTarget(state),
    ...stuckRemote(state),
    ...openDrift(state),
    ...parked.filter(({ kind }) => kind !== 'parked'),
    ...parked.filter(({ kind }) => kind === 'parked'),
  ];
  return needs.length > 0 ? needs : stall(state);
}

function itemNeed({ item, parked }: ItemState): Need {
  const kind = parked?.kind === 'conflict' || parked?.kind === 'question' ? parked.kind : 'parked';
  return { kind, subject: item.id, reason: parked?.reason ?? '' };
}

/** Drift that waits for a yes, and the latest that got no response and that no landing has outdated. */
function openDrift(state: State): Need[] {
  const { noticed, tallies } = state.drift;
  const reported = noticed.findLast(
    ({ status, at }) => status === 'reported' && at >= (tallies.lastLandingAt ?? 0),
  );
  return [...noticed.filter(({ status }) => status === 'asking'), ...(reported ? [reported] : [])].map(
    (drift) => ({
      kind: drift.status === 'asking' ? 'approval' : 'drift',
      reason: drift.reason,
      remedy: adviceOn(drift),
    }),
  );
}

function breakerPause({ run }: State): Need[] {
  return run.paused === undefined || run.paused === PERSONS_OWN_PAUSE
    ? []
    : [{ kind: 'paused', reason: run.paused }];
}

function stuckTarget(state: State): Need[] {
  const stuck = whyTargetIsBlocked(state);
  if (!stuck) return [];
  const { name, conflicts, relation } = state.target;
  const kind = conflicts && relation !== 'rewritten' ? 'conflict' : 'target';
  return [{ kind, subject: name, reason: stuck.reason, remedy: stuck.remedy }];
}

function stuckRemote(state: State): Need[] {
  const kind = state.remote.conflicts ? 'conflict' : 'remote';
  return publishingNeeds(state).map(({ reason, remedy }) => ({
    kind,
    subject: remoteBranch(state),
    reason,
    remedy,
  }));
}

/** An attended run idles where any other would end as unmet, such as behind a skipped item or a failing goal. */
function stall(state: State): Need[] {
  const isBusy =
    state.attempts.running.size +
      state.gates.running.size +
      state.queue.waiting.length +
      state.queue.chain.length >
    0;
  if (
    isBusy ||
    state.line.move ||
    state.scheduler.consult ||
    state.repair.search?.isRunning ||
    nextQuestion(state)
  )
    return [];
  // A viewer also sees the moments between an event and what is decided on it.
  if (state.run.ending || state.run.ended || decide(state, state.run.lastEventAt).length > 0) return [];
  if (hasTrialsLeft(state)) return [];
  if (!readyItems(state, Number.POSITIVE_INFINITY).next().done) return [];
  const blocker = whyNotAchieved(state);
  return blocker
    ? [{ kind: 'stalled', reason: `nothing can start: ${blocker.reason}`, remedy: blocker.remedy }]
    : [];
}
