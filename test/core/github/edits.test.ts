import { expect, test } from 'vitest';
import { followIssueChange } from '../../../src/core/github/edits.js';
import { item, Run } from '../harness.js';

const ISSUE = item('issue-1', { issue: 1, detail: 'Use spaces' });

function change(run: Run, detail: string) {
  const was = run.state.plan.items.get(ISSUE.id).item;
  run.record({ type: 'plan-read', ids: [ISSUE.id], changed: [{ ...ISSUE, detail }] });
  return followIssueChange(run.state, was);
}

const start = () => new Run([ISSUE], {}, 'green', 'github:ready');

test('an issue that has not changed disturbs nothing', () => {
  expect(change(start(), ISSUE.detail)).toEqual([]);
});

test('a new comment reaches the running agent as a note', () => {
  expect(change(start(), 'Use spaces\n\nFour of them')).toEqual([
    { type: 'item-told', item: 'issue-1', text: 'New on the issue:\n\nFour of them' },
  ]);
});

test('an edit restarts the agent at no charge, but not without end', () => {
  const run = start();
  const types = [];
  for (let edit = 0; edit <= run.state.policy.limits.attempts; edit++) {
    const events = change(run, `Edit ${edit}`);
    types.push(events[0].type);
    run.record(...events);
    run.endAttempts({ kind: 'interrupted', reason: 'it was cancelled' });
  }
  expect(types).toEqual(['attempt-cancelled', 'item-told']);
});

test('finished work goes back after an edit, and gets a warning after a comment', () => {
  const run = start();
  run.endAttempts();
  expect(change(run, 'Use spaces\n\nThanks')).toMatchObject([{ type: 'notice', level: 'warning' }]);
  expect(change(run, 'Use tabs')).toMatchObject([{ type: 'work-rejected' }]);
});
