import { describeDownAgent } from '../agents/describe.js';
import { downAgents } from '../agents/health.js';
import { decide } from '../decide.js';
import { driftRemedy } from '../drift/advice.js';
import { hasTrialsLeft } from '../gauntlet/decide.js';
import { describeOutage } from '../outage/describe.js';
import { awaitedDecision } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { unparkCommands } from '../plan/unpark.js';
import { publishingBlockers, remoteBranch } from '../publish/queries.js';
import { whyNotAchieved, whyTargetIsBlocked } from '../run/blockers.js';
import type { End } from '../run/events.js';
import { hasWorkLeft, isBusy } from '../run/queries.js';
import { type CommandLine, itemCommand, type Remedy } from '../run/remedy.js';
import { nextQuestion } from '../scheduler/decide.js';
import type { State } from '../state.js';
import { savedWorkRef } from './explain.js';

/** Something that waits for the user. `commands` is absent or empty where no command of itself would settle it. */
export interface Need extends Partial<Remedy> {
  kind:
    | 'conflict'
    | 'question'
    | 'held'
    | 'taken'
    | 'parked'
    | 'target'
    | 'remote'
    | 'paused'
    | 'outage'
    | 'stalled'
    | 'ended'
    | 'drift'
    | 'approval';
  /** An item's id, or the name of the target or the remote's branch. Absent for a need of the whole run. */
  subject?: string;
  subjectKind?: 'item' | 'target' | 'remote';
  reason: string;
  evidence?: string;
  /** Commands that show what went wrong, and change nothing. */
  inspect?: readonly CommandLine[];
}

/** All that waits for the user: what holds up the whole run, then the parked items in plan order. */
export function needsYou(state: State): Need[] {
  const [target, remote] = [targetNeeds(state), remoteNeeds(state)];
  const needs = [
    ...pauseNeeds(state),
    ...outageNeeds(state),
    ...target,
    ...endNeeds(state, [...target, ...remote]),
    ...remote,
    ...driftNeeds(state),
  ];
  for (const itemState of state.plan.backlog)
    if (itemState.status === 'parked') needs.push(itemNeed(itemState));
  return needs.length > 0 ? needs : stallNeeds(state);
}

function itemNeed(itemState: ItemState): Need {
  const { item, parked } = itemState;
  const ref = savedWorkRef(itemState);
  return {
    kind: awaitedDecision(itemState) ?? 'parked',
    subject: item.id,
    subjectKind: 'item',
    reason: parked?.reason ?? '',
    commands: unparkCommands(itemState).slice(0, 1),
    inspect:
      parked?.kind === 'held'
        ? [itemCommand('diff', item.id)]
        : [itemCommand('logs', item.id), ...(ref ? [['git', 'show', ref]] : [])],
  };
}

/** Each drift that awaits approval, and the latest that got no response, unless something has landed since. */
function driftNeeds(state: State): Need[] {
  const { noticed, tallies } = state.drift;
  const reported = noticed.findLast(
    ({ status, at }) => status === 'reported' && at >= (tallies.lastLandingAt ?? 0),
  );
  return [...noticed.filter(({ status }) => status === 'asking'), ...(reported ? [reported] : [])].map(
    (drift) => ({
      kind: drift.status === 'asking' ? 'approval' : 'drift',
      reason: drift.reason,
      ...driftRemedy(drift),
    }),
  );
}

/** The user must first find what kills the agents. `nextAction` then has the command that ends any pause. */
function pauseNeeds({ run: { paused } }: State): Need[] {
  return paused?.by === 'breaker' ? [{ kind: 'paused', reason: paused.reason }] : [];
}

function outageNeeds(state: State): Need[] {
  if (state.run.ended) return [];
  return [describeOutage(state), ...downAgents(state.agents).map(describeDownAgent)].flatMap((outage) =>
    outage ? [{ kind: 'outage', ...outage }] : [],
  );
}

function targetNeeds(state: State): Need[] {
  const blocker = whyTargetIsBlocked(state);
  if (!blocker) return [];
  const { name, conflicts, relation } = state.target;
  const kind = conflicts && relation !== 'rewritten' ? 'conflict' : 'target';
  return [{ ...needFrom(kind, blocker), subject: name, subjectKind: 'target' }];
}

function remoteNeeds(state: State): Need[] {
  const kind = state.remote.conflicts ? 'conflict' : 'remote';
  return publishingBlockers(state).map((blocker) => ({
    ...needFrom(kind, blocker),
    subject: remoteBranch(state),
    subjectKind: 'remote',
  }));
}

/** An end is left out if it only counts the parked items, or quotes a need that is `listed` already. */
function endNeeds({ run: { ended } }: State, listed: Need[]): Need[] {
  if (!ended || !(ended.remedy || ended.evidence || ended.cannotRun)) return [];
  return listed.some(({ reason }) => ended.reason.includes(reason)) ? [] : [needFrom('ended', ended)];
}

/** An attended run idles where any other would end as unmet, such as behind a skipped item or a failing goal. */
function stallNeeds(state: State): Need[] {
  const { queue, run } = state;
  if (run.ending || run.ended || isBusy(state) || queue.waiting.length + queue.chain.length > 0) return [];
  // A viewer also sees the state between an event and the decision that follows it, which is no stall.
  if (nextQuestion(state) || decide(state, run.lastEventAt).length > 0) return [];
  if (hasTrialsLeft(state) || hasWorkLeft(state)) return [];
  const blocker = whyNotAchieved(state);
  return blocker ? [{ ...needFrom('stalled', blocker), reason: `nothing can start: ${blocker.reason}` }] : [];
}

function needFrom(kind: Need['kind'], { reason, remedy, commands, evidence }: End): Need {
  return { kind, reason, remedy, commands, evidence };
}
