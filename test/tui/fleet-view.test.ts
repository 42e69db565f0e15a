import xterm from '@xterm/headless';
import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { slug } from '../../src/core/plan/item.js';
import { handleCommand } from '../../src/core/run/commands.js';
import { needsYou } from '../../src/core/views/needs-you.js';
import { wrap } from '../../src/report/terminal/width.js';
import { item, Run } from '../core/harness.js';
import { openView } from './view.js';

const HOSTILE = '\x1b[2J\x1b]0;title\x07\x9b31m日本語のテキスト\r\n\t👩‍👩‍👧 e\u0301 '.repeat(12);

function viewOf(run: Run) {
  const activity = Object.fromEntries([...run.state.attempts.running.keys()].map((id) => [id, HOSTILE]));
  const slots = [{ name: 'test', size: 1, holders: [{ label: 'worker 1', command: HOSTILE }], waiters: [] }];
  return openView(run, {
    live: { activity, slots, facts: ['Taking', `  agent      ${HOSTILE}`] },
    readLog: () => ({ text: HOSTILE, isCut: false }),
    diff: async () => HOSTILE,
  });
}

function fleet(items: number, workers: number) {
  const plan = Array.from({ length: items }, (_, n) =>
    item(`項目-${n}`, { title: n % 2 ? HOSTILE : 'Plain' }),
  );
  return new Run(plan, { workers, attended: true });
}

test.each([
  [1, 1],
  [5000, 64],
])('%i items on %i workers fit every size, on every page', async (items, workers) => {
  const run = fleet(items, workers);
  run.record({ type: 'item-parked', item: `項目-${items - 1}`, kind: 'question', reason: HOSTILE });
  const { rows, press } = viewOf(run);
  const sizes = [
    [80, 24],
    [200, 60],
    [140, 12],
    [41, 13],
    [139, 40],
    [20, 5],
    [1, 1],
  ];
  for (const key of ['G', 'enter', '1', '2', '4', 'escape', '4', 'G', 'z', 'a']) {
    await press(key);
    for (const [columns, height] of sizes) {
      const drawn = await rows(columns, height);
      expect([drawn.length, drawn.filter((row) => stringWidth(row) > columns)]).toEqual([height, []]);
      expect(drawn.join('')).not.toMatch(/\p{Cc}/u);
    }
  }
});

test('a terminal finds the walls straight beside wide characters', async () => {
  const run = new Run([item('a', { title: '日本語のテキスト'.repeat(20) })]);
  const view = viewOf(run);
  view.client.live = { activity: {}, slots: [], facts: [] };
  const terminal = new xterm.Terminal({ cols: 101, rows: 40, allowProposedApi: true });
  const frame = await view.rows(101, 40);
  await new Promise((done) => terminal.write(frame.join('\r\n'), done));
  const edge = Array.from({ length: 36 }, (_, row) =>
    terminal.buffer.active
      .getLine(row + 2)
      .getCell(100)
      .getChars(),
  );
  expect(frame.join('')).toContain('日本語');
  expect(edge.join('')).toMatch(/^(?:╮│+╯){4}$/);
});

test('the header has the pace, the budget, and a countdown while the service is away', async () => {
  const run = new Run([item('a'), item('b'), item('c'), item('d')], { workers: 2 });
  run.state.policy.limits = { ...run.state.policy.limits, tokens: 1e6, costUsd: 50 };
  run.now = 20_000;
  const usage = { inputTokens: 12_000, outputTokens: 400, cachedTokens: 0, costUsd: 1.5 };
  run.record({ type: 'usage-reported', role: 'worker', usage });
  run.endAttempts();
  run.endGate('green');
  run.land();
  run.state.agents.holdOff = { until: 110_000, reason: 'The usage limit is reached.' };
  const [, progress, notice] = await viewOf(run).rows();
  expect(progress).toMatch(/2\/4 landed +0:20 +~20s left +12.4k\/1M tokens +\$1.50\/\$50/);
  expect(notice).toContain('Nothing starts for 1:30: The usage limit is reached.');
});

test('a worker shows how long it has been quiet, and a phase that is new here by its name', async () => {
  const run = fleet(1, 1);
  run.state.attempts.running.get(1).phase = 'review';
  run.now = 130_000;
  expect(await viewOf(run).text()).toMatch(/review +\(quiet 2m10s\)/);
});

test('the cursor stays on its item while the plan is reordered', async () => {
  const run = new Run([item('a'), item('b'), item('c'), item('d')], { workers: 1 });
  const { press, text } = viewOf(run);
  await press('4', 'j', 'j');
  run.record({ type: 'item-parked', item: 'd', kind: 'blocked', reason: 'no key' });
  await press('s');
  expect(await text()).toContain('Skip "c"?');
});

test("an item's earlier attempts and gate runs can be read", async () => {
  const run = new Run([item('a')]);
  run.state.policy.limits = { ...run.state.policy.limits, attempts: 3, backoffMs: 0 };
  run.record({ type: 'flakiness-recalled', flakes: [], greenRuns: 100 });
  run.endAttempts();
  for (const verdict of ['red', 'green', 'red'] as const) run.endGate(verdict);
  const { client, press, text } = viewOf(run);
  client.readLog = ({ kind, id }) => ({ text: `the log of ${kind} ${id}`, isCut: false });
  const after = async (...keys: string[]) => {
    await press(...keys);
    return text();
  };
  expect(await after('enter')).toMatch(/attempt 2 of 2.*the log of attempt 2/s);
  expect(await after('[')).toMatch(/attempt 1 of 2.*the log of attempt 1/s);
  expect(await after(']')).toContain('the log of attempt 2');
  expect(await after('3')).toMatch(/gate run 4: ✗ red.*the log of gate 4/s);
  expect(await after('4')).toMatch(/Attempt 1: sent back.*test failed/s);
});

test('the resolve key names the conflicted item, or the target', async () => {
  const run = new Run([item('a'), item('b')], { workers: 1, attended: true });
  run.record({ type: 'item-parked', item: 'b', kind: 'conflict', reason: 'conflicts with a' });
  run.state.target.conflicts = ['a.txt'];
  const { client, press } = viewOf(run);
  await press('c', '!', 'j', 'c');
  await vi.waitFor(() => expect(client.resolve.mock.calls).toEqual([['main'], ['b']]));
});

test("a breaker's pause and a run that cannot go on need a person, but their own pause does not", () => {
  const run = new Run([item('a'), item('b', { after: ['a'] })], { attended: true });
  run.record(...handleCommand(run.state, { name: 'pause' }).events);
  expect(needsYou(run.state)).toEqual([]);
  run.record({ type: 'run-paused', reason: '9 agents were killed' });
  expect(needsYou(run.state)).toEqual([{ kind: 'paused', reason: '9 agents were killed' }]);
  run.record({ type: 'run-resumed' }, { type: 'item-skipped', item: 'a' });
  run.endAttempts({ kind: 'interrupted', reason: 'skipped' });
  expect(needsYou(run.state)).toMatchObject([{ kind: 'stalled' }]);
});

test('a run that has yet to gate its line is not stalled', () => {
  const { state } = new Run([item('a')], { attended: true, workers: 0 });
  state.gates.verdicts.clear();
  expect(needsYou(state)).toEqual([]);
});

test('wrapping loses nothing, and splits no character', () => {
  const text = `some words ${'日本語👩‍👩‍👧'.repeat(9)} and more`;
  const rows = wrap(text, 13);
  expect(rows.join('')).toBe(text);
  expect(
    rows.filter((row) => stringWidth(row) > 13 || !row.isWellFormed() || row.startsWith('\u200d')),
  ).toEqual([]);
});

test.each([
  [['yes'], undefined, '$?/$100'],
  [['no'], undefined, '$? '],
  [['maybe'], undefined, '$? '],
  [['maybe'], 2, '$2.00/$100'],
  [['yes', 'no'], 2, '$2.00+?/$100'],
])('where agents report cost %j and %s is spent, the header shows %s', async (costs, costUsd, expected) => {
  const run = fleet(1, 1);
  const reporting = costs.map((cost) => ({ agent: cost, tokens: 'yes', cost }));
  run.state.policy = { ...run.state.policy, reporting, limits: { ...run.state.policy.limits, costUsd: 100 } };
  run.state.run.usage = { ...run.state.run.usage, costUsd };
  expect(`${(await viewOf(run).rows())[1]} `).toContain(expected);
});

test('items are shown by number and title, and never by a cut slug', async () => {
  const titles = ['parser', 'printer'].map(
    (part) => `Move every caller of the old configuration loader to the new ${part}`,
  );
  const run = new Run(titles.map((title, n) => item(`${slug(title)}${n ? '-2' : ''}`, { title })));
  const text = await openView(run).text(200, 60);
  expect(text).toMatch(/#1 Move every caller.*\n.*#2 Move every caller/);
  expect(text).not.toContain('move-every');
});

test('a long question scrolls, and an event opens in full', async () => {
  const question = `${'Which of these should it be? '.repeat(90)}The last words.`;
  const run = new Run([item('a'), item('b')], { workers: 1, attended: true });
  run.record({ type: 'item-parked', item: 'b', kind: 'question', reason: question });
  run.record({ type: 'notice', level: 'warning', text: `${'long '.repeat(60)}the end` });
  const { press, text } = openView(run);
  await press('a');
  expect(await text()).not.toContain('words.');
  await press('page-down', 'page-down');
  expect(await text()).toContain('words.');
  await press('escape', '5', 'enter');
  expect(await text()).toContain('the end');
});

test('with only parked work left, the header says so and gives no estimate', async () => {
  const run = new Run([item('a'), item('b'), item('c'), item('d', { after: ['c'] })], {
    workers: 3,
    attended: true,
  });
  run.record({ type: 'item-parked', item: 'c', kind: 'taken', reason: 'you took it' });
  run.now = 20_000;
  run.endAttempts();
  run.endGate('green');
  run.land();
  const [state, progress] = await openView(run).rows();
  expect([state, progress]).toEqual([
    expect.stringContaining('waiting for you'),
    expect.not.stringContaining('left'),
  ]);
});

test('a second Ctrl-C stops the run', async () => {
  const { client, press } = openView(new Run([item('a')]));
  await press('ctrl-c', 'ctrl-c');
  expect(client.send.mock.calls).toEqual([[{ name: 'stop' }]]);
});
