import { plainSpaces } from '../../base/encoding.js';
import { shellQuote, stripControlCodes, toSingleLine } from '../../base/text.js';
import type { Item } from '../../core/plan/item.js';
import { statusOnLine, statusValue } from './body-status.js';
import { DEPENDS_LINE } from './dependencies.js';
import { codeSpan, fenced } from './literal.js';
import { isFailingTest } from './spec-kit.js';
import { quoteTitle } from './title.js';

/** A line that starts with a letter and holds no tag can open no list, fence or comment. */
const PLAIN_LINE = /^(\p{L}[^<]*)?$/u;

export interface ItemLayout {
  /** All that comes before the title. */
  lead: string;
  /** What starts each line below the title. */
  indent: string;
  bullet: string;
  /** The lead gives the id, so it needs no field. */
  showsId: boolean;
  /** An `after` field would turn the plan's phases off, and "Depends on" doesn't. */
  keepsPhases: boolean;
}

/** An item's lines. Its text may come from an agent, so it is escaped and cannot add a field or an item. */
export function itemLines(item: Item, { lead, indent, bullet, showsId, keepsPhases }: ItemLayout): string[] {
  const fields = Object.entries({
    id: showsId && !isFailingTest(item.title) ? '' : item.id,
    [keepsPhases ? 'Depends on' : 'after']: item.after.join(', '),
    touches: item.touches.map((glob) => codeSpan(toSingleLine(glob))).join(', '),
    verify: item.verify?.trim() && codeSpan(commandOnOneLine(item.verify)),
    agent: toSingleLine(item.agent ?? ''),
    allow: item.allow.map(toSingleLine).join(', '),
  });
  return [
    lead + quoteTitle(item.title),
    ...fields.filter(([, value]) => value).map(([name, value]) => `${indent}${bullet} ${name}: ${value}`),
    ...detailLines(item.detail).map((line) => line && indent + line),
  ];
}

function detailLines(detail: string): string[] {
  const text = plainSpaces(stripControlCodes(detail)).trim();
  if (text === '') return [];
  const isPlain = text
    .split('\n')
    .every(
      (line) =>
        PLAIN_LINE.test(line) &&
        !DEPENDS_LINE.test(line) &&
        statusValue(line) === undefined &&
        !statusOnLine(line) &&
        !line.endsWith(':'),
    );
  return ['', ...(isPlain ? text : fenced(text)).split('\n')];
}

/** A field has one line, and joining a script's lines would change what it does. */
function commandOnOneLine(command: string): string {
  const script = stripControlCodes(command).trim();
  if (!script.includes('\n')) return script;
  return `eval "$(printf %b ${shellQuote(script.replaceAll('\\', '\\\\').replaceAll('\n', '\\n'))})"`;
}
