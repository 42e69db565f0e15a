import { expect, test } from 'vitest';
import { fold } from '../../../src/core/fold.js';
import { needsYou } from '../../../src/core/views/needs-you.js';
import { nextAction } from '../../../src/core/views/next-action.js';
import { Journal } from '../../report/journal.js';

const USER = 'a person paused it';
const KILLED = '6 agents were killed';

test.each([
  ['an older journal, paused by the user', { reason: USER }, 'user'],
  ['an older journal, paused by the breaker', { reason: KILLED }, 'breaker'],
  ["the user's pause in any words", { reason: 'lunch', by: 'user' }, 'user'],
  ["the breaker's pause in any words", { reason: USER, by: 'breaker' }, 'breaker'],
])('%s: only a pause by the breaker needs the user', (_name, event, by) => {
  const state = fold(new Journal(['a']).add('run-paused', event).events);

  expect(state.run.paused).toEqual({ reason: event.reason, by });
  expect(needsYou(state)).toEqual(by === 'breaker' ? [{ kind: 'paused', reason: event.reason }] : []);
  expect(nextAction(state, true).command).toEqual(['supervise', 'resume']);
});
