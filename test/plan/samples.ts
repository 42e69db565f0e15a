/**
 * One small plan in each format. `items` gives each as `id[state] stage <after`, in the order that it is read.
 * `marks` matches a format's own way to show what is done.
 */
export const SAMPLES = {
  phases: {
    format: 'markdown',
    items: [
      'P1-01[x] 1',
      'store-notes 1',
      'search-notes-by-tag-and-by-date 2',
      'export 2 <P1-01',
      'themes[skipped] 3',
    ],
    text: `# Notes app

## Phase 1: Storage
- [x] **P1-01** Schema
- [ ] Store notes
  - touches: src/store/**

## Phase 2: Finding
* [ ] Search notes by tag
and by date
* [ ] Export
  - **Depends on:** P1-01 (the tables)

## Nice to Have
- [ ] Themes

## Success Criteria
- [ ] Starts in a second
`,
  },
  specKit: {
    format: 'spec-kit',
    items: ['T001[x] 1', 'T002 2', 'T003 2', 'T007 3 <T002', 'T008 4', 'T010 5 <T007,T008'],
    text: `---
description: "Tasks"
inputs:
- plan.md
---
# Tasks: Notes

## Phase 1: Setup

- [X] T001 Create the project
- [ ] T002 [P] Configure linting
- [ ] T003 [P] Configure formatting

## Phase 2: User Story 1

### Tests for User Story 1

> Write these first, and see that they FAIL.

- [ ] T005 [P] [US1] Contract test for saving
- [ ] T006 [P] [US1] Contract test for loading

### Implementation for User Story 1

- [ ] T007 [US1] Note model (depends on T002)
- [ ] T008 [US1] Note service

## Phase 3: Polish

- [ ] T009 Write a failing test for paging
- [ ] T010 Add paging (depends on T007-T008)

## Notes

- Commit after each task
`,
  },
  kiro: {
    format: 'kiro',
    items: ['1[x] 1', '2 2', '3 3', '4[skipped] 4', '5 5'],
    text: `# Implementation Plan

- [x] 1. Set up
  - _Requirements: 2.1_

- [-] 2. Model
  - [x] 2.1 Fields
  - [ ]* 2.2 Property test

- [ ] 3. Routes
- [ ] 3.1 List
  - _Requirements: 1.1_
- [ ] 3.2 Create

- [ ]* 4. Load test

- [~] 5. Checkpoint
`,
  },
  stories: {
    format: 'markdown-headings',
    items: ['US-001[x]', 'US-002', 'US-003 <US-002'],
    text: `# PRD: Notes

## 1. Goals
- Be quick

## 2. User Stories

### US-001: Save a note
**Acceptance Criteria:**
- [x] It is kept

### US-002: Find a note
As a user, I want to find notes.

**Acceptance Criteria:**
- [x] By tag
- [ ] By date

---

### US-003: Share a note
**Depends on:** US-002

## 3. Open Questions
- Sync?
`,
  },
  numberedHeadings: {
    format: 'markdown-headings',
    items: ['1[x] 1', '2[x] 1 <1', '3 2', '4 3 <2,3', '5 3 <1,4'],
    text: `# Tasks

## Phase 1

### 1. Profile ✅
- **Dependencies**: None

### 2. ~~Cache~~
- **Dependencies**: Task 1 (numbers, mostly)

### 3. Batch ###

## Phase 2

### 4. Stream
- **Dependencies**: Tasks 2-3

### 5. Measure
- **Dependencies**: Task 1 and Task 4

## Parallel work

### High
- Tasks 1, 2
`,
  },
  taskBullets: {
    format: 'markdown-bullets',
    items: ['1[x] 1', '2 2', '3 2 <2'],
    text: `- A remark
- **Task 1:** Lexer [COMPLETE]
- **Task 2: Parser**
  - [ ] Handles minus
- **Task 3:** Printer
  Depends on: Task 2`,
  },
  plainBullets: {
    format: 'markdown-bullets',
    items: ['lexer[x]', 'parser', 'printer', 'readme[x]'],
    text: `# To do\n\n- Lexer - DONE\n- Parser\n- Printer\n\n## Done\n\n- Readme\n\n## Notes\n\n- Be brief\n`,
  },
  otherMarks: {
    marks: /(?<=^- )(?:\[\w*!? ?\]|[⏳✅])| \[TODO\]/gmu,
    format: 'markdown',
    items: ['schema[x]', 'store', 'search', 'export', 'sync[x]', 'share'],
    text: '- [x] Schema\n- [!] Store\n- ⏳ Search\n- [WIP] Export\n- ✅ Sync\n- [] Share\n',
  },
  wholePhases: {
    format: 'markdown-headings',
    items: ['fase-1[x] 1', 'fase-2 2', 'fase-3 3'],
    text: `# Notas

## Fase 1: Esquema
- Hecho en 4f2a1c

## Fase 2: Guardar
**Estado:** En curso

## Fase 3: Buscar
Por etiqueta.
`,
  },
  statusTable: {
    marks: /✅ Done|⬜ Pending|🚧 In progress|Deferred|pending|done/gu,
    format: 'markdown-table',
    items: ['1[x] 1', '2 1 <1', '3 1 <1,2', '4[skipped] 1', '5 2'],
    text: `# Notes app

## Phase 1

| # | Task | Status | Depends on | Owner |
|---|------|:------:|---|---|
| 1 | Schema | ✅ Done | - | Ann |
| 2 | **Store** | 🚧 In progress (half) | 1 | |
| 3 | Search \\| sort | | 1, 2 | |
| 4 | Sync | Deferred | | |

## Phase 2

Id | Task | Status
-|-|-
5 | Share | pending

## Rules

- Take the next row
`,
  },
  summaryTable: {
    marks: /Done|Pending/g,
    format: 'markdown-headings',
    items: ['1[x] 1', '2 2', '3 3'],
    text: `| Task | Status |
|---|---|
| 1. Schema | Done |
| 2. Store | Pending |
| 3. Search | Pending |

### Task 1: Schema

### Task 2: Store
Keep them on disk.

### Task 3: Search
`,
  },
  bmad: {
    marks: /done|backlog|ready-for-dev|deferred/g,
    format: 'bmad',
    items: ['1-1-schema[x] 1', '1-2-store-notes 2', '2-1-search 3', '2-2-sync[skipped] 4'],
    text: `# kept
story_location: {project-root}/stories

development_status:
  epic-1: in-progress
  1-1-schema: done
  1-2-store-notes: ready-for-dev # next
  epic-1-retrospective: optional

  epic-2: backlog
  2-1-search: "backlog"
  2-2-sync: deferred
owner: kept
`,
  },
  prd: {
    format: 'prd-json',
    items: ['US-002[x] 1', 'US-001 2', 'US-003 3'],
    text: `{
  // Made from the PRD.
  "project": "Notes é",
  "userStories": [
    {
      "id": "US-001",
      "title": "Find",
      "acceptanceCriteria": ["By tag"],
      "priority": 2,
      "passes": false,
      "owner": "kept"
    },
    { "id": "US-002", "title": "Save", "priority": 1, "passes": true },
    {
      "id": "US-003",
      "title": "Share" // last
    } // really
  ]
}
`,
  },
  ralphTui: {
    format: 'ralph-tui',
    items: ['a <b,c', 'b', 'c <b'],
    text: '{"userStories":[{"id":"a","title":"A","passes":false,"dependsOn":["b","c"]},{"id":"b","title":"B","passes":false},{"id":"c","title":"C","passes":false,"dependsOn":["b",],},]}',
  },
  taskmaster: {
    format: 'taskmaster',
    items: ['3 <1,2', '1[x]', '2 <1', '4[skipped]'],
    text: JSON.stringify(
      {
        master: {
          tasks: [
            { id: 1, title: 'Schema', status: 'completed', dependencies: [] },
            {
              id: 2,
              title: 'Store',
              status: 'in-progress',
              dependencies: ['1'],
              subtasks: [{ id: 1, title: 'Write' }],
            },
            {
              id: 3,
              title: 'Search',
              status: 'pending',
              priority: 'high',
              dependencies: [1, '2.1'],
              details: 'Use an index.',
            },
            { id: 4, title: 'Sync', status: 'deferred', priority: 'low' },
          ],
          metadata: { owner: 'kept' },
        },
      },
      null,
      2,
    ),
  },
  ralphy: {
    format: 'ralphy',
    items: ['schema[x] 1', 'store 2', 'docs-all-of-them 3', 'search 2', 'sync 4', 'ship 5'],
    text: `# The backlog
tasks:
  - title: Schema
    completed: true
  - title: Store # first
    completed: false # not yet
    parallel_group: 1
    owner: kept
  # Then, alone:
  - title: "Docs: all of them"
    description: |
      - [ ] not an item

  - { title: Search, parallel_group: 1 }
  - title: Sync
    completed:
  -
    title: Ship
other: 1
`,
  },
  ralphyFlow: {
    format: 'ralphy',
    items: ['a 1', 'b 2'],
    text: 'tasks: [{ title: A, completed: false }, { title: B }]\n',
  },
  ralphyJson: {
    format: 'ralphy',
    items: ['a 1', 'b 1', 'c 2'],
    text: '{"tasks": [\n  {"title": "A", "completed": false, "parallel_group": 2},\n  {"title": "B", "parallel_group": 2},\n  {"title": "C"}\n]}\n',
  },
  beads: {
    format: 'beads',
    items: ['n-3 <n-2', 'n-1[x]', 'n-2 <n-1', 'n-4 <n-2'],
    text: `${[
      { _type: 'memory', key: 'k', value: 'v' },
      { id: 'n-e', title: 'Epic', status: 'open', issue_type: 'epic' },
      { id: 'n-1', title: 'Schema', status: 'closed', priority: 1 },
      {
        id: 'n-2',
        title: 'Store',
        status: 'open',
        priority: 1,
        dependencies: [edge('n-1', 'blocks'), edge('n-e', 'parent-child')],
      },
      {
        id: 'n-3',
        title: 'Search',
        status: 'in_progress',
        priority: 0,
        dependencies: [edge('n-2', 'blocks'), edge('n-4', 'related')],
      },
      {
        id: 'n-4',
        title: 'Ship',
        description: '- [ ] no',
        status: 'open',
        dependencies: [edge('n-e', 'blocks')],
      },
      { id: 'n-5', title: 'Deleted', status: 'tombstone' },
    ]
      .map((issue) => JSON.stringify(issue))
      .join('\n')}\n`,
  },
};

function edge(id: string, type: string) {
  return { depends_on_id: id, type };
}

export function summary({ id, done, skipped, stage, after }) {
  const state = done ? '[x]' : skipped ? '[skipped]' : '';
  return [id + state, stage, after.length > 0 && `<${after}`].filter(Boolean).join(' ');
}
