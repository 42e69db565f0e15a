import { decideGauntletEnd } from '../gauntlet/decide.js';
import type { State } from '../state.js';
import type { Mission } from './events.js';
import { decideGoal } from './goal.js';
import { decideLoop } from './loop.js';
import type { MissionStep } from './mission.js';
import { decideTask } from './task.js';

/** Called when the green line is healthy, nothing is running, and no item can start. */
export function decideMission(state: State, mission: Mission): MissionStep {
  switch (mission.kind) {
    case 'goal':
      return decideGoal(state, mission);
    case 'loop':
      return decideLoop(state);
    case 'task':
      return decideTask(state, mission.text);
    case 'gauntlet':
      return decideGauntletEnd(state);
  }
}
