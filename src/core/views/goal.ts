import type { Mission } from '../mission/events.js';
import type { State } from '../state.js';
import { type RunStatus, runStatus } from './explain.js';

/** What `goal --json` prints. */
export interface GoalStatus {
  text: string;
  until?: string;
  state: RunStatus;
  rounds: number;
  /** Why the last check of the goal failed. */
  reason?: string;
}

/** The run's goal, unless the user has dropped it. */
export function activeGoal({ mission, run }: State): Extract<Mission, { kind: 'goal' }> | undefined {
  return mission?.kind === 'goal' && !run.isAbandoned ? mission : undefined;
}

export function goalStatus(state: State, isAlive: boolean): GoalStatus | undefined {
  const goal = activeGoal(state);
  if (!goal) return undefined;
  return {
    text: goal.text,
    until: state.policy.until,
    state: runStatus(state, isAlive),
    rounds: state.missionProgress.round.number,
    reason: state.gates.goal?.failure?.reason,
  };
}
