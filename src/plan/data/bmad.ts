import { isMap, isScalar, parseDocument, type Scalar } from 'yaml';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Item } from '../../core/plan/item.js';
import { type ExtraFields, extraFieldsOf, readExtraFields, writeExtraFields } from '../extra-fields.js';
import { fileAndLine, type PlanDocument, type PlanEntry, type TextEdit } from '../format.js';
import { validId } from '../ids.js';
import { requireBoundedYaml } from '../limits.js';
import { lineWarnings } from '../line-warnings.js';
import { statusOf } from '../status/status.js';
import { insertAfter, type LineRange, removeLines, replaceInLine } from '../text-edits.js';
import { OffsetText } from './offset-text.js';

/** One key of `development_status`: an epic, a story or a retrospective. */
interface StatusEntry extends LineRange {
  key: string;
  status: string;
  setStatus(status: string): TextEdit;
  extra?: ExtraFields;
}

const SECTION = /^development_status:\s*(?:#.*)?$/;
const EPIC = /^epic-([\d.]+[a-z]?)(?:-|$)/i;
const RETROSPECTIVE = /(?:^|-)retro(?:spective)?$/i;
const STORY_KEY = /^(?:story-)?(\d+[a-z]?)[-.](\d+[a-z]?)-(.+)$/;
const EXTRA_FIELDS = / # (\{".*\})$/;

/** BMAD's `sprint-status.yaml`, or undefined if the file is something else. Its stories run one at a time. */
export function readBmad(lines: string[], path: string): PlanDocument | undefined {
  const start = lines.findIndex((line) => SECTION.test(line));
  // Markdown may quote such a file.
  if (start === -1 || lines.some((line) => /^(?:```|~~~|[-*] \[.\] )/.test(line))) return undefined;
  const next = lines.findIndex((line, at) => at > start && /^[^\s#]/.test(line));
  const all = statusEntries(lines, { start, end: next === -1 ? lines.length : next }, path);
  const stories = all.filter(({ key, extra }) => extra || !(EPIC.test(key) || RETROSPECTIVE.test(key)));
  const indent = /^\s+/.exec(lines[all[0]?.start ?? start] ?? '')?.[0] ?? '  ';
  return {
    format: 'bmad',
    entries: stories.map((story, at) => storyEntry(lines, story, at + 1)),
    certainty: 'likely',
    declaresOrder: false,
    warnings: bmadWarnings(lines, all, stories, path),
    append: (items) => [
      insertAfter(
        lines,
        (all.at(-1)?.end ?? start + 1) - 1,
        items.map((item) => `\n${indent}${newLine(item)}`).join(''),
      ),
    ],
    remove(entries) {
      const gone = new Set(entries.map(({ line }) => line));
      return removeLines(
        lines,
        stories.filter((story) => gone.has(story.start)),
      );
    },
  };
}

/** Parses only the section: BMAD's own header has values such as `{project-root}/docs`, which are not valid YAML. */
function statusEntries(lines: string[], { start, end }: LineRange, path: string): StatusEntry[] {
  const section = lines.map((line, at) => (at > start && at < end ? line : ''));
  const source = new OffsetText(
    section,
    section.map((line) => line.replace(/^\s+/, (indent) => indent.replaceAll('\t', '  '))),
  );
  requireBoundedYaml(source, path);
  const { contents, errors } = parseDocument(source.text, {
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const refusal = (offset: number, problem: string): UserError =>
    new UserError(
      `${fileAndLine(path, source.lineAt(offset))}: ${problem}`,
      'Write each story under "development_status" as "1-2-checkout: backlog".',
    );
  if (errors[0]) throw refusal(errors[0].pos[0], `the plan is not valid YAML: ${oneLine(errors[0].message)}`);
  if (contents === null || (isScalar(contents) && contents.value === null)) return [];
  if (!isMap(contents)) throw refusal(contents.range[0], '"development_status" must hold keys');

  return contents.items.map(({ key, value }) => {
    const status: unknown = isMap(value) ? value.get('status', true) : value;
    if (!isScalar(key) || !isScalar(status) || !value)
      throw refusal(key.range[0], 'this story has no status');
    const line = source.lineAt(key.range[0]);
    return {
      start: line,
      end: Math.max(line, source.lineAt(source.beforeSpace(value.range[1]))) + 1,
      key: key.source,
      status: String(status.value ?? ''),
      setStatus: (text) => replaceScalar(source, status, text),
      extra: readExtraFields(EXTRA_FIELDS.exec(lines[line] ?? '')?.[1]),
    };
  });
}

function replaceScalar(source: OffsetText, { range, type }: Scalar, text: string): TextEdit {
  const [start = 0, end = 0] = range ?? [];
  if (start === end) return source.insert(source.beforeSpace(start), ` ${text}`);
  const quote = type?.startsWith('QUOTE') ? 1 : 0;
  return source.replace({ start: start + quote, end: end - quote }, text);
}

function storyEntry(lines: string[], story: StatusEntry, stage: number): PlanEntry {
  const { start: line, key, status, extra = {} } = story;
  const { id: _id, ...extraFields } = extra;
  const state = statusOf(status)?.state;
  const text = lines[line] ?? '';
  const bare = story.extra ? text.replace(EXTRA_FIELDS, '') : text;
  const withExtra = (fields: ExtraFields): TextEdit[] => [
    replaceInLine(line, bare.length, text.length - bare.length, comment(fields)),
  ];
  return {
    id: validId(key),
    explicitId: validId(key),
    line,
    fieldLines: {},
    fields: {
      ...shownBy(key),
      done: state === 'done',
      after: [],
      touches: [],
      allow: [],
      ...extraFields,
      stage,
      ...(state === 'skipped' && { skipped: `it is ${status}` }),
    },
    mark: (isDone) => [story.setStatus(isDone ? 'done' : 'backlog')],
    rewrite: (item) => withExtra(extraFieldsOf(item, { id: item.id, ...shownBy(key) })),
    writeId: () => [],
    dropDependencies: (gone) =>
      extra.after?.some((id) => gone.has(id))
        ? withExtra({ ...extra, after: extra.after.filter((id) => !gone.has(id)) })
        : [],
  };
}

/** The file holds only a story's key, so the detail says where the rest is. */
function shownBy(key: string): Pick<Item, 'title' | 'detail'> {
  const [, epic, story, name = key] = STORY_KEY.exec(key) ?? [];
  const words = name.replace(/[-_]+/g, ' ').trim() || key;
  return {
    title: words.charAt(0).toUpperCase() + words.slice(1),
    detail: epic
      ? `This is BMAD story ${epic}.${story}. Read its story file, ${key}.md, or the story in the epics file if there is none. If its status is "review", the code is written: check it, and finish what is missing.`
      : '',
  };
}

function newLine(item: Item): string {
  const key = /^[a-z\d][\w.-]*$/i.test(item.id) ? item.id : JSON.stringify(item.id);
  // The title is always written, since it tells an added item from an epic.
  const fields = { title: item.title, ...extraFieldsOf(item, { id: item.id, ...shownBy(item.id) }) };
  return `${key}: ${item.done ? 'done' : 'backlog'}${comment(fields)}`;
}

function comment(fields: ExtraFields): string {
  return Object.keys(fields).length > 0 ? ` # ${writeExtraFields(fields)}` : '';
}

function bmadWarnings(lines: string[], all: StatusEntry[], stories: StatusEntry[], path: string): string[] {
  const epicsWithStories = new Set(stories.map(({ key }) => /\d+[a-z]?/.exec(key)?.[0]));
  const isStory = new Set(stories);
  const isOpen = (status: string): boolean => statusOf(status)?.state === 'open';
  const strayEntries = all.filter(
    (entry) =>
      !isStory.has(entry) &&
      isOpen(entry.status) &&
      (RETROSPECTIVE.test(entry.key) || !epicsWithStories.has(EPIC.exec(entry.key)?.[1])),
  );
  const [first = 0, last = 0] = [all[0]?.start, all.at(-1)?.end];
  const strayStatuses = lines.flatMap((line, at) =>
    (at < first || at >= last) &&
    isOpen(/^\s+(?:- )?(?:status|\d+-\d+-[\w-]+): ["']?(.*)/.exec(line)?.[1] ?? '')
      ? at
      : [],
  );
  const unclear = stories.filter(({ status }) => !statusOf(status)).map(({ start }) => start);
  return [
    ...lineWarnings(
      lines,
      [...strayEntries.map(({ start }) => start), ...strayStatuses],
      'looks like open work, but is no story and has none. It will not be worked.',
      path,
    ),
    ...lineWarnings(lines, unclear, 'has an unknown status. It counts as open.', path),
  ];
}
