import { expect, test } from 'vitest';
import type { Event } from '../../../src/core/events.js';
import { replyKey, unaskedQuestions } from '../../../src/core/github/queries.js';
import { findItem } from '../../../src/core/plan/find-item.js';
import type { Policy } from '../../../src/core/policy.js';
import { applyAnswer } from '../../../src/core/scheduler/apply-answer.js';
import { item, Run } from '../harness.js';

const EVERY_MS = 60_000;
const GITHUB = { everyMs: EVERY_MS, feedback: 2 };
const PUSH = { remote: 'origin', everyMs: EVERY_MS, pr: { base: 'trunk', fork: 'base' } };
const URL = 'https://example.com/team/project/pull/1';

class GitHubRun extends Run {
  get isSyncing() {
    return this.state.github.sync.running !== undefined;
  }

  get syncs() {
    return this.events.filter(({ type }) => type === 'github-sync-started').length;
  }

  wait(ms: number) {
    this.now += ms;
    this.record();
  }

  landNext() {
    this.endAttempts();
    this.endGate('green');
    this.land();
    this.record({ type: 'target-followed', commit: this.state.line.commit });
  }

  /** Lets the fetches, pushes and reports that are due succeed. */
  publish() {
    const { sync, update } = this.state.remote;
    for (; sync.running || update.running; ) {
      const commit = sync.running?.push;
      const pushed: Event[] = commit ? [{ type: 'pushed', commit }] : [];
      if (sync.running) this.record(...pushed, { type: 'sync-ended' });
      else if (this.state.remote.pullRequest) this.record({ type: 'pr-update-ended' });
      else
        this.record(
          { type: 'pr-seen', pullRequest: { url: URL, status: 'open' } },
          { type: 'pr-update-ended' },
        );
    }
  }

  endSync(...events: Event[]) {
    expect(this.isSyncing).toBe(true);
    this.record(...events, { type: 'github-sync-ended' });
  }

  /** Fails every sync until the run ends, or ten minutes have passed. */
  failSyncs(waitMs?: number) {
    for (const start = this.now; !this.state.run.ended && this.now < start + 600_000; this.wait(500)) {
      if (this.isSyncing) this.record({ type: 'github-sync-ended', problem: 'no answer', waitMs });
      this.publish();
    }
  }
}

function issueRun(policy: Partial<Policy> = {}) {
  const run = new GitHubRun(
    [item('issue-7', { issue: 7 })],
    { github: GITHUB, ...policy },
    'green',
    'github:ready',
  );
  run.endSync();
  return run;
}

/** Its one item has landed, and its pull request is being read for the first time. */
function pullRequestRun(policy: Partial<Policy> = {}) {
  const run = new GitHubRun([item('a')], { github: GITHUB, push: PUSH, ...policy });
  run.record({ type: 'remote-seen', commit: 'base', relation: 'on-line' }, { type: 'sync-ended' });
  run.landNext();
  run.publish();
  return run;
}

const threadItem = (id: string): Event[] => [
  { type: 'feedback-taken', feedback: [{ item: id, thread: id }] },
  { type: 'items-added', origin: 'feedback', items: [item(id)] },
];

test('the issues are read at each poll and once more after the last landing', () => {
  const run = issueRun();
  run.wait(EVERY_MS - 1);
  expect(run.syncs).toBe(1);
  run.wait(1);
  run.endSync();
  run.landNext();
  expect(run.state.run.ended).toBeUndefined();
  run.endSync();
  expect([run.syncs, run.state.run.ended?.state]).toEqual([3, 'achieved']);
});

test('a question is asked at once, and a second one has a key of its own', () => {
  const run = issueRun({ attended: true });
  const keys = ['First', 'Second'].map((reason) => {
    run.endAttempts({ kind: 'question', reason });
    const [{ key }] = unaskedQuestions(run.state);
    run.endSync({ type: 'comment-settled', key, item: 'issue-7' });
    expect(run.isSyncing).toBe(false);
    run.record({ type: 'item-answered', item: 'issue-7', answer: 'Yes' });
    return key;
  });
  expect(new Set(keys).size).toBe(2);
});

test.each([
  { fault: 'an outage', waitMs: undefined, mostSyncs: 4, endsByMs: 20_000 },
  { fault: 'a short rate limit that never lifts', waitMs: 30_000, mostSyncs: 5, endsByMs: 121_000 },
  { fault: 'a long rate limit', waitMs: 1_800_000, mostSyncs: 1, endsByMs: 1000 },
])(
  'with $fault a run that nobody attends ends, and the comment stays owed',
  ({ waitMs, mostSyncs, endsByMs }) => {
    const run = issueRun();
    run.endAttempts({ kind: 'question', reason: 'Which?' });
    run.failSyncs(waitMs);
    expect(run.state.run.ended?.state).toBe('unmet');
    expect(run.now).toBeLessThanOrEqual(endsByMs);
    expect(run.syncs - 1).toBeLessThanOrEqual(mostSyncs + 1);
    run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
    expect([run.isSyncing, unaskedQuestions(run.state).length]).toEqual([true, 1]);
  },
);

test('failing to read changes no end, but an unwritten reply does', () => {
  const quiet = pullRequestRun();
  quiet.failSyncs();
  expect(quiet.state.run.ended?.state).toBe('achieved');

  const owing = pullRequestRun();
  owing.endSync(...threadItem('review-1'));
  owing.landNext();
  expect(owing.isSyncing).toBe(false);
  owing.publish();
  owing.failSyncs();
  expect(owing.state.run.ended).toMatchObject({
    state: 'unmet',
    reason: expect.stringContaining('its reply'),
  });
});

test.each<[string, (run: GitHubRun) => void]>([
  [
    'its time is up',
    (run) => {
      while (!run.state.run.ending && !run.state.run.ended) {
        run.now += 30_000;
        run.record({ type: 'heartbeat' });
      }
    },
  ],
  [
    'the pull request is merged',
    (run) =>
      run.record({
        type: 'pr-seen',
        pullRequest: { url: URL, status: 'merged', head: run.state.line.commit },
      }),
  ],
  [
    'it has no room for more',
    (run) => {
      run.record(...threadItem('review-2'));
      run.landNext();
      run.publish();
      run.endSync({ type: 'comment-settled', key: replyKey('review-2'), item: 'review-2' });
    },
  ],
])('an attended run waits for reviews, and is achieved once %s', (_, end) => {
  const run = pullRequestRun({ attended: true });
  run.endSync(...threadItem('review-1'));
  run.landNext();
  run.publish();
  run.endSync({ type: 'comment-settled', key: replyKey('review-1'), item: 'review-1' });
  run.publish();
  expect([run.isSyncing, run.state.run.ended]).toEqual([false, undefined]);
  end(run);
  if (run.isSyncing) run.endSync();
  run.publish();
  expect(run.state.run.ended?.state).toBe('achieved');
});

test('a split issue keeps its text, comes after its parts, and is where they ask', () => {
  const run = issueRun({ hasScheduler: true, limits: { ...issueRun().state.policy.limits, replans: 1 } });
  run.endAttempts({ kind: 'failed', reason: 'too big' });
  const consult = run.state.scheduler.consult;
  const whole = findItem(run.state, '#7');
  const items = [{ id: 'part', title: 'One part', verify: 'touch ran' }];
  run.record(...applyAnswer(run.state, consult, [whole.item], { items }), { type: 'consult-ended' });
  expect(run.running).toEqual(['part']);
  expect(whole).toMatchObject({ status: 'waiting', isListed: true, blockedOn: ['part'] });
  expect(findItem(run.state, '8').item).toMatchObject({ id: 'part', verify: undefined });
  run.endAttempts({ kind: 'question', reason: 'Which?' });
  expect(unaskedQuestions(run.state)).toMatchObject([{ place: { issue: 7 } }]);
});
