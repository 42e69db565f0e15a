import type { Mission } from './events.js';

/** How one kind of run differs from the others, outside its own rules in this folder. */
export interface Mode {
  runsRemotely: boolean;
  /** One attempt runs at a time, even if the user scales the fleet. */
  isSerial: boolean;
  /** Gates that are red at the start may stay red until they first pass, so that partial progress can land. */
  excusesGates: boolean;
  /** An attempt starts from the work of the last one, even if that failed. */
  carriesFailedWork: boolean;
  /** The agent keeps notes between attempts, in untracked files that are never reset. */
  hasOwnNotes: boolean;
}

const PLAN: Mode = {
  runsRemotely: true,
  isSerial: false,
  excusesGates: false,
  carriesFailedWork: false,
  hasOwnNotes: false,
};

const MISSIONS: Record<Mission['kind'], Mode> = {
  goal: { ...PLAN, excusesGates: true },
  loop: { ...PLAN, runsRemotely: false, isSerial: true, carriesFailedWork: true, hasOwnNotes: true },
  task: PLAN,
  gauntlet: PLAN,
};

export function modeOf({ mission }: { mission?: Mission }): Mode {
  return mission ? MISSIONS[mission.kind] : PLAN;
}
