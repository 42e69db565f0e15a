import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastObjectIn, ObjectFinder } from '../../src/agents/json-objects.js';

test.each([
  ['after an earlier one', '{"a": 0}\n{"a": 1}'],
  ['in a fence', 'Done.\n```json\n{\n  "a": 1\n}\n```'],
  ['in backticks', '`{"a": 1}`'],
  ['after prose', 'My "answer is {"a": 1}'],
  ['before prose', '{"a": 1}\nThat is all.'],
  ['after a stray brace and quote', 'if (x) {\n"oops\n{"a": 1}'],
  ['before code', '{"a": 1}\n{ a: 2 }'],
  ['before a line of code that ends in empty braces', '{"a": 1}\nconst options = {}'],
  ['in colour', '\x1b[32m{"a": 1}\x1b[0m'],
])('finds an object %s', (_, message) => {
  expect(lastObjectIn(message)).toEqual({ a: 1 });
});

test('finds none in prose or broken JSON', () => {
  expect(lastObjectIn('Done {really}.\n{"a": 1,}')).toBeUndefined();
});

test('finds the whole of any object, however it is indented', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(4), (value, indent) => {
      const text = JSON.stringify({ value }, null, indent);
      expect(lastObjectIn(`noise {\n${text}`)).toEqual(JSON.parse(text));
    }),
    { seed: 1 },
  );
});

const VERDICT = { pass: false, reason: 'a "}" is **missing**.' };
const MARKUP: ((json: string) => string)[] = [
  (json) => `${json}.`,
  (json) => `**${json}**`,
  (json) => `**${json}**.`,
  (json) => `_\`${json}\`_`,
  (json) => `\`\`\`json ${json} \`\`\``,
  (json) => `~~~\n${json}\n~~~`,
  (json) => `<answer>${json}</answer>`,
  (json) => json.replace(/^/gm, '> '),
];
const PROSE: typeof MARKUP = [
  (json) => `**Verdict:** ${json}.`,
  (json) => `My answer is "${json}".`,
  (json) => `Done (${json}) ✅`,
  (json) => `- ${json}。`,
  (json) => `| Answer | ${json} |`,
  (json) => `$\\boxed{${json}}$`,
  (json) => `${json} Let me know if you need more.`,
  (json) => `${json}\nThe settings are now:\n\`\`\`json\n{"strict": true}\n\`\`\``,
  (json) => `${json}\nI would answer {"pass": true} once that is mended.`,
];

test.each([0, 2])('reads an answer however a model wraps it, indented by %i', (indent) => {
  const json = JSON.stringify(VERDICT, null, indent);
  for (const wrap of [...MARKUP, ...PROSE])
    expect(lastObjectIn(`Read it.\n${wrap(json)}`), wrap(json)).toEqual(VERDICT);
  for (const wrap of MARKUP) expect(objectsInOutput(wrap(json)), wrap(json)).toEqual([VERDICT]);
});

test('an object that is only talked about, or is inside another, is no answer', () => {
  expect(lastObjectIn('I cannot say {"pass": true} yet.')).toBeUndefined();
  expect(lastObjectIn('return {"outcome": "success"};')).toBeUndefined();
  expect(lastObjectIn('{"tests": [\n{"pass": true}\n]}')).toEqual({ tests: [{ pass: true }] });
  expect(objectsInOutput('+ echo {"pass": true}\n{"pass": true} is the form\n+{"pass": true}')).toEqual([]);
});

function objectsInOutput(output: string) {
  const finder = new ObjectFinder({ afterProse: false });
  return output.split('\n').flatMap((line) => finder.add(line) ?? []);
}
