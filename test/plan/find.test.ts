import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPlan } from '../../src/plan/find.js';
import { project } from '../config/project.js';
import { SAMPLES } from './samples.js';

const ITEM = '- [ ] a';

test.each(['plans/next.md', 'PLAN.md', '@fix_plan.md', 'specs/001 x/tasks.md', '.kiro/specs/x/tasks.md'])(
  'finds %s among files that are no plans',
  (path) => {
    const root = project({
      [path]: ITEM,
      'plans/SIGNS.md': ITEM,
      'plans/README.md': ITEM,
      'TODO.md': 'Nothing.',
    });
    expect(findPlan(root)).toBe(join(root, path));
  },
);

test.each([
  ['prd.json', 'prd'],
  ['tasks/prd-notes.md', 'stories'],
  ['.taskmaster/tasks/tasks.json', 'taskmaster'],
  ['tasks.yaml', 'ralphy'],
  ['.beads/issues.jsonl', 'beads'],
  ['_bmad-output/implementation-artifacts/sprint-status.yaml', 'bmad'],
  ['docs/sprint-artifacts/sprint-status.yaml', 'bmad'],
  ['PLAN.md', 'statusTable'],
])('finds %s beside notes and files of other tools', (path, sample) => {
  const root = project({
    [path]: SAMPLES[sample].text,
    'plans/ideas.md': '- A thought',
    'tasks.json': '{"tasks": [{"label": "build"}]}',
  });
  expect(findPlan(root)).toBe(join(root, path));
});

test('a bare list is the plan when nothing else is, and a PRD beside its prd.json is one of several', () => {
  expect(findPlan(project({ 'TODO.md': '- Lexer' }))).toMatch(/TODO.md$/);
  expect(() => findPlan(project({ 'PRD.md': SAMPLES.stories.text, 'prd.json': SAMPLES.prd.text }))).toThrow(
    'several plans: PRD.md, prd.json',
  );
});

test('a checklist wins over a status table, and Backlog.md is named', () => {
  expect(findPlan(project({ 'TODO.md': ITEM, 'PLAN.md': SAMPLES.statusTable.text }))).toMatch(/TODO.md$/);
  expect(() => findPlan(project({ 'backlog/tasks/task-1 - Tags.md': '' }))).toThrow(
    'backlog/tasks holds tasks of Backlog.md',
  );
});

test('says where it looked, or what it found', () => {
  expect(() => findPlan(project({ 'TODO.md': '' }))).toThrow(
    /Looked for plans\/\*\.md.*\n.*no items: TODO.md/,
  );
  expect(() => findPlan(project({ 'TODO.md': ITEM, 'plans/a.md': ITEM }))).toThrow(
    'plans: plans/a.md, TODO.md',
  );
});
