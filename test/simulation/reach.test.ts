import { expect, test } from 'vitest';
import type { Mode } from './model/mission.js';
import { type Fact, World } from './model/world.js';
import { simulate } from './simulate.js';

const MAX_RUNS = 400;

/** A checker proves nothing about a path that no seed takes. These are the paths that the missions' and the agents' checkers watch. */
const PATHS: [Mode, string[]][] = [
  [
    'plan',
    [
      'the worker is down',
      'the reviewer is down',
      'the scheduler is down',
      'an outage refunds attempts',
      'stopped: the worker (main) is failing',
    ],
  ],
  [
    'goal',
    [
      'achieved: the goal is met',
      'unmet: the goal is not met',
      'budget-limited',
      'stopped',
      'a crash',
      'a gate is excused',
      'work is refused',
      'the reviewer passes the goal',
      'the reviewer fails the goal',
      'round 3',
      'unmet: the goal is not met, and 2 rounds',
    ],
  ],
  [
    'loop',
    [
      'achieved: the agent says',
      'unmet: 1 item parked',
      'budget-limited',
      'stopped',
      'a crash',
      'work is refused',
      'until fails',
    ],
  ],
  [
    'gauntlet',
    [
      'achieved',
      'unmet: ours won',
      'unmet: 1 item parked',
      'budget-limited',
      'stopped: the bar of p0 has changed',
      'stopped: the bar of p0 does not show',
      'stopped: p0 could not be judged',
      'a crash',
      'won: ours was chosen',
      'no-verdict',
      'lost: ours was chosen in one order',
      'lost: the confirming critic',
      'lost: its capture is the same',
      'lost: its capture is a copy',
      'lost: startMs is',
      'a scenario becomes a test',
    ],
  ],
];

test.each(PATHS)('the seeds take a %s down each of its paths', { timeout: 120_000 }, (mode, paths) => {
  let missing = paths;
  for (let run = 1; run <= MAX_RUNS && missing.length > 0; run++) {
    // Consecutive seeds would begin with nearly the same draws.
    const world = new World(Math.imul(run, 2_654_435_761) >>> 0, mode);
    simulate(world);
    const taken = pathsTaken(world.journal.flat());
    missing = missing.filter((path) => !taken.some((text) => text.startsWith(path)));
  }
  expect(missing).toEqual([]);
});

function pathsTaken(journal: Fact[]): string[] {
  const count = (type: string) => journal.filter((event) => event.type === type).length;
  const crashes = count('supervisor-started') > count('run-ended') ? ['a crash'] : [];
  return [...crashes, ...journal.flatMap((event) => describe(event) ?? [])];
}

function describe(event: Fact): string | undefined {
  switch (event.type) {
    case 'run-ended':
      return `${event.end.state}: ${event.end.reason}`;
    case 'piece-judged':
      return `${event.judgement.verdict}: ${event.judgement.reason}`;
    case 'goal-judged':
      return `the reviewer ${event.failure ? 'fails' : 'passes'} the goal`;
    case 'agent-down':
      return event.refunds.length > 0 ? 'an outage refunds attempts' : `the ${event.role} is down`;
    case 'round-started':
      return `round ${event.round}`;
    case 'entry-refused':
      return 'work is refused';
    case 'items-added':
      return event.items.some(({ id }) => id.includes('.test-')) ? 'a scenario becomes a test' : undefined;
    case 'gate-ended':
      if (event.result.verdict === 'red') return `${event.result.failure.name} fails`;
      return event.result.verdict === 'green' && event.result.excused ? 'a gate is excused' : undefined;
    default:
      return undefined;
  }
}
