import { stopIfNeverWorked } from './agents/decide.js';
import { dispatch } from './attempts/dispatch.js';
import { decideDrift } from './drift/decide.js';
import type { Event } from './events.js';
import { decideGauntlet } from './gauntlet/decide.js';
import { decideGitHub } from './github/decide.js';
import { decideLine } from './green-line/decide.js';
import { decideOutage } from './outage/decide.js';
import { decidePublishing, joinRemoteFirst, joinRemoteWhenIdle } from './publish/decide.js';
import { decideQueue } from './queue/decide.js';
import { decideSearch } from './repair/search.js';
import { cancellations } from './run/decide-cancel.js';
import { finish, windDown } from './run/decide-end.js';
import { decideConsult } from './scheduler/decide.js';
import type { State } from './state.js';

type Rule = (state: State, now: number) => Event[];

/** Most urgent first. `finish` is reached only when no other rule has anything to do. */
const RULES: Rule[] = [
  windDown,
  stopIfNeverWorked,
  cancellations,
  decideOutage,
  decideLine,
  decideSearch,
  joinRemoteFirst,
  decideDrift,
  decideQueue,
  decideConsult,
  decideGauntlet,
  dispatch,
  joinRemoteWhenIdle,
  decidePublishing,
  decideGitHub,
  finish,
];

/** `supervise reset` starts a supervisor that gates and lands the reset, and does nothing else. */
const RESET_ONLY_RULES: Rule[] = [
  windDown,
  cancellations,
  decideOutage,
  decideLine,
  decideSearch,
  decideQueue,
  dispatch,
  finish,
];

/**
 * The next actions, as the events that record them. The caller journals and applies them, starts the
 * work that they name, and asks again until there are none.
 */
export function decide(state: State, now: number): Event[] {
  if (state.run.ended) return [];
  for (const rule of state.policy.isResetOnly ? RESET_ONLY_RULES : RULES) {
    const actions = rule(state, now);
    if (actions.length > 0) return actions;
  }
  return [];
}
