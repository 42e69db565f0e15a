import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE, waitFor } from '../../support/project.js';
import { atFirst, HANG, IS_LINUX, jobProcesses, KEEP_PROMPT, outcomesOf } from '../containment-kit.js';

test.runIf(IS_LINUX).each(['auto', 'off'])(
  'a hung agent and its setsid child are ended, and the other items land (isolation %s)',
  async (isolation) => {
    const hang = `trap '' TERM; setsid ${HANG} & touch "$MARKS/hung"; ${HANG}`;
    const project = createProject({
      plan: planOf('hung', 'a', 'b'),
      agent: `${atFirst({ hung: hang })}; ${WRITE_OWN_FILE}`,
      settings: { isolation, limits: { silence: '2s', grace: '200ms', attempts: 1 } },
    });

    const run = project.supervise();
    await waitFor('the hung agent', () => project.readMark('hung') !== undefined);
    await project.waitForEvent('attempt-ended', ({ item }) => item === 'hung');
    expect(jobProcesses(project, 'hung')).toEqual([]);

    const { exitCode, all } = await run;
    expect(exitCode, all).toBe(3);
    expect(await project.states()).toEqual({ hung: 'parked', a: 'landed', b: 'landed' });
  },
);

const FAULTS = {
  startup: [HANG, 'printed nothing in its first 1s'],
  silence: [`echo hello; ${HANG}`, 'printed nothing for 1s'],
  time: ['while :; do echo busy; sleep 0.2; done', 'ran for more than 1s'],
  output: ['yes', 'printed more than'],
  tokens: [`${answer({ usage: { inputTokens: 101 } })}; ${HANG}`, "over the attempt's limit of 100"],
  cost: [`${answer({ usage: { costUsd: 2 } })}; ${HANG}`, "over the attempt's limit of $1"],
  processes: [`for n in $(seq 30); do ${HANG} & done; wait`, 'over the limit of 20'],
};

// Each clock has a run of its own, so that on a slow machine none can overtake another.
test.each([
  [['startup'], { startup: '1s' }],
  [['silence'], { silence: '1s' }],
  [['time'], { attemptTime: '1s' }],
  [
    ['output', 'tokens', 'cost', 'processes'],
    { output: '100KB', attemptTokens: 100, attemptCost: 1, processes: 20 },
  ],
])('a stop for %s is recorded first, shown, and told to the next attempt', async (kinds, limits) => {
  const lines = Object.fromEntries(kinds.map((kind) => [kind, FAULTS[kind][0]]));
  const project = createProject({
    plan: planOf(...kinds),
    agent: `${KEEP_PROMPT}; ${atFirst(lines)}; ${WRITE_OWN_FILE}`,
    settings: { limits },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  for (const kind of kinds) {
    const [, words] = FAULTS[kind];
    const { attempt } = project.events('attempt-started').find(({ item }) => item === kind);
    const story = project.events().filter((event) => event.attempt === attempt);
    const fired = story.findIndex(({ type }) => type === 'watchdog-fired');
    expect(story[fired].stop, kind).toEqual({ kind, reason: expect.stringContaining(words) });
    expect(story.slice(fired + 1).map(({ type }) => type)).toContain('attempt-ended');
    expect(all).toContain(words);
    expect(project.readMark(`prompt-${kind}-2`)).toContain(words);
  }
  expect(jobProcesses(project)).toEqual([]);
});

test('an agent that takes too much memory is ended, and one that lingers after its answer lands', async () => {
  const hog = `node -e 'const held = Buffer.alloc(2e8, 1); setInterval(() => held, 1000)'`;
  const project = createProject({
    plan: planOf('hog', 'lingers'),
    agent: `${WRITE_OWN_FILE}; ${atFirst({ hog, lingers: `${answer({ outcome: 'done' })}; ${HANG}` })}`,
    settings: { limits: { memory: '100MB', afterResult: '100ms' } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(outcomesOf(project, 'hog')[0].reason).toContain('of memory, over the limit');
  expect(outcomesOf(project, 'lingers')).toEqual([{ kind: 'done' }]);
});

test('a hung gate and a hung verify are ended with their children, and their items do not land', async () => {
  const hang = `{ nohup ${HANG} & ${HANG}; }`;
  const project = createProject({
    plan: planOf('gated', { id: 'verified', verify: hang }, 'fine'),
    settings: {
      gates: [`test ! -e gated.txt || ${hang}`],
      batch: 1,
      limits: { gateTime: '1s', attempts: 1 },
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  expect(project.landed()).toEqual(['fine']);
  expect(all).toMatch(/gate .* was ended by the watchdog: ran for more than 1s/);
  expect(all).toContain('verify was ended by the watchdog: ran for more than 1s');
  expect(jobProcesses(project)).toEqual([]);
});

test('a hung set-up is ended before any agent is paid for', async () => {
  const project = createProject({
    settings: { setup: `nohup ${HANG} & ${HANG}`, limits: { gateTime: '300ms' } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(2);
  expect(all).toContain('set-up was ended by the watchdog');
  expect(project.events('agent-started')).toEqual([]);
  expect(jobProcesses(project)).toEqual([]);
});

test("an agent's and a gate's logs keep their ends, within the cap", async () => {
  const project = createProject({
    agent: `seq 20000; ${WRITE_OWN_FILE}`,
    settings: { gates: ['seq 200000'], limits: { logSize: '10KB' } },
  });

  expect((await project.supervise()).exitCode).toBe(0);

  const logs = join(project.root, '.git/supervise/logs');
  for (const log of ['attempt-1.log', 'gate-1.log']) {
    const sizes = readdirSync(logs).flatMap((name) =>
      name.startsWith(log) ? statSync(join(logs, name)).size : [],
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(10_240);
  }
  expect((await project.supervise('logs', 'a')).stdout).toContain('19999\n20000');
});
