import { agentLimitingRole } from '../agents/availability.js';
import { describeAgentOutage } from '../agents/describe.js';
import type { Event } from '../events.js';
import { checkFreshCheckout } from '../gates/fresh-check.js';
import { startGate } from '../gates/start.js';
import { endWithReplies, syncBeforeEnd } from '../github/decide.js';
import { awaitsFeedback } from '../github/queries.js';
import { checkRegression, isRegressionDue } from '../green-line/decide.js';
import { isHealthy, isTargetAboutToFollow } from '../green-line/queries.js';
import { decideMission } from '../mission/decide.js';
import { describeOutage } from '../outage/describe.js';
import { countByStatus, isWithUser } from '../plan/queries.js';
import { publishAndEnd } from '../publish/decide.js';
import { openReset } from '../repair/queries.js';
import { nextQuestion } from '../scheduler/decide.js';
import type { State } from '../state.js';
import { whyNotAchieved, whyTargetIsBlocked } from './blockers.js';
import { spentAttempts, spentBudget } from './budget.js';
import type { End } from './events.js';
import { hasWorkLeft, isBusy } from './queries.js';

export function windDown(state: State, now: number): Event[] {
  const limit = state.run.ending ? undefined : spentBudget(state, now);
  if (!limit) return [];
  const outage = describeOutage(state) ?? describeAgentOutage(state);
  if (outage)
    return [
      {
        type: 'run-ending',
        end: { ...limit, reason: `${limit.reason} while ${outage.reason}`, evidence: outage.evidence },
      },
    ];
  // If the run was only waiting for the user, end it with that reason: a higher limit would not help.
  const awaited =
    isBusy(state) || hasWorkLeft(state) || !isHealthy(state) || nextQuestion(state) || state.mission
      ? undefined
      : whyNotAchieved(state);
  return [{ type: 'run-ending', end: awaited && countByStatus(state).queued === 0 ? awaited : limit }];
}

/** Ends a run in which nothing is under way and nothing more can start. */
export function finish(state: State, now: number): Event[] {
  const actions = lastActions(state, now);
  if (actions[0]?.type !== 'run-ended') return actions;
  const { end } = actions[0];
  const last = syncBeforeEnd(state, now) ?? publishAndEnd(state, endWithReplies(state, end), now);
  return last[0]?.type === 'run-ended' && last[0].end.state === 'achieved' && awaitsFeedback(state)
    ? []
    : last;
}

function lastActions(state: State, now: number): Event[] {
  if (isBusy(state)) return [];
  if (state.run.ending?.state === 'stopped') return ended(state.run.ending);
  if (isTargetAboutToFollow(state)) return [];

  if (state.policy.isResetOnly) return ended(whyTargetIsBlocked(state) ?? endOfReset(state));

  if (state.outage.current) return state.run.ending ? ended(state.run.ending) : [];
  const blocker = whyNotAchieved(state);
  const hasQuestion = nextQuestion(state) !== undefined;
  const move =
    state.mission &&
    !hasQuestion &&
    !hasWorkLeft(state) &&
    isHealthy(state) &&
    !openReset(state) &&
    ![...state.plan.backlog].some(isWithUser)
      ? decideMission(state, state.mission)
      : undefined;
  if (Array.isArray(move)) {
    const mustWait = now < (state.agents.holdOff?.until ?? 0) || agentLimitingRole(state, 'reviewer', now);
    return move[0]?.type === 'consult-started' && mustWait ? [] : move;
  }
  if (move && !whyTargetIsBlocked(state)) return achieve(state, move.achieved);
  if (!blocker && !hasQuestion) return confirmAchieved(state);
  if (state.run.ending) return ended(state.run.ending);

  if (hasQuestion || (state.mission && state.run.paused)) return [];
  if (hasWorkLeft(state)) {
    const limit = spentAttempts(state);
    return limit ? ended(limit) : [];
  }
  return state.policy.attended || !blocker ? [] : ended(blocker);
}

/** Runs the checks that are too slow for every landing, before the run counts as achieved. */
function confirmAchieved(state: State): Event[] {
  if (isRegressionDue(state, 1)) return state.run.ending ? ended(state.run.ending) : checkRegression(state);
  const isGoalUntried = state.policy.until !== undefined && state.gates.goal?.key !== state.line.key;
  if (isGoalUntried) return startGate(state, 'goal', state.line, []);
  return achieve(state, `the plan is done, and ${state.target.name} holds it`);
}

function achieve(state: State, reason: string): Event[] {
  return checkFreshCheckout(state) ?? ended({ state: 'achieved', reason });
}

function endOfReset(state: State): End {
  const stuck = openReset(state);
  if (stuck)
    return {
      state: 'unmet',
      reason: `the reset did not land: ${stuck.parked?.reason ?? 'it could not start'}`,
    };
  return { state: 'stopped', reason: 'the reset has landed, and its items are open again' };
}

function ended(end: End): Event[] {
  return [{ type: 'run-ended', end }];
}
