import { resolve } from 'node:path';
import { oneLine } from '../base/text.js';
import type { Mission } from '../core/mission/events.js';
import { readGauntlet } from './gauntlet.js';
import type { Settings } from './settings.js';

/** A mission that is resumed, with the user's edits to its file. */
export function reread(mission: Mission, root: string): Mission {
  if (mission.kind !== 'gauntlet') return mission;
  return { ...mission, ...readGauntlet(resolve(root, mission.file), oneLine(mission.file)) };
}

/** The settings, with what this kind of mission overrides. */
export function underMission(settings: Settings, mission: Mission | undefined): Settings {
  switch (mission?.kind) {
    case 'goal':
      return {
        ...settings,
        goal: mission.until === undefined ? settings.goal : { until: mission.until },
        protect: [...settings.protect, ...mission.protect],
        drift: { ...settings.drift, goal: false },
      };
    case 'loop':
      return {
        ...settings,
        workers: 1,
        // The agent keeps its own plan, so there is none to order, and no item for a reviewer to judge by.
        roles: { resolver: settings.roles.resolver },
        juries: { reviewer: [], critic: [] },
        limits: { ...settings.limits, attempts: mission.patience, followUps: 0 },
        drift: { goal: false, specs: false, undo: false, ask: [] },
      };
    case 'task':
      return {
        ...settings,
        workers: Math.min(settings.workers, 1),
        goal: undefined,
        roles: withoutScheduler(settings),
        limits: { ...settings.limits, followUps: 0 },
        drift: { goal: false, specs: false, undo: false, ask: [] },
      };
    case 'gauntlet':
      return {
        ...settings,
        // The critics' gaps steer the work, so there is no plan to make or to drift from.
        roles: withoutScheduler(settings),
        protect: [...settings.protect, ...mission.protect],
        limits: { ...settings.limits, followUps: 0 },
        drift: { goal: false, specs: false, undo: false, ask: [] },
      };
    default:
      return settings;
  }
}

function withoutScheduler({ roles }: Settings): Settings['roles'] {
  return Object.fromEntries(Object.entries(roles).filter(([role]) => role !== 'scheduler'));
}
