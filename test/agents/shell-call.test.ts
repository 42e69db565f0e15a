import { expect, test } from 'vitest';
import { slottedCall } from '../../src/agents/shell-call.js';

test.each([
  ['npm test', { command: 'npm test' }],
  ['supervise slot test -- ./check', { command: 'supervise slot test -- ./check' }],
  ['./gradlew test', { command: expect.stringContaining('supervise slot test') }],
  ['./script-that-runs-the-tests', { command: './script-that-runs-the-tests' }],
])("the model's time-out is left to the supervisor: %j", (command, expected) => {
  expect(slottedCall({ command, timeout: 5 }, {})).toStrictEqual(expected);
});
