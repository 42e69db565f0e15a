import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPlanFile } from '../../../src/engine/plan/open-file.js';
import { PlanFiles } from '../../../src/engine/plan/plan-files.js';
import { namesSamePlan } from '../../../src/plan/tag.js';
import { project } from '../../config/project.js';
import { Run } from '../../core/harness.js';

const PATH = '.taskmaster/tasks/tasks.json';
const STATE = '.taskmaster/state.json';
const tag = (title) => ({ tasks: [{ id: 1, title, status: 'pending' }] });
const TASKS = JSON.stringify({ master: tag('Main'), sync: tag('Sync'), tags: tag('Tags') });
const repositoryOn = (currentTag) => project({ [PATH]: TASKS, [STATE]: JSON.stringify({ currentTag }) });
const statuses = (bytes) => Object.values(JSON.parse(bytes.toString())).map(({ tasks }) => tasks[0].status);

test.each([
  ['sync', '', 'Sync', '#sync'],
  ['sync', '#tags', 'Tags', '#tags'],
  ['sync', '#master', 'Main', '#master'],
  ['master', '', 'Main', ''],
  ['gone', '', 'Main', ''],
])('with state.json on %s, the suffix %j reads %s', async (current, suffix, title, chosen) => {
  const root = repositoryOn(current);
  const planFiles = new PlanFiles({ root }, PATH + suffix, 'SIGNS.md');
  const { items, warnings } = await planFiles.read(undefined, undefined);
  expect(items).toMatchObject([{ title }]);
  expect(warnings.some((warning) => warning.includes('which this file lacks'))).toBe(current === 'gone');
  expect([planFiles.planPath, planFiles.source.name]).toEqual([PATH, PATH + chosen]);
  expect(openPlanFile(root, join(root, PATH) + suffix).name).toBe(PATH + chosen);
});

test('ticks go to the tag of the first reading, whatever state.json says later', async () => {
  const root = repositoryOn('sync');
  const planFiles = new PlanFiles({ root }, PATH, 'SIGNS.md');
  const { items } = await planFiles.read(undefined, undefined);
  writeFileSync(join(root, STATE), '{"currentTag": "tags"}');
  expect((await planFiles.read(undefined, undefined)).items).toEqual(items);

  const amendments = { changes: [], ticks: items };
  await planFiles.writeBack(undefined, amendments, {});
  const committed = Buffer.from(planFiles.source.amendCommitted(Buffer.from(TASKS), amendments));
  for (const bytes of [readFileSync(join(root, PATH)), committed])
    expect(statuses(bytes)).toEqual(['pending', 'done', 'pending']);
});

test('a resumed run ignores state.json, and only its own tag may be named', async () => {
  const planFiles = new PlanFiles({ root: repositoryOn('sync') }, PATH, 'SIGNS.md');
  expect((await planFiles.read(undefined, new Run([], {}).state)).items).toMatchObject([{ title: 'Main' }]);
  const names = ['', '#sync', '#master'].map((suffix) =>
    namesSamePlan(PATH + suffix, { path: PATH, tag: 'sync' }),
  );
  expect(names).toEqual([true, true, false]);
});

test('an unknown tag is refused with those that there are', async () => {
  const planFiles = new PlanFiles({ root: repositoryOn('sync') }, `${PATH}#snyc`, 'SIGNS.md');
  await expect(planFiles.read(undefined, undefined)).rejects.toThrow(
    /no tag "snyc"\n.*"master", "sync", "tags"/,
  );
});
