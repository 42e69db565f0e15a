import type { Event } from '../events.js';
import { remedyOf, START_RUN } from '../run/remedy.js';
import type { State } from '../state.js';
import { agentsFor } from './availability.js';
import { describeDownAgent } from './describe.js';
import { type DownAgent, downAgents, healthOf } from './health.js';

/** Stops the run when an agent that has never worked in it is down, and so are its stand-ins. Waiting would not help. */
export function stopIfNeverWorked(state: State): Event[] {
  if (state.run.ending) return [];
  const down = downAgents(state.agents).find((each) => isConfirmed(state, each) && isHopeless(state, each));
  if (!down) return [];
  const remedy = remedyOf(
    [START_RUN],
    (line) => `No item is charged for this. Once the agent works, carry on with: ${line}`,
  );
  const { reason, evidence } = describeDownAgent(down);
  return [{ type: 'run-ending', end: { state: 'stopped', cannotRun: true, reason, evidence, ...remedy } }];
}

/** The first items may each be broken, so a probe and the attempts that are under way get their chance. */
function isConfirmed({ attempts }: State, { outage }: DownAgent): boolean {
  return outage.isCertain || (outage.tries > 1 && attempts.running.size === 0);
}

/** A host that is down only gets no work. */
function isHopeless(state: State, { agent, role, host, outage }: DownAgent): boolean {
  return (
    host === undefined &&
    agentsFor(state, outage.standsInFor ?? agent, role).every(
      (name) => !state.agents.worked.has(name) && healthOf(state.agents, { agent: name, role })?.outage,
    )
  );
}
