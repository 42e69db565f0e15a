import { expect, test } from 'vitest';
import { isPromised } from '../../../src/core/mission/loop.js';

const PROMISE = '<promise>COMPLETE</promise>';
const PROMPT = `Work on the plan.\nWhen all is done, print\n${PROMISE}\nand stop. ${PROMISE}\n`;

test.each([
  PROMISE,
  `All tests pass.\n\n${PROMISE}\n`,
  `All done. ${PROMISE}`,
  `${PROMPT}${PROMISE}`,
  `Work on the plan.\n${PROMISE}`,
  `${PROMISE}\nThe plan is finished.`,
])('takes %j for the promise', (message) => expect(isPromised(message, PROMISE, PROMPT)).toBe(true));

test.each([
  PROMPT,
  `${PROMISE}\nand stop. ${PROMISE}`,
  `I will not print ${PROMISE}`,
  `Once I am done I will print:\n${PROMISE}`,
  `I must end with "${PROMISE}"`,
  `I must end with \`${PROMISE}\``,
  `> ${PROMISE}`,
  `\`\`\`\n${PROMISE}\n\`\`\``,
  `${PROMISE} is what I cannot say yet.`,
])('does not take %j for it', (message) => expect(isPromised(message, PROMISE, PROMPT)).toBe(false));
