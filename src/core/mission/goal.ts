import { oneLine } from '../../base/text.js';
import type { Event } from '../events.js';
import type { GateFailure } from '../gates/events.js';
import { startGate } from '../gates/start.js';
import { freeId, newItem } from '../plan/item.js';
import { spentAttempts } from '../run/budget.js';
import type { State } from '../state.js';
import type { Mission } from './events.js';
import type { MissionStep } from './mission.js';
import { futileRounds } from './same-failure.js';

/** Each round checks the goal's condition, plans items from its failure, and works until no item can start. */
export function decideGoal(state: State, { text }: Extract<Mission, { kind: 'goal' }>): MissionStep {
  const { line, policy } = state;
  const { goal } = state.gates;
  const { round } = state.missionProgress;
  if (goal?.key !== line.key) {
    if (policy.until !== undefined || state.gates.excused?.length) return startGate(state, 'goal', line, []);
    // Asking the reviewer costs money, so a run that is ending or paused does not.
    return state.run.ending || state.run.paused
      ? undefined
      : [
          {
            type: 'consult-started',
            consult: { id: state.scheduler.lastConsult + 1, reason: 'judge', items: [] },
          },
        ];
  }
  if (!goal.failure) return { achieved: 'the goal is met' };
  if (state.run.ending) return undefined;

  // Only rounds that land nothing count against `limits.replans`.
  const isStuck = round.key === line.key && round.fruitless >= (policy.limits.replans ?? 0);
  const hasOpenStep = !policy.hasScheduler && state.plan.backlog.size > 0;
  if (isStuck || hasOpenStep || futileRounds(state) !== undefined) return undefined;
  const limit = spentAttempts(state);
  if (limit) return [{ type: 'run-ended', end: limit }];
  const started: Event = { type: 'round-started', round: round.number + 1 };
  return policy.hasScheduler ? [started] : [started, addStepItem(state, text, goal.failure)];
}

/** Those of the gates with these `names` that run after `until` in a goal check: the ones that have yet to pass. */
export function gatesInGoalCheck({ gates }: State, names: readonly string[]): string[] {
  return names.filter((name) => gates.excused?.includes(name));
}

function addStepItem(state: State, text: string, { reason, evidence = '' }: GateFailure): Event {
  const detail = [
    text,
    'This may take several steps. Take the next one, and leave the project working: each step that passes the gates lands.',
    `The goal is not met yet: ${reason}\n${evidence}`,
  ].join('\n\n');
  return {
    type: 'items-added',
    origin: 'step',
    items: [newItem({ id: freeId('goal', state.plan.items), title: oneLine(text, 72), detail })],
  };
}
