import { oneLine } from '../../base/text.js';
import type { Event } from '../events.js';
import type { State } from '../state.js';
import type { Mission } from './events.js';

/** A mission's next actions, or why it is achieved. Undefined when it can do no more. */
export type MissionStep = Event[] | { achieved: string } | undefined;

/** What a run works from, for a heading. */
export function describeSource({ mission, plan }: Pick<State, 'mission' | 'plan'>): string {
  return mission ? nameOfMission(mission) : [plan.path, plan.tag ?? []].flat().join('#');
}

export function nameOfMission(mission: Mission): string {
  switch (mission.kind) {
    case 'goal':
      return `the goal "${oneLine(mission.text, 60)}"`;
    case 'task':
      return `the task "${oneLine(mission.text, 60)}"`;
    case 'gauntlet':
      return `the gauntlet in ${oneLine(mission.file)}`;
    case 'loop':
      return `the loop on ${oneLine(mission.prompt.split('/').at(-1) ?? '')}`;
  }
}

/** A mission that differs only in its options carries on with the same run. */
export function isSameMission(a: Mission, b: Mission): boolean {
  const identity = (mission: Mission): string =>
    'text' in mission ? mission.text : mission.kind === 'loop' ? mission.prompt : mission.file;
  return a.kind === b.kind && identity(a) === identity(b);
}

/** The file that describes the mission, absolute or from the repository's top. */
export function fileOfMission(mission: Mission): string | undefined {
  switch (mission.kind) {
    case 'goal':
    case 'task':
      return undefined;
    case 'loop':
      return mission.prompt;
    case 'gauntlet':
      return mission.file;
  }
}
