import { expect, test } from 'vitest';
import { planOfIssues } from '../../../src/engine/github/issue-plan.js';
import type { Issue } from '../../../src/engine/github/issues.js';
import { LandingLog } from '../../../src/engine/github/landings.js';
import { openRepository } from '../../../src/git/repository.js';
import { Run } from '../../core/harness.js';
import { createProject } from '../../support/project.js';

const issue = (number: number, fields: Partial<Issue> = {}): Issue => ({
  ...{ number, text: { title: `Task ${number}`, body: '' }, comments: [], links: [], reopenedAt: 0 },
  ...fields,
});
const after = (number: number) => ({ links: [{ number, isOpen: true }] });
const read = (issues: Issue[], onTarget = new Map(), state = undefined) =>
  planOfIssues({ issues, warnings: [] }, { onTarget, elsewhere: new Map() }, state);

test('a cycle skips its issues and those behind them, and no other', () => {
  const { items } = read([issue(1, after(2)), issue(2, after(1)), issue(3, after(1)), issue(4)]);
  const cycle = expect.stringContaining('#1, #2 form a cycle');
  expect(items.map(({ skipped }) => skipped)).toEqual([
    cycle,
    cycle,
    expect.stringContaining('#1'),
    undefined,
  ]);
});

test('an issue that was reopened after its work landed is not done', () => {
  const onTarget = new Map([1, 2].map((number) => [`issue-${number}`, { commit: 'c', at: 2000 }]));
  const { items } = read([issue(1, { reopenedAt: 1000 }), issue(2, { reopenedAt: 3000 })], onTarget);
  expect(items.map(({ done }) => done)).toEqual([true, false]);
});

test("a stranger's edit during a run leaves the item's text as it was", () => {
  const { items } = read([issue(1)]);
  const { state } = new Run(items, {}, 'green', 'github:ready');
  expect(read([issue(1, { text: { doubt: 'it was edited' } })], new Map(), state)).toMatchObject({
    items,
    warnings: ['#1 keeps its earlier text: it was edited'],
  });
});

test('history says what has landed, through squashes and reverts', async () => {
  const project = createProject();
  const log = new LandingLog((await openRepository(project.root, project.env)).git);
  const commit = (message: string) => {
    project.git('commit', '--quiet', '--allow-empty', '--message', message);
    return project.git('rev-parse', 'HEAD');
  };
  const landedAfter = async (message: string) => [...(await log.at(commit(message))).keys()].sort();
  const work = (number: number) => `Work\n\nCloses #${number}\n\nSupervise-Item: issue-${number}`;

  const first = commit(work(1));
  commit('From a plan file\n\nSupervise-Item: issue-9');
  const squash = `Squash\n\n${[work(2), work(3), 'Supervise-Revert: issue-3'].join('\n\n').replace(/^/gm, '    ')}`;
  expect(await landedAfter(squash)).toEqual(['issue-1', 'issue-2']);
  const revert = commit(`Revert\n\nThis reverts commit ${first}.`);
  expect(await landedAfter('Revert\n\nSupervise-Revert: issue-2')).toEqual([]);
  expect(await landedAfter(`Reapply\n\nThis reverts commit ${revert}.`)).toEqual(['issue-1']);
});
