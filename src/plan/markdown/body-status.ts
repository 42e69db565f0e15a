import { doneStatement } from '../status/in-title.js';
import {
  FIELD_NAME,
  LOOSE_OPEN_SIGN,
  OPEN_SIGN,
  onlyStatus,
  type Status,
  statusOf,
} from '../status/status.js';
import { indentOf } from './blocks.js';
import { boxOf } from './box.js';
import { withoutCode } from './code.js';
import { marksIn } from './marks.js';
import { isPlaceholder } from './placeholder.js';

/** What the lines below a title say about the item. */
export interface BodyStatus {
  isDone: boolean;
  /** Set if a status says so in words, as opposed to boxes or signs. */
  status?: Status;
  /** Counted from the first of those lines: one that could be read the other way too. */
  doubtfulLine?: number;
}

const STATUS_LINE = new RegExp(
  `^\\s*(?:>\\s*)?(?:[-*+]\\s+)?[*_]*(?!done|complete|progress)${FIELD_NAME}[*_]* ?[:：][*_]*(.*)$`,
  'i',
);
const BULLET = /^\s*(?:>\s*)?(?:(?:[-*+]|\d+[.)])\s+)?/;
const UNCHECKED = new RegExp(`^(?:${OPEN_SIGN}|${LOOSE_OPEN_SIGN})`, 'u');
const ID_FIELD = /^[-*+] id: \S+$/;
const FENCE = /^\s*(?:```|~~~)/;

/** A status line decides, or else a mark on the first line, or else the boxes. Undefined if there is none of these. */
export function bodyStatus(below: string[]): BodyStatus | undefined {
  const prose = withoutExamples(below);
  const boxes = prose.flatMap((line) => {
    const box = boxOf(line);
    return box && !isPlaceholder(line.slice(box.end)) ? box.isDone : [];
  });
  const hasOpenWork = boxes.includes(false) || prose.some((line) => UNCHECKED.test(withoutBullet(line)));
  const stated = statedStatus(prose);
  if (stated) {
    const { status, line } = stated;
    // A check mark beside words that aren't understood doesn't outweigh open boxes.
    const isDone = status?.state === 'done' && !(status.isDoubtful && !status.word && hasOpenWork);
    return { isDone, status, doubtfulLine: !status || status.isDoubtful ? line : undefined };
  }
  if (boxes.length > 0) return { isDone: !boxes.includes(false) };
  return markOfFirstLine(prose, hasOpenWork);
}

/** The value of a line such as `**Status:** Done`. */
export function statusValue(line: string): string | undefined {
  return STATUS_LINE.exec(line)?.[1];
}

/** The status of a line that says nothing else, such as `- Done in 4f2a1c` or `- [ ] Complete`. */
export function statusOnLine(line: string): Status | undefined {
  const box = boxOf(line);
  const text = box ? line.slice(box.end) : withoutBullet(line);
  const value = statusValue(text);
  const alone = onlyStatus(text);
  const status = value === undefined ? (doneStatement(text) ?? (alone?.language && alone)) : statusOf(value);
  return status && box ? { ...status, state: box.isDone ? 'done' : 'open' } : status;
}

/** Where the item's own status is. Under sub-headings each part has one, and the first that isn't done stands for all. */
function statedStatus(prose: string[]): { status?: Status; line: number } | undefined {
  const stated = prose.flatMap((text, line) => {
    const value = statusValue(text);
    return value === undefined ? [] : { status: statusOf(value), line };
  });
  const subheading = prose.findIndex((line) => /^#{1,6}\s/.test(line));
  const own = stated.find(({ line }) => subheading === -1 || line < subheading);
  if (own) return own;
  const line = prose.findIndex((text) => text.trim() !== '');
  const status = statusOnLine(prose[line] ?? '');
  // A ticked "Implemented" may be the first of several boxes.
  const isOneOfMany = boxOf(prose[line] ?? '') && !/^(?:done|completed?)$/i.test(status?.word ?? '');
  if (status && !isOneOfMany) return { status, line };
  return stated.find((part) => part.status?.state !== 'done') ?? stated[0];
}

/** Blanks code and the `id` field. A status is also an example if it is indented as code, or lies among the fences of a Markdown sample. */
function withoutExamples(below: string[]): string[] {
  const sampleStart = below.findIndex((line) => /^\s*(?:`{3,}|~{3,})(?:markdown|md)\b/.test(line));
  const fences = below.flatMap((line, at) =>
    sampleStart !== -1 && at >= sampleStart && FENCE.test(line) ? at : [],
  );
  const sampleEnd = fences.length > 2 ? (fences.at(-1) ?? 0) : 0;
  return withoutCode(below).map((line, at) => {
    const isExample =
      (at > sampleStart && at < sampleEnd) || (indentOf(line) >= 4 && !/^\s*[-*+]\s/.test(line));
    return (isExample && statusValue(line) !== undefined) || ID_FIELD.test(line) ? '' : line;
  });
}

/** A mark that leads the first line is the item's. Anywhere else it must be on every bullet. */
function markOfFirstLine(prose: string[], hasOpenWork: boolean): BodyStatus | undefined {
  const first = prose.findIndex((line) => line.trim() !== '');
  const text = withoutBullet(prose[first] ?? '').slice(0, 1000);
  if (!marksIn(text).isDone) return undefined;
  const bullets = prose.filter((line) => /^(?:[-*+]|\d+[.)])\s/.test(line));
  const areAllMarked = bullets.every((line) => marksIn(withoutBullet(line)).isDone);
  const status = statusOf(text);
  const isDone = !hasOpenWork && (status ? status.state === 'done' : areAllMarked && bullets.length > 0);
  return { isDone, doubtfulLine: isDone && !areAllMarked ? first : undefined };
}

function withoutBullet(line: string): string {
  return line.replace(BULLET, '');
}
