import { expect, test } from 'vitest';
import { agentErrorIn } from '../../../src/agents/gemini/errors.js';

test.each([
  [
    'You have exhausted your capacity on this model. Your quota will reset after 1h2m3s.',
    'usage-limit',
    3_723_000,
  ],
  ['You exceeded your current quota.\nSuggested retry after 3600s.', 'usage-limit', 3_600_000],
  ['You exceeded your current quota. Please retry in 900ms.', 'overloaded', undefined],
  ['You have exhausted your daily quota on this model.', 'usage-limit', undefined],
])('%j is %s', (error, kind, resetsAt) => {
  const agentError = agentErrorIn(error, 0);
  expect([agentError.kind, agentError.resetsAt]).toEqual([kind, resetsAt]);
});
