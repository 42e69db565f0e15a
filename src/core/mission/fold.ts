import type { Reducers } from '../reducers.js';
import { noteRoundFailure } from './same-failure.js';
import type { MissionProgress } from './state.js';

export const missionReducers = {
  'mission-changed': (state, { mission }) => {
    state.mission = mission;
  },

  'round-started': (state, { round }) => {
    const { key, fruitless } = state.missionProgress.round;
    noteRoundFailure(state);
    state.missionProgress.round = {
      number: round,
      key: state.line.key,
      fruitless: key === state.line.key ? fruitless + 1 : 0,
      needsPlan: state.policy.hasScheduler === true,
    };
  },

  'goal-judged': (state, { key, failure }) => {
    state.gates.goal = { key, failure: failure && { ...failure, name: 'reviewer', inSetup: false } };
  },

  'run-abandoned': (state) => {
    state.run.isAbandoned = true;
  },
} satisfies Partial<Reducers>;

/** A user who runs an ended goal again gets at least one more round, even with `limits.replans` at 0. */
export function forgetFruitlessRounds({ round, roundsByFailure }: MissionProgress): void {
  roundsByFailure.clear();
  round.key = undefined;
  round.fruitless = 0;
}
