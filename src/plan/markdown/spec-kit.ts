import { groupBy } from '../../base/group-by.js';
import { stagesOfRuns } from '../order.js';
import { DEEPEST_HEADING, type Section } from './sections.js';
import type { Task } from './task.js';

const FAILS =
  /\bfailing\b(?: \S+){0,3}? tests?\b|\b(?:must|should|will|they|it|to) fail\b(?! (?:with|when|on|if|for)\b)|[[(]red[\])]/i;
const REPAIRS = /^(?:fix|repair|make|remove|delete|investigate|skip)\b/i;
const TESTS_FIRST = /\btests? first\b|\bfail\b/i;

export function isFailingTest(title: string): boolean {
  return FAILS.test(title) && /test/i.test(title) && !REPAIRS.test(title);
}

/** In order, but neighbouring `[P]` tasks of one section together. */
export function specKitStages(tasks: Task[]): number[] {
  return stagesOfRuns(
    tasks.map(({ tags, block }) => (tags.includes('[P]') ? (headingOf(block.section) ?? 'top') : undefined)),
  );
}

/**
 * A failing test can't land alone, so it joins the task that makes it pass: the last that says it depends on it,
 * or else the next after a lone test, or else the last of those that follow a group of tests.
 */
export function foldFailingTests(tasks: Task[], lines: string[]): Task[] {
  const testSections = new Set(
    [...groupBy(tasks, ({ block }) => headingOf(block.section))]
      .filter(
        ([section, [first]]) =>
          section &&
          /\btests?\b/i.test(section.text) &&
          TESTS_FIRST.test(lines.slice(section.line, first?.block.start).join(' ')),
      )
      .map(([section]) => section),
  );
  const isInTestSection = ({ block }: Task): boolean => testSections.has(headingOf(block.section));
  // A test that the plan's own fields name is meant to be an item.
  const awaited = new Set<string | undefined>(tasks.flatMap(({ body }) => body.fields.after));
  const isTest = (task: Task): boolean =>
    task.body.explicitId === undefined &&
    !awaited.has(task.label) &&
    (isFailingTest(task.title) || (isInTestSection(task) && /test/i.test(task.title)));

  // Tasks that were added under another id have nothing to do with the tests before them.
  const original = tasks.filter(({ label, body }) => (body.explicitId ?? label) === label);
  const dependants = new Map<string | undefined, Task>();
  const rounds: { tests: Task[]; work: Task[] }[] = [];
  for (const task of original) {
    const round = rounds.at(-1);
    if (isTest(task)) {
      if (round?.work.length === 0) round.tests.push(task);
      else rounds.push({ tests: [task], work: [] });
      continue;
    }
    for (const label of task.mentions.flatMap(({ text }) => text.match(/T\d+[a-z]?/g) ?? []))
      dependants.set(label, task);
    const first = round?.work[0] ?? task;
    if (headingOf(first.block.section) === headingOf(task.block.section)) round?.work.push(task);
  }

  const folded = new Set<Task>();
  for (const { tests, work } of rounds) {
    for (const test of tests) {
      const dependant = dependants.get(test.label);
      const following = tests.length === 1 && !isInTestSection(test) ? work[0] : work.at(-1);
      const host = dependant && dependant.block.start > test.block.start ? dependant : following;
      host?.tests.push(test);
      if (host) folded.add(test);
    }
  }
  return tasks.filter((task) => !folded.has(task));
}

function headingOf(section: Section | undefined): Section | undefined {
  return section && section.depth > DEEPEST_HEADING ? headingOf(section.parent) : section;
}
