import { expect, test } from 'vitest';
import { editPlan } from '../../src/plan/edit.js';
import { summary } from './samples.js';
import { plan } from './saved.js';

const read = (text) => plan(text).items.map(summary);
const edited = (text, edits) => Buffer.from(editPlan(Buffer.from(text), 'plan.md', edits)).toString();
const ticked = (text) => edited(text, { tick: plan(text).items });
const jsonLines = (...issues) => issues.map((issue) => JSON.stringify(issue)).join('\n');

test.each([
  [
    'a phase with no sub-headings',
    '## Phase 1: A\nText\n## Phase 2: B\n### 2.1 C\n### 2.2 D',
    ['phase-1 1', '2.1 2', '2.2 3'],
  ],
  ['a phase with no boxes', '## Phase 1: A\n- [ ] b\n## Phase 2: C\nText', ['b 1', 'phase-2 2']],
  [
    'phases before a checklist',
    '## Phase 1: A\nText\n## Phase 2: B\nText\n## Before merging\n- [ ] Lint',
    ['phase-1 1', 'phase-2 2'],
  ],
  ['phases that introduce boxes', '## Phase 1: A\nText\n## Phase 2: B\nText\n## Tasks\n- [ ] c', ['c']],
  [
    'phases in one chapter',
    '## 1. Aim\nText\n## 2. Work\n### Stage 1: A\n- x\n### Stage 2: B\n- y',
    ['stage-1 1', 'stage-2 2'],
  ],
  ['sections with a status', '## Tags\nStatus: shipped\n## Sync\n- Status: todo\n- x', ['tags[x]', 'sync']],
  ['tasks above their history', '### TASK-1: A\n### TASK-2: B\n## Erledigt\n- [x] c', ['TASK-1', 'TASK-2']],
  ['decorated labels', '### 🔧 Task 1: A\n### [WIP] Task 2: B', ['1 1', '2 2']],
  ['criteria among bullets', '## One\n- a\n- Verify: x\n- Abnahme: y\n## Two\n- b', ['a', 'abnahme-y', 'b']],
  ['criteria in any language', '## One\n- a\n- Abnahme: x\n## Two\n- b\n- Abnahme: y', ['a', 'b']],
  [
    'steps that end in a commit',
    '## Tags\n- [ ] Code\n- [ ] Commit\n## Keys (human action)\n- [ ] Buy',
    ['tags', 'buy[skipped]'],
  ],
  ['signs in a section of their own', '## Server\n- [x] a\n## Client\n- ✅ b\n- ⬜ c', ['a[x]', 'b[x]', 'c']],
  [
    'a table with notes on some phases',
    '| Phase | Status |\n|-|-|\n| 1. A | done |\n| 2. B | done |\n| 3. C | todo |\n\n## Phase 1: A\n- x\n## Phase 2: B\n- y',
    ['1[x] 1', '2[x] 2', '3 3'],
  ],
  ['a legend', '- [ ] a\n## Legend\n- [!] Stuck\n- [x] Over', ['a']],
  [
    'a table of services',
    '- a\n- b\n- c\n\n| Service | Status |\n|-|-|\n| Mail | pending |',
    ['a', 'b', 'c'],
  ],
  ['a table with an unknown header', '| Työ | Tila |\n|-|-|\n| Aa | ✅ |\n| Bb | ⬜ |', ['aa[x]', 'bb']],
  [
    'a status in place of "completed"',
    'tasks:\n- title: A\n  status: done\n- title: B\n  status: todo',
    ['a[x] 1', 'b 2'],
  ],
  [
    'beads that are not work',
    jsonLines(
      { id: 'a', status: 'blocked' },
      { id: 'b', title: 'B', issue_type: 'gate' },
      { id: 'c', title: 'C', issue_type: 'milestone' },
    ),
    ['a[skipped]', 'b[skipped]', 'c[skipped]'],
  ],
])('reads %s, and the same items once they are ticked', (_, text, items) => {
  expect(read(text)).toEqual(items);
  expect(plan(ticked(text)).items.map(({ id, done }) => [id, done])).toEqual(
    plan(text).items.map(({ id }) => [id, true]),
  );
});

test.each([
  ['\n- ✅ Done\n- Files: x', true],
  ['\n- **DONE** in 4f2a1c', true],
  ['\n- [x] Complete\n- [ ] Extra', true],
  ['\n- ✅ Wrote it', true],
  ['\n状态：已完成', true],
  [' (completed 2025-03-01)', true],
  [' ✅ Erledigt', true],
  ['\n- [x] Built\n- [ ] None so far', true],
  ['\n- Done when it builds', false],
  ['\n- Complete the parser', false],
  ['\n- ✅ Wrote it\n- ⬜ Test it', false],
  [' (fixed width)', false],
  ['\nStatus: ✅ Sketched, the rest is pending', false],
  ['\nStatus: ✅ Sketched\n- [ ] Build', false],
  ['\nStatus: Done / Pending', false],
  ['\nStatus: 60% complete', false],
  ['\n\n    Status: Done', false],
  ['\n```md\n```\nStatus: Done\n```\n```', false],
  ['\n#### One\nStatus: Done\n#### Two\nStatus: Pending', false],
])('a task that goes on with %j is done: %s', (rest, done) => {
  expect(plan(`### Task 1: Tags${rest}`).items).toMatchObject([{ done }]);
});

test.each([
  ['None at the moment — add more below', false],
  ['_(No high priority items remaining)_', false],
  ['Nothing left for this round', false],
  ['暂无', false],
  ['None of the links work', true],
  ['No tests for the parser', true],
  ['TBD: pick a database', true],
])('the box %j is work: %s', (title, isWork) => {
  expect(read(`- [x] a\n- [ ] ${title}`)).toHaveLength(isWork ? 2 : 1);
});

test.each([
  ['## Vaihe 1: A\n- [ ] a\n- [ ] b\n## Vaihe 2: B\n- [ ] c', [1, 1, 2]],
  ['## 第一阶段 甲\n- [ ] a\n## 第二阶段 乙\n- [ ] b', [1, 2]],
  ['## 1단계: 가\n- [ ] a\n## 2단계: 나\n- [ ] b', [1, 2]],
  ['## Этап I. А\n- [ ] a\n## Этап II. Б\n- [ ] b', [1, 2]],
  ['## 1 Model\n- [ ] a\n## 2 View\n- [ ] b', [1, 2]],
  ['- [ ] **Paso 1.** a\n- [ ] **Paso 2.** b', [1, 2]],
  ['1. [ ] a\n1. [ ] b', [1, 2]],
  ['### Task 1: A\n### Task 2: B\nDepends on: None\n### Task 3: C', [1, 1, 2]],
  ['## Priority 1\n- [ ] a\n## Priority 2\n- [ ] b', []],
  ['- [ ] Add 2 buttons\n- [ ] Add 3 links', []],
  ['- [ ] Bug 1: a\n- [ ] Bug 2: b', []],
])('%j has the stages %j', (text, stages) => {
  expect(plan(text).items.flatMap(({ stage }) => stage ?? [])).toEqual(stages);
});

test.each([
  '> - [!] Quoted',
  '[ ] No bullet',
  '-[ ] No space',
  'TODO: tags',
  '⬜ Tags',
  '- Tags (in progress)',
  '- Group\n  - 🚧 Nested',
  '| Task | Status |\n|-|-|\n| Tags | pending |',
  '### Task 9: Tags',
  '## To do\n- Tags',
  '- [x] b\n  - [ ] Under a ticked box',
  '- [x] b\n- Among boxes',
  '```\n- [ ] In a fence that never ends',
])('a warning names the last line of %j', (rest) => {
  const text = `## Work\n- [x] a\n- [x] z\n\n## Other\n\n${rest}`;
  const { items, warnings } = plan(text);
  expect(items.filter(({ done }) => !done)).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining(`plan.md:${text.split('\n').length}: `)]);
});

test('every line of many is named, and a summary of open items is not', () => {
  const named = plan(`- [ ] a\n\n${'TODO: x\n'.repeat(100)}`)
    .warnings.join(' ')
    .match(/\d+/g);
  expect(new Set(named).size).toBe(100);
  expect(plan('## Phase 1 (in progress)\nStatus: pending\n- [ ] a\n- **Result:** none').warnings).toEqual([]);
});

test.each([
  [
    JSON.stringify({
      tasks: [{ id: 1, title: 'A', status: 'done', subtasks: [{ title: 'B', status: 'pending' }] }],
    }),
    /"A" is marked done over open subtasks: "B"/,
  ],
  [
    jsonLines({ id: 'a', title: 'A' }, { id: 'e', title: 'E', issue_type: 'epic' }),
    /:2: the epic "e" is open/,
  ],
  ['development_status:\n  1-1-a: done\n  epic-2: backlog', /:3: "epic-2: backlog" looks like open work/],
])('other formats warn of open work too: case %#', (text, warning) => {
  expect(plan(text).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ['not started', 'done'],
  ['**TODO**', '**DONE**'],
  ['⏳ Blocked (needs a key)', '✅ Done (needs a key)'],
  ['⬜', '✅'],
  ['[ ]', '[x]'],
  ['En cours', 'Terminé'],
])('a tick turns the cell %j into %j', (before, after) => {
  const table = (cell) => `| Task | Status |\n|-|-|\n| Tags |  ${cell}  |\n`;
  expect(ticked(table(before))).toBe(table(after));
});

test('a phase is ticked in the table that sums it up, and removed with its row', () => {
  const text =
    '| Phase | Status |\n|-|-|\n| 1. A | todo |\n| 2. B | todo |\n\n## Phase 1: A\n- x\n## Phase 2: B\n- y\n';
  expect(ticked(text)).toBe(text.replaceAll('todo', 'done'));
  const removed = edited(text, { remove: [{ id: 'phase-1', title: 'A' }] });
  expect([read(removed), removed.includes('| 1.')]).toEqual([['phase-2'], false]);
});

test('a phase that loses its last item does not become one', () => {
  const text = '## Phase 1\nWhy\n\n- [ ] a\n\n## Phase 2\n- [ ] b\n';
  expect(read(edited(text, { remove: [{ id: 'a', title: 'a' }] }))).toEqual(['b']);
});
