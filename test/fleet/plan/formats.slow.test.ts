import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPlan } from '../../../src/plan/read.js';
import { answer, createProject } from '../../support/project.js';
import { exits, item, scheduler } from '../../support/scheduler.js';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const issue = (id, title, fields = {}) => `${JSON.stringify({ id, title, status: 'open', ...fields })}\n`;

/** In each, Second comes after First, and Spare is optional. */
const PLANS = {
  'markdown-headings': ['PRD.md', '## Phase 1\n\n### US-001: First\n\n## Phase 2\n\n### US-002: Second\n'],
  'spec-kit': ['specs/001-app/tasks.md', '## Phase 1: Setup\n\n- [ ] T001 First\n- [ ] T002 Second\n'],
  kiro: [
    '.kiro/specs/app/tasks.md',
    '- [ ] 1. First\n  - _Requirements: 1.1_\n- [ ] 2. Second\n- [ ]* 3. Spare\n',
  ],
  'prd-json': [
    'prd.json',
    json({
      userStories: [
        { id: 'US-2', title: 'Second', priority: 2, passes: false },
        { id: 'US-1', title: 'First', priority: 1, passes: false },
      ],
    }),
  ],
  taskmaster: [
    'tasks.json',
    json({
      tasks: [
        { id: 1, title: 'First', status: 'pending', dependencies: [] },
        { id: 2, title: 'Second', status: 'pending', dependencies: [1] },
        { id: 3, title: 'Spare', status: 'deferred', dependencies: [] },
      ],
    }),
  ],
  ralphy: [
    'tasks.yaml',
    'tasks:\n  - title: First\n    completed: false\n  - title: Second\n    completed: false\n',
  ],
  beads: [
    '.beads/issues.jsonl',
    issue('bd-1', 'First') +
      issue('bd-2', 'Second', { dependencies: [{ depends_on_id: 'bd-1', type: 'blocks' }] }),
  ],
};

// First has to be split, and Second, which needs both its parts, has a follow-up.
const agent = `case "$SUPERVISE_ITEM_TITLE" in
  First) exit 1;;
  'Do two') cat 'Do one' || exit 1;;
  Second) cat 'Do one' 'Do two' || exit 1; ${answer({ status: 'done', followUps: [{ title: 'Third' }] })};;
esac
echo done > "$SUPERVISE_ITEM_TITLE"`;

test.each(Object.entries(PLANS))(
  'a %s plan is run, split and extended in its own format',
  async (format, [path, text]) => {
    const project = createProject({
      plan: '',
      agent,
      files: { [path]: text },
      settings: {
        roles: scheduler({ split: [[item('one'), item('two', { after: ['one'] })]] }),
        limits: { attempts: 1 },
      },
    });
    writeFileSync(join(project.bin, 'bd'), '#!/bin/sh\necho "$*" >> "$MARKS/bd"\n', { mode: 0o755 });

    await exits(0, project.supervise());

    const plan = readPlan(Buffer.from(project.read(path)), path);
    const titles = (isDone) => plan.items.filter(({ done }) => done === isDone).map(({ title }) => title);
    expect(plan.format).toBe(format);
    expect(titles(true).sort()).toEqual(['Do one', 'Do two', 'Second', 'Third']);
    expect(titles(false)).toEqual(text.includes('Spare') ? ['Spare'] : []);
    expect(project.events('attempt-started')).toHaveLength(5);
    expect(project.git('status', '--porcelain')).toBe('');
    if (format === 'beads') expect(project.readMark('bd')).toMatch(/Removed.* bd-1\n[\s\S]*Landed.* bd-2\n/);
    else expect(project.readMark('bd')).toBeUndefined();
  },
);
