import { expect, test } from 'vitest';
import { historyOf } from '../../src/report/morning/history.js';
import { timeline } from '../../src/report/morning/sections/timeline.js';
import { hugeJournal, Journal } from './journal.js';

test('splits the time into set-up, agent, slot wait, queue and gate', () => {
  const journal = new Journal(['a']);
  const attempt = journal.start('a', 1, 5);
  journal.wait(60).end(attempt, { kind: 'done' }, 20_000).wait(10);
  const gate = journal.startGate('a');
  const markdown = journal.wait(25).land(gate, 'a').markdown();

  expect(markdown).toMatch(/Set-up .* 5s \| 5% /);
  expect(markdown).toMatch(/Agent .* 40s \| 40% /);
  expect(markdown).toMatch(/Slot wait .* 20s \| 20% /);
  expect(markdown).toMatch(/Queue .* 10s \| 10% /);
  expect(markdown).toMatch(/\| Gate .* 25s \| 25% /);
});

test.each([
  ['a restart', 3600, (journal) => journal.restart(3600)],
  ['a quick restart', 8, (journal) => journal.restart(8)],
  [
    'a sleeping machine',
    3600,
    (journal) => Object.assign(journal, { now: journal.now + 3600_000 }).add('heartbeat'),
  ],
])('the downtime of %s is a mark, and not work', (_, seconds, interrupt) => {
  const journal = new Journal(['a']);
  const attempt = journal.start('a');
  interrupt(journal.wait(30));
  const history = journal.wait(10).end(attempt).history();

  expect(history.stageMs.attempt).toBe(40_000);
  expect(history.breaks.map(({ from, to }) => to - from)).toEqual([seconds * 1000]);
  expect(timeline(history).blocks[0]).toMatchObject({
    breaks: [0.75],
    lanes: [{ bars: [{ from: 0, to: 1, detail: 'a, attempt 1, 40s: done' }] }],
  });
});

test('a gate run dies with its supervisor, and runs that overlap get a lane each', () => {
  const journal = new Journal(['a']);
  journal.startGate();
  journal.wait(10).startGate();
  journal.wait(10).restart(60).startGate();

  expect(timeline(journal.wait(20).history({ isAlive: true })).blocks[0].lanes).toMatchObject([
    {
      bars: [
        { from: 0, to: 0.5, tone: 'idle' },
        { from: 0.5, to: 1, tone: 'busy' },
      ],
    },
    { bars: [{ from: 0.25, to: 0.5, tone: 'idle' }] },
  ]);
});

test('tells a run at work from one whose supervisor died', () => {
  const journal = new Journal(['a']);
  journal.start('a');
  journal.wait(10);

  expect(journal.markdown({ isAlive: true })).toMatch(/\*\*Running:.*## Nothing needs you.*\| running /s);
  expect(journal.markdown()).toMatch(/its supervisor died.*## Needs you.*```sh\nsupervise\n.*\| waiting /s);
});

test('a parked item comes with its evidence, its ref, what it holds up and what to type', () => {
  const journal = new Journal(['a', 'q', { id: 'b', title: 'B', after: ['a'] }]);
  journal.end(journal.start('a'), { kind: 'failed', reason: 'verify failed', evidence: 'not ok 1' });
  journal.add('item-parked', { item: 'a', kind: 'attempts', reason: 'verify failed' });
  const markdown = journal.add('item-parked', { item: 'q', kind: 'question', reason: 'Which?' }).markdown();

  expect(markdown).toContain('### a: Do a\n\nParked: verify failed');
  expect(markdown).toContain('```text\nnot ok 1\n```');
  expect(markdown).toContain('It holds up b.');
  expect(markdown).toContain('git show refs/supervise/work/1\nsupervise retry a\n');
  expect(markdown).toMatch(/Asks: Which\?.*supervise answer q "YOUR ANSWER"/s);
});

test('a stuck target is named once, with its remedy', () => {
  const journal = new Journal(['a']).add('target-moved', { commit: 'other', relation: 'rewritten' });
  const markdown = journal.markdown({ isAlive: true });

  expect(markdown.match(/main no longer holds/g)).toHaveLength(1);
  expect(markdown).toContain('supervise --new');
});

test('costs are by role and item, dearest first, and never $0', () => {
  const journal = new Journal(['unpriced', 'cheap', 'dear']);
  journal.spend(journal.start('unpriced')).spend(journal.start('cheap', 2), 0.001);
  const dear = journal.start('dear', 3);
  const markdown = journal.spend(dear, 2).spend(dear, 1, 'reviewer').spend({}, 1, 'scheduler').markdown();

  expect(markdown).toContain('| worker | 30k | $2.00 | 50% |\n| reviewer | 10k | $1.00 | 25% |');
  expect(markdown).toMatch(
    /dear \| 20k .* \$3\.00 \| 75% \|\n.*under a cent.*\n.*unpriced \| 10k .* unknown /,
  );
  expect(markdown).toContain('The total leaves out the costs that are unknown.');
  expect(new Journal(['a']).markdown()).toContain('the cost is unknown');
});

test('says when the target lacks what landed', () => {
  const journal = new Journal(['a']);
  journal.end(journal.start('a')).land(journal.startGate('a'), 'a');
  expect(journal.markdown()).toContain('main has not caught up');

  journal.add('target-followed', { commit: journal.history().state.line.commit });
  expect(journal.markdown()).not.toContain('caught up');
});

test('only the last run in a journal is reported', () => {
  const events = [...new Journal(['old']).events, ...new Journal(['new']).events];

  expect([...historyOf(events).state.plan.items.keys()]).toEqual(['new']);
  expect(historyOf([])).toBeUndefined();
});

test('with 5,000 items, Markdown stays short and the page holds them all', () => {
  const journal = hugeJournal();
  const markdown = journal.markdown();

  expect(markdown).toContain('| 4900 of 5000 | 100 |');
  expect(markdown).toContain('… and 4800 more.');
  expect(markdown.split('\n').length).toBeLessThan(1000);
  expect(journal.html().match(/<code>c0ffee0<\/code>/g)).toHaveLength(4900);
});
