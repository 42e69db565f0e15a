import { expect, test } from 'vitest';
import { readPlan } from '../../src/plan/read.js';

const TASKS = 'tasks:\n  - title: One\n';
const STORIES = '{"userStories": [{"id": "a", "title": "One"}],\n"x": ';
const ISSUE = '{"id": "a", "title": "One", "x": ';
const DEEP = 'the plan is nested more than 100 deep';

test.each(
  [
    ['tasks.yaml', `3: ${DEEP}`, `${TASKS}x: ${'['.repeat(100_000)}`],
    ['tasks.yaml', '1004: the plan has more than 1,000 aliases', `${TASKS}b: &a\n${'- *a\n'.repeat(30_000)}`],
    [
      'tasks.yaml',
      '3: the plan has more than 400,000 keys and values',
      `${TASKS}x: [${'1,'.repeat(400_000)}]`,
    ],
    ['tasks.yaml', '1: the plan has more than 50,000 items', `tasks: [${'{title: One},'.repeat(50_001)}]`],
    ['prd.json', `2: ${DEEP}`, STORIES + '['.repeat(100_000)],
    ['prd.json', '2: the plan has more than 1,000,000 keys and values', `${STORIES}[${'1,'.repeat(1e6)}]}`],
    ['issues.jsonl', `2: ${DEEP}`, `${ISSUE}1}\n${ISSUE}${'['.repeat(200)}${']'.repeat(200)}}`],
    [
      'plan.md',
      '300001: the plan has more than 300,000 list entries',
      `- [ ] A\n${'  - b\n'.repeat(300_000)}`,
    ],
    ['plan.md', ' the plan has more than 1,000,000 lines', `- [ ] A${'\r'.repeat(1_000_001)}`],
  ].map(([path, problem, text]) => ({ path, problem, text })),
)('$path is refused: $problem', ({ path, problem, text }) => {
  expect(() => readPlan(Buffer.from(text), path)).toThrow(`${path}:${problem}`);
});

test('brackets in text do not count as nesting', () => {
  const title = '['.repeat(200);
  for (const text of [`tasks:\n  - title: a${title}`, JSON.stringify({ tasks: [{ title }] })])
    expect(readPlan(Buffer.from(text), 'tasks').items[0].title).toContain(title);
});
