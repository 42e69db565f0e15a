import { groupBy } from '../../base/group-by.js';
import { stagesByKey } from '../order.js';
import { DEEPEST_HEADING, type Section } from './sections.js';
import type { MarkdownTask } from './task.js';

const FAILS =
  /\bfailing\b(?: \S+){0,3}? tests?\b|\b(?:must|should|will|they|it|to) fail\b(?! (?:with|when|on|if|for)\b)|[[(]red[\])]/i;
const REPAIRS = /^(?:fix|repair|make|remove|delete|investigate|skip)\b/i;
const TESTS_FIRST = /\btests? first\b|\bfail\b/i;

export function isFailingTest(title: string): boolean {
  return FAILS.test(title) && /test/i.test(title) && !REPAIRS.test(title);
}

/** Each task is a stage, except that neighbouring `[P]` tasks of one section share one. */
export function specKitStages(tasks: MarkdownTask[]): number[] {
  return stagesByKey(
    tasks.map(({ tags, block }) => (tags.includes('[P]') ? (headingOf(block.section) ?? 'top') : undefined)),
  );
}

/**
 * A failing test can't land alone, so it joins the task that makes it pass: the last that says it depends on it,
 * or else the next after a lone test, or else the last of those that follow a group of tests.
 */
export function foldFailingTests(tasks: MarkdownTask[], lines: string[]): MarkdownTask[] {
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
  const isInTestSection = ({ block }: MarkdownTask): boolean => testSections.has(headingOf(block.section));
  // A test that has an `id` field, or that an `after` field names, stays an item of its own.
  const awaited = new Set<string | undefined>(tasks.flatMap(({ body }) => body.fields.after));
  const isTest = (task: MarkdownTask): boolean =>
    task.body.explicitId === undefined &&
    !awaited.has(task.label) &&
    (isFailingTest(task.title) || (isInTestSection(task) && /test/i.test(task.title)));

  // Tasks that were added under another id have nothing to do with the tests before them.
  const original = tasks.filter(({ label, body }) => (body.explicitId ?? label) === label);
  const dependants = new Map<string | undefined, MarkdownTask>();
  const rounds: { tests: MarkdownTask[]; work: MarkdownTask[] }[] = [];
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

  const folded = new Set<MarkdownTask>();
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
