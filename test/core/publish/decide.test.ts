import { expect, test } from 'vitest';
import type { Event } from '../../../src/core/events.js';
import type { Policy } from '../../../src/core/policy.js';
import { needsYou } from '../../../src/core/views/needs-you.js';
import { item, Run } from '../harness.js';

const EVERY_MS = 60_000;
const PUSH = { remote: 'origin', everyMs: EVERY_MS };
const PR = { ...PUSH, pr: { base: 'trunk', fork: 'base' } };
const AWAY = { kind: 'unreachable', reason: 'no answer' } as const;

/** A run of items that go one after another, which has found the remote where it started. */
class PushingRun extends Run {
  constructor(ids: string[], policy: Partial<Policy> = {}) {
    super(
      ids.map((id, index) => item(id, { after: ids.slice(index - 1, index) })),
      { push: PUSH, ...policy },
    );
    this.record({ type: 'remote-seen', commit: 'base', relation: 'on-line' }, { type: 'sync-ended' });
  }

  all(type: Event['type']) {
    return this.events.filter((event) => event.type === type);
  }

  get pushing() {
    return this.state.remote.sync.running?.push;
  }

  landNext() {
    this.endAttempts();
    this.endGate('green');
    this.land();
    this.follow();
  }

  follow() {
    this.record({ type: 'target-followed', commit: this.state.line.commit });
  }

  endPush() {
    this.record({ type: 'pushed', commit: this.pushing }, { type: 'sync-ended' });
  }

  wait(ms: number) {
    this.now += ms;
    this.record();
  }

  seeAhead(commit: string) {
    if (!this.state.remote.sync.running) this.wait(EVERY_MS);
    this.record({ type: 'remote-seen', commit, relation: 'ahead' }, { type: 'sync-ended' });
  }

  join(commit: string) {
    const joined = `${this.state.line.commit} ${commit}`;
    this.record({ type: 'remote-joined', commit, point: { commit: joined, key: joined } });
  }
}

test('work starts before the remote has answered', () => {
  const run = new Run([item('a')], { push: PUSH });
  expect(run.state.remote.sync.running).toBeDefined();
  expect(run.running).toEqual(['a']);
});

test('landings during a push go out together in the next', () => {
  const run = new PushingRun(['a', 'b', 'c']);
  for (let left = 3; left > 0; left--) run.landNext();
  run.endPush();
  run.endPush();
  expect(run.all('pushed').map(({ commit }) => commit)).toEqual(['base a', 'base a b c']);
  expect(run.state.run.ended?.state).toBe('achieved');
});

test('the back-off doubles up to the poll, and a landing does not cut it short', () => {
  const run = new PushingRun(['a', 'b', 'c']);
  run.landNext();
  for (const waitMs of [1000, 2000, 4000, 8000, 16_000, 32_000, EVERY_MS, EVERY_MS]) {
    run.record({ type: 'sync-ended', trouble: AWAY });
    expect(needsYou(run.state)).toHaveLength(waitMs < 4000 ? 0 : 1);
    if (waitMs === 2000) run.landNext();
    run.wait(waitMs - 1);
    expect(run.pushing).toBeUndefined();
    run.wait(1);
    expect(run.pushing).toBe(run.state.target.commit);
  }
});

test("a person's commit is not pushed until it has passed, but the landing before it is", () => {
  const run = new PushingRun(['a', 'b']);
  run.landNext();
  run.record(
    { type: 'sync-ended', trouble: AWAY },
    { type: 'target-moved', commit: 'mine', relation: 'ahead' },
  );
  run.record({ type: 'target-joined', commit: 'mine', point: { commit: 'mine', key: 'mine' } });
  run.wait(1000);
  expect(run.pushing).toBe('base a');
  run.endPush();
  expect(run.pushing).toBeUndefined();
  run.endGate('green');
  expect(run.pushing).toBe('mine');
});

test.each([
  ['fails at once', 0, 4],
  ['hangs', 30_000, 1],
])('a remote that %s gets a bounded last try', (_, tryMs, tries) => {
  const run = new PushingRun(['a']);
  run.landNext();
  while (!run.state.run.ended && run.now < 10 * EVERY_MS) {
    if (run.pushing === undefined) run.wait(100);
    else {
      run.now += tryMs;
      run.record({ type: 'sync-ended', trouble: AWAY });
    }
  }
  expect(run.all('sync-started').filter(({ push }) => push)).toHaveLength(1 + tries);
  expect(run.state.run.ended).toMatchObject({
    state: 'unmet',
    reason: 'main is not pushed: origin could not be reached: no answer',
  });
});

test('an attended run keeps trying until its time is up', () => {
  const run = new PushingRun(['a'], { attended: true });
  run.landNext();
  while (!run.state.run.ended && run.now < 100 * EVERY_MS) {
    run.now += 10_000;
    run.record(run.pushing ? { type: 'sync-ended', trouble: AWAY } : { type: 'heartbeat' });
  }
  expect(run.now).toBeGreaterThanOrEqual(run.state.policy.limits.runTimeMs);
  expect(run.state.run.ended?.reason).toContain('main is not pushed');
});

test('a remote that never rests does not starve the workers or the queue', () => {
  const run = new PushingRun(['a', 'b']);
  run.seeAhead('x');
  run.join('x');
  run.endAttempts();
  run.seeAhead('y');
  run.endGate('green');
  expect(run.gates.map(({ items }) => items)).toEqual([['a']]);
  run.endGate('green');
  run.land();
  expect(run.withStatus('landed')).toEqual(['a']);

  run.join('y');
  run.seeAhead('z');
  run.endGate('green');
  expect(run.running).toEqual(['b']);
  expect(run.all('remote-join-started').map(({ commit }) => commit)).toEqual(['x', 'y', 'z']);
});

test('a conflict with the remote stops pushing, and not landing', () => {
  const run = new PushingRun(['a']);
  run.seeAhead('x');
  run.record({ type: 'remote-conflicted', commit: 'x', files: ['f'] });
  expect(needsYou(run.state)).toMatchObject([{ kind: 'conflict', subject: 'origin/main' }]);
  run.landNext();
  expect(run.all('sync-started').filter(({ push }) => push)).toEqual([]);
  expect(run.state.run.ended).toMatchObject({
    state: 'unmet',
    remedy: 'supervise resolve origin/main && supervise',
  });
});

test('the pull request opens with the first push, is throttled, and hears of the end at once', () => {
  const run = new PushingRun(['a', 'b', 'c'], { push: PR });
  const updates = () => run.all('pr-update-started').map(({ end }) => end?.state);
  const publishNext = () => {
    run.landNext();
    run.endPush();
  };
  expect(updates()).toEqual([]);
  publishNext();
  run.record({ type: 'pr-seen', pullRequest: { url: 'url', status: 'open' } }, { type: 'pr-update-ended' });
  publishNext();
  expect(updates()).toEqual([undefined]);
  run.wait(EVERY_MS);
  run.record({ type: 'sync-ended' }, { type: 'pr-update-ended' });
  publishNext();
  expect(updates()).toEqual([undefined, undefined, 'achieved']);
  expect(run.state.run.ended).toBeUndefined();
  run.record({ type: 'pr-update-ended' });
  expect(run.state.run.ended?.state).toBe('achieved');
});
