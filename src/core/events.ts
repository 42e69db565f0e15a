import { z } from 'zod';
import { agentEvents } from './agents/events.js';
import { attemptEvents } from './attempts/events.js';
import { blameEvents } from './blame/events.js';
import { conflictEvents } from './conflicts/events.js';
import type { Stored } from './define-event.js';
import { driftEvents } from './drift/events.js';
import { flakyEvents } from './flaky/events.js';
import { gateEvents } from './gates/events.js';
import { gauntletEvents } from './gauntlet/events.js';
import { githubEvents } from './github/events.js';
import { lineEvents } from './green-line/events.js';
import { hostEvents } from './hosts/events.js';
import { missionEvents } from './mission/events.js';
import { outageEvents } from './outage/events.js';
import { ownerEvents } from './owner/events.js';
import { planEvents } from './plan/events.js';
import { publishEvents } from './publish/events.js';
import { queueEvents } from './queue/events.js';
import { repairEvents } from './repair/events.js';
import { runEvents } from './run/events.js';
import { schedulerEvents } from './scheduler/events.js';

export const eventSchema = z.discriminatedUnion('type', [
  ...runEvents,
  ...planEvents,
  ...attemptEvents,
  ...agentEvents,
  ...queueEvents,
  ...gateEvents,
  ...blameEvents,
  ...flakyEvents,
  ...outageEvents,
  ...lineEvents,
  ...conflictEvents,
  ...ownerEvents,
  ...schedulerEvents,
  ...driftEvents,
  ...repairEvents,
  ...missionEvents,
  ...gauntletEvents,
  ...hostEvents,
  ...publishEvents,
  ...githubEvents,
]);

/** All that can happen in a run: both what the core decided and what came of it. */
export type Event = Stored<typeof eventSchema>;

/** An event in the journal. `at` is in epoch milliseconds. */
export type Recorded = Event & { at: number };

export type EventOf<Type extends Event['type']> = Extract<Recorded, { type: Type }>;
