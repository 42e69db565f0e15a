import { describe, expect, test } from 'vitest';
import { faultFingerprint } from '../../../src/core/agents/blame.js';
import type { AgentFault } from '../../../src/core/agents/fault.js';
import { assignmentFor } from '../../../src/core/attempts/assignment.js';
import { concludeAttempt } from '../../../src/core/attempts/conclude.js';
import type { Outcome } from '../../../src/core/attempts/outcome.js';
import type { Policy } from '../../../src/core/policy.js';
import { concludeConsult } from '../../../src/core/scheduler/apply-answer.js';
import { needsYou } from '../../../src/core/views/needs-you.js';
import { alertFor } from '../../../src/core/views/notifications.js';
import { describeWaits } from '../../../src/report/waits.js';
import { item, Run } from '../harness.js';

const casting = { worker: 'main', named: {}, roles: { scheduler: 'main' }, jurors: [] };

function failure(fields: Partial<AgentFault> = {}) {
  const fault: AgentFault = {
    agent: 'main',
    role: 'worker',
    kind: 'exit',
    output: 'No widgets left',
    hasUsedTools: false,
    ...fields,
  };
  const reason = fault.kind === 'exit' ? 'the agent exited with code 1' : fault.output;
  return { kind: fault.kind === 'account' ? 'unusable' : 'failed', reason, fault } as const;
}

class Fleet extends Run {
  constructor(ids: string, policy: Partial<Policy> = {}) {
    super(
      [...ids].map((id) => item(id)),
      { casting, workers: 1, ...policy },
    );
  }

  attempt(id: string) {
    const attempt = [...this.state.attempts.running.values()].find((each) => each.item === id);
    expect(attempt, `${id} is not among ${this.running}`).toBeDefined();
    return attempt;
  }

  end(id: string, outcome: Outcome = failure()) {
    this.now += 1;
    this.record(...concludeAttempt(this.state, this.attempt(id), { outcome, slotWaitMs: 0 }, this.now));
  }

  succeed(id: string, agent = 'main') {
    this.record({
      type: 'agent-worked',
      agent,
      role: 'worker',
      attempt: this.attempt(id).id,
      isFinished: true,
    });
    this.end(id, { kind: 'done' });
  }

  save(id: string, forward: string) {
    const work = { commit: forward, ref: 'ref', shape: { forward, backward: '' } };
    this.record({ type: 'work-saved', attempt: this.attempt(id).id, work, summary: 'Summary' });
  }

  after(ms: number) {
    this.now += ms;
    this.record();
    return this.running;
  }

  restart() {
    this.record({ type: 'supervisor-started', pid: 2, rules: this.state.policy });
  }
}

describe('a command that fails alike', () => {
  test('is refunded, probed alone with back-off, and then has all its workers again', () => {
    const run = new Fleet('abcdefg', { workers: 2 });
    run.succeed('a');
    run.end('c');
    expect(run.withStatus('parked')).toEqual(['c']);
    run.end('b');
    run.end('d');
    expect([run.withStatus('parked'), run.running]).toEqual([[], ['e']]);
    run.end('e');
    expect(run.state.attempts.counted).toBe(1);
    expect([run.after(998), run.after(1)]).toEqual([[], ['f']]);
    run.end('f');
    expect([run.after(1999), run.after(1)]).toEqual([[], ['g']]);
    run.succeed('g');
    expect(run.running).toEqual(['b', 'c']);
  });

  test('is quoted to the person, who is alerted once', () => {
    const run = new Fleet('abc');
    const alerts = () =>
      alertFor({ ...run.events.findLast(({ type }) => type === 'agent-down'), at: 0 }, run.state);
    run.succeed('a');
    run.end('b');
    run.end('c');
    const told = [alerts().text, needsYou(run.state)[0].reason, describeWaits(run.state, run.now)[0]];
    for (const text of told) expect(text).toMatch(/the worker \(main\) is failing.*No widgets left/);
    run.end(run.after(1000)[0]);
    expect(alerts()).toBeUndefined();
  });

  test('stops the run after one probe if it never worked, and the next start carries on', () => {
    const run = new Fleet('abcd');
    run.end('a');
    run.end('b');
    run.end(run.after(1000)[0]);
    expect(run.state.run.ended).toMatchObject({
      cannotRun: true,
      reason: expect.stringContaining('No widgets left'),
    });
    expect(run.withStatus('waiting')).toHaveLength(4);
    run.restart();
    run.end('a');
    expect(run.withStatus('parked')).toEqual([]);
  });

  test('does not stop the run while another of its attempts is under way', () => {
    const run = new Fleet('abcd', { workers: 4 });
    run.end('b');
    run.end('c');
    run.end('d');
    run.end(run.after(1000)[0]);
    expect(run.state.run.ending).toBeUndefined();
  });

  test('gives way to the fallback, and is tried again a minute later', () => {
    const run = new Fleet('abcd', {
      casting: { ...casting, fallback: { name: 'spare', isWorkerOnly: true } },
    });
    run.end('a');
    run.end('b');
    run.succeed('a', 'spare');
    expect([run.running, describeWaits(run.state, run.now)[0]]).toEqual([
      ['b'],
      expect.stringContaining('spare stands in'),
    ]);
    run.after(64_000);
    run.succeed('b', 'spare');
    expect(describeWaits(run.state, run.now)).toHaveLength(1);
    run.succeed('c');
    expect(describeWaits(run.state, run.now)).toEqual([]);
  });

  test('also refunds the attempt that was halfway through, and sees through the work that it carries', () => {
    const run = new Fleet('abcd');
    run.succeed('a');
    run.save('b', 'half');
    run.end('b');
    run.end('c');
    expect(run.withStatus('parked')).toEqual(['b', 'c']);
    run.end('d');
    expect(run.after(1000)).toEqual(['b']);
    run.save('b', 'half');
    run.end('b');
    expect(run.withStatus('parked')).toEqual([]);
  });

  test('is not blamed on the items in a second outage, once one of them has recovered from the first', () => {
    const run = new Fleet('abcd');
    run.succeed('a');
    run.end('b');
    run.end('c');
    run.end(run.after(1000)[0]);
    run.succeed(run.after(2000)[0]);
    run.end('c');
    run.end('d');
    expect(run.withStatus('parked')).toEqual([]);
  });

  test('on one host takes only that host out of service', () => {
    const run = new Fleet('abcdef');
    run.record({ type: 'host-joined', host: 'x', call: 'x', workers: 2, gateWidth: 1, isMetered: false });
    run.end('b');
    run.end('c');
    run.end('d');
    run.end('e');
    run.succeed('a');
    expect([run.withStatus('parked'), run.running, run.attempt('b').host]).toEqual([[], ['b'], undefined]);
    expect([run.after(1000), run.attempt('f').host]).toEqual([['b', 'f'], 'x']);
  });

  test("on a host whose reviewer is down too, waits for the worker's own back-off", () => {
    const run = new Fleet('ab', { workers: 0 });
    run.record({ type: 'host-joined', host: 'x', call: 'x', workers: 1, gateWidth: 1, isMetered: false });
    run.end('a', failure({ role: 'reviewer', kind: 'error' }));
    expect(run.after(1000)).toEqual(['b']);
    run.end('b', failure({ kind: 'error' }));
    expect(run.running).toEqual([]);
    expect(run.after(1000)).toHaveLength(1);
  });
});

describe('items pay for their own failures', () => {
  test.each<[string, (id: string) => Outcome, string]>([
    ['one item', () => failure(), 'a'],
    ['two that say nothing', () => failure({ output: '' }), 'ab'],
    [
      'different words',
      (id) => failure({ output: { a: 'No widgets', b: 'No gadgets', c: 'Gave up' }[id] }),
      'abc',
    ],
    ['failures after a tool call', () => failure({ kind: 'error', hasUsedTools: true }), 'abc'],
  ])('%s', (_, outcome, ids) => {
    const run = new Fleet(ids);
    for (const id of ids) run.end(id, outcome(id));
    expect(run.state.run.ended).toMatchObject({
      state: 'unmet',
      reason: expect.stringContaining(`${ids.length} item`),
    });
  });

  test('two that fail alike again, after the agent did a third', () => {
    const run = new Fleet('abc');
    run.end('a');
    run.end('b');
    run.succeed(run.after(1000)[0]);
    run.end('a');
    run.end('b');
    expect(run.withStatus('parked')).toEqual(['a', 'b']);
  });

  test.each(['abc', 'bac', 'bca'])(
    'two that fail alike beside one that succeeds, in the order %s',
    (order) => {
      const run = new Fleet('abc', { workers: 3 });
      for (const id of order) id === 'a' ? run.succeed(id) : run.end(id);
      expect(run.withStatus('parked')).toEqual(['b', 'c']);
    },
  );

  test('one whose prompt the service refuses, while it takes the next', () => {
    const run = new Fleet('ab');
    run.end('a', failure({ kind: 'error' }));
    run.succeed(run.after(1000)[0]);
    run.end('a', failure({ kind: 'error' }));
    expect(run.withStatus('parked')).toEqual(['a']);
  });
});

test('a refused login stops the run at once, unless it has worked', () => {
  const fresh = new Fleet('ab');
  fresh.end('a', failure({ kind: 'account' }));
  expect(fresh.state.run.ended?.cannotRun).toBe(true);

  const run = new Fleet('ab');
  run.succeed('a');
  run.end('b', failure({ kind: 'account', hasUsedTools: true }));
  expect([run.after(999), run.after(1)]).toEqual([[], ['b']]);
});

test('a scheduler that fails is asked again, and one that never worked stops the run', () => {
  const run = new Fleet('ab', { hasScheduler: true });
  run.record(...concludeConsult(run.state, run.state.scheduler.consult, failure({ role: 'scheduler' })));
  expect(run.state.run.ended?.reason).toMatch(/the scheduler \(main\) is failing.*No widgets/);
  run.restart();
  expect(run.state.scheduler.consult?.reason).toBe('order');
});

test.each([
  [undefined, true],
  ['small', undefined],
])(
  'finished work waits for a reviewer that fails, with the default reviewer %s',
  (defaultReviewer, stops) => {
    const run = new Fleet('a', { casting: { ...casting, jurors: ['small'], defaultReviewer } });
    const claim = { answer: { note: 'Did it' }, message: '' };
    run.record({ type: 'agent-finished', attempt: 1, claim });
    run.save('a', 'work');
    run.end('a', failure({ agent: 'small', role: 'reviewer', kind: 'error' }));
    expect(run.state.run.ended?.cannotRun).toBe(stops);
    if (stops) run.restart();
    const facts = { ref: '', guarded: [], signs: [] };
    expect(assignmentFor(run.state, run.attempt('a'), run.state.plan.items.get('a'), facts)).toMatchObject({
      carry: 'work',
      finished: { claim, summary: 'Summary' },
    });
  },
);

test('failures are alike whatever their ids, numbers, paths and item', () => {
  const print = (output: string, id: string) => faultFingerprint(failure({ output }), id);
  expect(print('Doing a\nError: a limit was hit in /w/1 for a (req_01AbC, 12s)', 'a')).toBe(
    print('Something else\nError: a limit was hit in /w/2 for parser (req_9zZ, 3.5s)', 'parser'),
  );
});
