import { pursueGauntlet } from '../gauntlet/decide.js';
import type { State } from '../state.js';
import type { Mission } from './events.js';
import { pursueGoal } from './goal.js';
import { pursueLoop } from './loop.js';
import type { Move } from './mission.js';

/** For a run at rest on a green line: nothing is under way, and no item can start. */
export function pursueMission(state: State, mission: Mission): Move {
  switch (mission.kind) {
    case 'goal':
      return pursueGoal(state, mission);
    case 'loop':
      return pursueLoop(state);
    case 'gauntlet':
      return pursueGauntlet(state);
  }
}
