import { type Document, isMap, isNode, isScalar, isSeq, type Pair, parseDocument, type YAMLMap } from 'yaml';
import { oneLine } from '../../base/text.js';
import { messageOf, UserError } from '../../base/user-error.js';
import { fileAndLine, MAX_ITEMS, type PlanDocument, type TextEdit, tooManyItems } from '../format.js';
import { requireBoundedYaml } from '../limits.js';
import { frontMatterLength } from '../markdown/code.js';
import { isBlank, removeLines } from '../text-edits.js';
import { addMembers, removeMembers } from './commas.js';
import { type OffsetRange, OffsetText } from './offset-text.js';
import { readRalphy } from './ralphy.js';
import { isObject, type Row, type RowValues, type Table } from './table.js';

const TASKS = /^["']?tasks["']?\s*:/;
const FLOW_TITLE = /[{,]\s*["']?title["']?\s*:/g;
const TITLE = /^[\s-]*(?:\{.*)?["']?title["']?\s*:/;

/** ralphy's `tasks.yaml`, or undefined if the file is something else. */
export function readYaml(lines: string[], path: string): PlanDocument | undefined {
  if (!isTaskList(lines, path)) return undefined;
  let titles = 0;
  const excess = lines.findIndex((line) => {
    titles += line.match(FLOW_TITLE)?.length ?? Number(TITLE.test(line));
    return titles > MAX_ITEMS;
  });
  if (excess !== -1) throw tooManyItems(path, excess);

  let source = new OffsetText(lines);
  requireBoundedYaml(source, path);
  let document = parse(source);
  if (document.errors.length > 0 && source.text.includes('\t')) {
    // YAML forbids the tabs that some editors indent with.
    source = new OffsetText(
      lines,
      lines.map((line) => line.replace(/^\s+/, (indent) => indent.replaceAll('\t', '  '))),
    );
    document = parse(source);
  }
  const refusal = (offset: number, cause: string): UserError =>
    new UserError(
      `${fileAndLine(path, source.lineAt(offset))}: the plan is not valid YAML: ${oneLine(cause)}`,
      'Correct it there, or just before. A title with ": " in it needs quotes.',
    );
  const [error] = document.errors;
  if (error) throw refusal(error.pos[0], error.message);
  let data: unknown;
  try {
    data = document.toJS();
  } catch (cause) {
    throw refusal(0, messageOf(cause));
  }
  const pair = isMap(document.contents) ? pairOf(document.contents, 'tasks') : undefined;
  const rows = isObject(data) ? (data.tasks ?? []) : undefined;
  if (!pair || !Array.isArray(rows))
    throw refusal(pair ? rangeOf(source, pair.key).start : 0, '"tasks" must be a list');
  return readRalphy(yamlTable(lines, source, pair, rows), path);
}

function isTaskList(lines: string[], path: string): boolean {
  if (!lines.some((line) => TASKS.test(line))) return false;
  const matter = frontMatterLength(lines);
  if (matter > 0 && !lines.slice(matter).every(isBlank)) return false;
  const content = lines.filter((line) => !/^\s*(?:#|$|---|%YAML)/.test(line));
  const at = content.findIndex((line) => TASKS.test(line));
  if (at === -1 || !/^["']?[\w-]+["']?\s*:/.test(content[0] ?? '')) return false;
  const isEmpty =
    /:\s*(?:\[\s*\]\s*)?(?:#.*)?$/.test(content[at] ?? '') && !/^[\s-]/.test(content[at + 1] ?? '');
  return isEmpty
    ? /\.ya?ml$/.test(path)
    : content.slice(at).some((line) => TITLE.test(line) || /^tasks:.*\btitle:/.test(line));
}

function parse(source: OffsetText): Document {
  return parseDocument(source.text, {
    prettyErrors: false,
    uniqueKeys: false,
    merge: true,
    logLevel: 'error',
  });
}

function yamlTable(lines: string[], source: OffsetText, { key, value: list }: Pair, data: unknown[]): Table {
  const nodes = isSeq(list) ? list.items : [];
  const ranges = nodes.map((node) => rangeOf(source, node));
  const rows = nodes.map(
    (node, at): Row => ({
      line: source.lineAt(ranges[at]?.start ?? 0),
      data: data[at],
      set: (values) => (isMap(node) ? setKeys(source, node, values) : []),
    }),
  );
  const last = ranges.at(-1);
  const pairs = (values: RowValues): string[] =>
    Object.entries(values).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}: ${scalar(value)}`,
    );
  if (last && isSeq(list) && list.flow) {
    return {
      rows,
      append: (added) =>
        addMembers(
          source,
          last,
          added.map((values) => `{ ${pairs(values).join(', ')} }`),
        ),
      remove: (gone) => removeMembers(source, ranges, (at) => gone.has(rows[at] as Row)),
    };
  }

  const dashLine = ({ line }: Row): number => {
    let at = line;
    while (at > 0 && !/^\s*-/.test(lines[at] ?? '')) at--;
    return at;
  };
  return {
    rows,
    append(added) {
      const indent = rows[0] ? source.indentAt(source.startOfLine(dashLine(rows[0]))) : '  ';
      const text = added.map((values) => `\n${indent}- ${pairs(values).join(`\n${indent}  `)}`).join('');
      if (last) return [source.insert(source.endOfLineAt(last.end), text)];
      const empty = rangeOf(source, list);
      const brackets = isSeq(list)
        ? [source.replace({ ...empty, start: source.beforeSpace(empty.start) }, '')]
        : [];
      return [
        ...brackets,
        source.insert(source.endOfLineAt(isSeq(list) ? empty.end : rangeOf(source, key).end), text),
      ];
    },
    remove: (gone) =>
      removeLines(
        lines,
        rows.flatMap((row, at) =>
          gone.has(row) ? { start: dashLine(row), end: source.lineAt(ranges[at]?.end ?? 0) + 1 } : [],
        ),
      ),
  };
}

function setKeys(source: OffsetText, map: YAMLMap, values: RowValues): TextEdit[] {
  const edits: TextEdit[] = [];
  const added: string[] = [];
  for (const [key, value] of Object.entries(values)) {
    const old = pairOf(map, key)?.value;
    if (value === undefined || (isScalar(old) && old.value === value)) continue;
    if (!old) {
      added.push(`${key}: ${scalar(value)}`);
      continue;
    }
    const range = rangeOf(source, old);
    edits.push(source.replace(range, `${source.text[range.start - 1] === ':' ? ' ' : ''}${scalar(value)}`));
  }
  const last = map.items.at(-1);
  if (!last || added.length === 0) return edits;
  const { start } = rangeOf(source, last.key);
  const { end } = rangeOf(source, last.value ?? last.key);
  if (map.flow) return [...edits, source.insert(end, added.map((pair) => `, ${pair}`).join(''))];
  const dash = source.text.slice(source.startOfLine(source.lineAt(start)), start).trimStart();
  const lineStart = `\n${source.indentAt(start)}${' '.repeat(dash.length)}`;
  return [...edits, source.insert(source.endOfLineAt(end), added.map((pair) => lineStart + pair).join(''))];
}

function pairOf(map: YAMLMap, name: string): Pair | undefined {
  return map.items.findLast(({ key }) => isScalar(key) && key.value === name);
}

/** Where a node's own text is, without the comments and line ends that follow it. */
function rangeOf(source: OffsetText, node: unknown): OffsetRange {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  if (start === end) return { start: source.beforeSpace(start), end: source.beforeSpace(start) };
  const last = (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
  const inner = isMap(node) && last ? ((last as Pair).value ?? (last as Pair).key) : last;
  return { start, end: inner ? rangeOf(source, inner).end : source.beforeSpace(end) };
}

/** JSON is YAML too, so anything but plain words is written as JSON. */
function scalar(value: unknown): string {
  const isPlain =
    typeof value === 'string' &&
    /^\p{L}(?:[\p{L}\p{N} ./-]*[\p{L}\p{N}])?$/u.test(value) &&
    !/^(?:true|false|null|yes|no|on|off|y|n)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}
