import { expect, test } from 'vitest';
import { item, Run } from '../harness.js';

/** A run whose green line went red when the user's commits joined. `history` gives each one's parents. */
function searching(history: Record<string, string[]>, gateWidth = 1) {
  const run = new Run([item('a')], { gateWidth });
  const tip = Object.keys(history).at(-1);
  run.record({ type: 'target-joined', commit: tip, point: { commit: tip, key: tip } });
  run.record({ type: 'flakiness-recalled', flakes: [], greenRuns: 100 });
  for (const verdict of ['red', 'green', 'red'] as const) run.endGate(verdict);
  const suspects = Object.entries({ base: [], ...history }).map(([commit, parents]) => ({
    commit,
    key: commit,
    parents,
    subject: commit,
  }));
  run.record({ type: 'suspects-listed', bad: tip, suspects });
  return run;
}

function finish(run: Run, isRed: (commit: string) => boolean) {
  const gated = [];
  while (run.state.repair.search.isRunning) {
    const [{ point }] = run.gates;
    gated.push(point.commit);
    run.endGate(isRed(point.commit) ? 'red' : 'green');
  }
  return { gated, culprit: run.state.repair.search.culprit?.commit };
}

const chain = (length: number) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`${at + 1}`, [at === 0 ? 'base' : `${at}`]]));

test('the suspects are halved, and the culprit is gated a second time', () => {
  const found = finish(searching(chain(8)), (commit) => Number(commit) >= 3);
  expect(found).toEqual({ gated: ['4', '2', '3', '3'], culprit: '3' });
});

test('a commit that fails once by chance is not blamed', () => {
  let isFirst = true;
  const isRed = (commit: string) => {
    const isFlaky = commit === '4' && isFirst;
    isFirst = false;
    return isFlaky || Number(commit) >= 7;
  };
  expect(finish(searching(chain(8)), isRed).culprit).toBe('7');
});

test('a green commit clears its ancestors, and not the other side of a merge', () => {
  const history = {
    left: ['base'],
    right: ['base'],
    more: ['right'],
    later: ['left'],
    merge: ['later', 'more'],
  };
  const found = finish(searching(history), (commit) => ['left', 'later', 'merge'].includes(commit));
  expect(found.culprit).toBe('left');
});

test('the search stops when the green line moves on', () => {
  const run = searching(chain(8));
  const [probe] = run.gates;
  run.record({ type: 'target-joined', commit: 'fix', point: { commit: 'fix', key: 'fix' } });
  expect(probe.isCancelled).toBe(true);
  run.record({ type: 'gate-ended', gate: probe.id, result: { verdict: 'cancelled' } });
  expect(run.state.repair.search).toBeUndefined();
});
