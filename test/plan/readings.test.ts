import { expect, test } from 'vitest';
import { newItem } from '../../src/core/plan/item.js';
import { beadsCommands } from '../../src/plan/beads-commands.js';
import { editPlan } from '../../src/plan/edit.js';
import { SAMPLES, summary } from './samples.js';
import { plan } from './saved.js';

const edited = (text, edits) => Buffer.from(editPlan(Buffer.from(text), 'plan.md', edits)).toString();
const waves = (json) =>
  `- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. Checkpoint\n- [ ] 4. D\n\n\`\`\`json\n${json}\n\`\`\``;

test.each([
  ['a plain checklist has no stages', '## High\n- [ ] a\n## Low\n- [ ] b', ['a', 'b'], []],
  ['"after" turns phases off', '## Phase 1\n- [ ] a\n## Phase 2\n- [ ] b\n  - after: none', ['a', 'b'], []],
  ['phases in bold or underlined', 'Step 1\n------\n- [ ] a\n\n**Step 2**\n- [ ] b', ['a 1', 'b 2'], []],
  ['a topic is not an optional section', '# Future\n## Optional parameters\n- [ ] a', ['a'], []],
  [
    'a number in one title is no label',
    '- [ ] 2.0 release\n- [ ] UTF-8 support',
    ['2-0-release', 'utf-8-support'],
    [],
  ],
  [
    'numbered boxes under numbered sections',
    '## 1. A\n- [ ] 1.1 a\n## 2. B\n- [ ] 2.1 b',
    ['1.1 1', '2.1 2'],
    [],
  ],
  ['boxes in one of many chapters', '## 1. A\n## 2. B\n## 3. Work\n- [ ] a', ['a'], []],
  [
    'fields under a heading',
    '## Task 1: A\n- id: x\n## Task 2: B\n- after: x',
    ['x', '2 <x'],
    [/2 labelled headings/],
  ],
  [
    'badly nested fences',
    '```markdown\n```sh\nls\n```\n- [ ] no\n```\n- [ ] a\n- [ ] None',
    ['a'],
    [/:5: "- \[ \] no" is not an item.* line 8\./],
  ],
  ['open boxes under COMPLETE', '## Setup [COMPLETE]\n- [ ] a', ['a'], [/:2: .* count as open/]],
  [
    'a done heading over open boxes',
    '## US-1: A ✅\n- [ ] b',
    ['US-1[x]'],
    [/as criteria/, /counts as done/],
  ],
  [
    'a done item after an open one',
    '- [ ] a\n- [x] b\n  - after: a',
    ['a', 'b[x] <a'],
    [/:2: .* stays done/],
  ],
  [
    'packages are not tasks',
    '- [ ] **2** a\n  Dependencies: 2 servers, zod 4',
    ['2'],
    [/no item goes by "2 servers", "zod 4"/],
  ],
  ['a repeated number', '- [ ] 1. A\n- [ ] 1. B', ['1 1', '1-2 2'], [/:2: "1" is used again/]],
  [
    'a dependency against the order',
    '- [ ] T001 A (depends on T002)\n- [ ] T002 B (depends on T003)\n- [ ] T003 C\n- [ ] T004 D',
    ['T001 3 <T002', 'T002 3 <T003', 'T003 3', 'T004 4'],
    [/:1: .* The dependency wins/, /:2: .* The dependency wins/],
  ],
  [
    'waves',
    waves('{"waves": [{"tasks": ["1.1", "2.1"]}, {"tasks": ["4", "2.2"]}]}'),
    ['1 1', '2 1', '3 2', '4 3'],
    [/several waves/],
  ],
  ['broken waves', waves('{"waves": 3}'), ['1 1', '2 2', '3 3', '4 4'], [/can't be read/]],
  [
    'several tags',
    '{"old": {"tasks": [{"id": 1, "title": "A"}]}, "master": {"tasks": [{"id": "2", "title": "B"}]}}',
    ['2'],
    [/"master" was read, and not "old"/],
  ],
  [
    'beads with a comment and capitals',
    '// export\n{"id":"a","status":"Closed"}\n{"id":"b","title":"B","dependencies":[{"depends_on_id":"a","type":"Blocks"}]}',
    ['a[x]', 'b <a'],
    [],
  ],
  ['a very long dependency', `- [ ] a\n  Depends on: ${'_.'.repeat(200_000)}x`, ['a'], [/no item goes by/]],
  ['Markdown that starts like YAML', 'tasks:\n- [ ] a', ['a'], []],
])('reads %s', (_, text, items, warnings) => {
  const read = plan(text);
  expect(read.items.map(summary)).toEqual(items);
  expect(read.warnings).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
});

test('says which plans declare their order', () => {
  const declaring = Object.keys(SAMPLES).filter((name) => plan(SAMPLES[name].text).declaresOrder);
  expect(declaring).toEqual([
    'phases',
    'specKit',
    'stories',
    'numberedHeadings',
    'taskBullets',
    'statusTable',
    'ralphTui',
    'taskmaster',
    'beads',
  ]);
});

test('a failing test is written and ticked with the task that makes it pass', () => {
  const { items, warnings } = plan(SAMPLES.specKit.text);
  const host = items.find(({ id }) => id === 'T008');
  expect(host.detail).toMatch(/T005.*saving.*T006.*loading/s);
  expect(warnings).toContainEqual(expect.stringContaining('T008 includes T005, T006'));
  expect(edited(SAMPLES.specKit.text, { tick: [host] }).match(/(?<=\[x\] )T\d+/g)).toEqual([
    'T005',
    'T006',
    'T008',
  ]);
});

test.each([
  ['# Plan\n\nNot yet planned.\n\n- Run the planner', /:1: the plan has no items/],
  ['- [ ] None\n\n## Ideas\n- Later', /no items\n.*:1: "- \[ \] None" is not an item/],
  ['```json\n{"userStories": []}\n```', /no items\n.*remove the fence/],
  ['{"name": "x"}', /no items\n.*no "userStories" list/],
  ['{"userStories": [\n{"title": "A"}\n{"title": "B"}]}', /:3: the plan is not valid JSON: comma expected/],
  ['{"userStories": [\n{"title": "A", "passes": "soon"}]}', /:2: this item's "passes" can't be "soon"/],
  ['{"userStories": [\n{"passes": false}]}', /:2: this item has no title/],
  ['{"userStories": [\n{"id": "a", "dependsOn": ["z"]}]}', /:2: "a" comes after "z"/],
  [`{"tasks": ${'['.repeat(50_000)}`, /nested more than 100 deep/],
  ['---\nid: task-7\ntitle: Tags\nstatus: Done\n---\n- A note', /:1: this is a task of Backlog.md/],
  ['development_status:\n  1-1-tags: [a]', /:2: this story has no status/],
  ['tasks:\n  - title: A\n  - title: B: C', /:3: the plan is not valid YAML/],
  ['{"id": "a", "title": "A"}\n{"id": "b", "ti', /:2: the plan is not valid JSON/],
])('refuses case %#', (text, message) => {
  expect(() => plan(text)).toThrow(message);
});

const NEW = { add: [newItem({ id: 'new', title: 'New' })] };

test.each([
  [
    'before closing sections',
    '- [ ] a\n\n## Completed\n- [x] b\n',
    NEW,
    '- [ ] a\n- [ ] New\n  - id: new\n\n## Completed\n- [x] b\n',
  ],
  [
    'outside the only section',
    '## Done\n- [x] b\n',
    NEW,
    '## Done\n- [x] b\n\n## More tasks\n\n- [ ] New\n  - id: new\n',
  ],
  ['with the next label', '### US-009: A\n', NEW, '### US-009: A\n\n### US-010: New\n- id: new\n'],
  [
    'after a comment in JSON',
    '{"tasks": [\n\t{\n\t\t"title": "A"\n\t} // a\n]}',
    NEW,
    '{"tasks": [\n\t{\n\t\t"title": "A"\n\t}, // a\n\t{\n\t\t"title": "New",\n\t\t"completed": false\n\t}\n]}',
  ],
  [
    "around YAML's comments",
    'tasks:\n# one\n- title: A\n# two\n- title: B # b\n# end\n',
    { ...NEW, remove: [{ id: 'a', title: 'A' }] },
    'tasks:\n# one\n# two\n- title: B # b\n- title: New\n  completed: false\n# end\n',
  ],
  [
    'leaving prose that follows an item',
    '- [ ] a\n- [ ] b\nAsk first.\n',
    { remove: [{ id: 'b', title: 'b' }] },
    '- [ ] a\n\nAsk first.\n',
  ],
])('edits %s', (_, before, edits, after) => {
  expect(edited(before, edits)).toBe(after);
});

test.each(['DONE', '✅', 'Ends in -', 'Task 1: x'])('the title %j is no mark or label', (title) => {
  const item = newItem({ id: '2', title });
  const added = edited('### 1. A\n', { add: [item] });
  expect(plan(added).items[1]).toEqual({ ...item, stage: 2 });
  expect(plan(edited(added, { tick: [item] })).items[1]).toEqual({ ...item, stage: 2, done: true });
});

test('refuses an edit after which other items would be read', () => {
  const text =
    '{"master": {"tasks": [{"id": 1, "title": "A"}]}, "next": {"tasks": [{"id": 1, "title": "B"}]}}';
  expect(() => edited(text, { remove: [{ id: '1', title: 'A' }] })).toThrow('would read as 1 item and not 0');
});

test('an id is never an option for bd', () => {
  expect(beadsCommands({ tick: [{ id: '--all', title: '' }], untick: [{ id: 'b-1', title: '' }] })).toEqual([
    ['reopen', '--', 'b-1'],
    ['close', '--reason', 'Landed by supervise', '--', '--all'],
  ]);
});

test('removes an item that a comment and a long gap part from its comma', () => {
  const text = `{"tasks": [{"title": "A"} /* a, b **/${' '.repeat(10_000_000)}, {"title": "B"}]}`;
  expect(plan(edited(text, { remove: [{ id: 'a', title: 'A' }] })).items.map(summary)).toEqual(['b 1']);
});
