import wrapAnsi from 'wrap-ansi';
import { cutAtWord, listOf, oneLine, toSingleLine } from '../../base/text.js';
import { SUBJECT_VARIABLE } from '../../config/commit.js';
import type { Wording } from '../../core/attempts/wording.js';
import type { Item } from '../../core/plan/item.js';
import { revisionLines } from '../../core/plan/revision.js';
import type { PlanChange } from '../../core/plan/state.js';
import type { Reverts } from '../../core/repair/events.js';
import { ITEM_TRAILER, PLAN_CHANGE_TRAILER, RESET_TRAILER, REVERT_TRAILER } from '../../git/refs.js';

const COLUMNS = 72;
const SHORTEST_SUBJECT = 24;
const AGENT_TRAILER = 'Supervise-Agent';

/** `commit.subject` in the settings. */
type Template = string | undefined;

/** What an item's commit says. */
export interface ItemCommit {
  item: Pick<Item, 'id' | 'title'>;
  /** The title only numbers a step, so it makes no subject. */
  hasPlaceholderTitle?: boolean;
  summary: string;
  wording?: Wording;
  agent?: string;
  hasChanges: boolean;
  files?: readonly string[];
}

export function itemMessage(commit: ItemCommit, template: Template): string {
  const { item, summary, wording, agent, hasChanges, files = [] } = commit;
  const byFiles = files.length > 0 ? oneLine(`Change ${listOf(files)}`) : '';
  const fallback =
    (commit.hasPlaceholderTitle && (firstSentence(summary) || byFiles)) ||
    toSingleLine(item.title) ||
    item.id;
  const subject = wording?.subject
    ? fillSubject(template, item, wording.subject)
    : fittedSubject(template, item, (room) => cutAtWord(fallback, room));
  const isTitleLost = !wording?.subject && !commit.hasPlaceholderTitle && !subject.includes(fallback);
  const isSummaryUsed = summary.replace(/\.$/, '') === fallback && subject.includes(fallback);
  const body = [
    isTitleLost ? oneLine(fallback, 2000) : '',
    hasChanges ? '' : 'No change was needed.',
    isSummaryUsed ? '' : summary,
  ];
  const ours = [...(agent ? [`${AGENT_TRAILER}: ${oneLine(agent)}`] : []), `${ITEM_TRAILER}: ${item.id}`];
  return message(subject, body, wording?.footers ?? [], ours);
}

export function changeMessage(change: PlanChange, template: Template): string {
  const lines = [...revisionLines(change), ...change.signs.map(({ text }) => `+ ${oneLine(text)}`)];
  const item = { id: 'plan', title: change.subject };
  const subject = fittedSubject(template, item, (room) => cutAtWord(oneLine(change.subject), room));
  return message(subject, [lines.join('\n')], [], [`${PLAN_CHANGE_TRAILER}: ${change.id}`]);
}

/** In the form of `git revert`, which tools know. `reverted` is the subject of the first of `reverts`. */
export function resetMessage(reset: Item, reverts: Reverts, reverted: string, template: Template): string {
  const only = reverts.length === 1 ? reverts[0] : undefined;
  const subject = fittedSubject(template, { ...reset, id: only?.item ?? reset.id }, (room) =>
    only
      ? `Revert "${cutAtWord(oneLine(reverted), room - 'Revert ""'.length)}"`
      : cutAtWord(
          `Revert ${reverts.length} commits: ${listOf(
            reverts.map(({ item }) => item),
            8,
          )}`,
          room,
        ),
  );
  const commits = reverts.map(({ commit }) => `This reverts commit ${commit}.`);
  const reason = oneLine(reset.detail, 1000).replace(/^./, (letter) => letter.toUpperCase());
  const trailers = [
    ...reverts.map(({ item }) => `${REVERT_TRAILER}: ${item}`),
    `${RESET_TRAILER}: ${reset.id}`,
  ];
  return message(subject, [commits.join('\n'), reason], [], trailers);
}

/** `cut` makes the subject for the room that the template leaves. */
function fittedSubject(template: Template, item: ItemCommit['item'], cut: (room: number) => string): string {
  const overhead = [...fillSubject(template, item, 'x')].length - 1;
  return fillSubject(template, item, cut(Math.max(SHORTEST_SUBJECT, COLUMNS - overhead)));
}

function fillSubject(template: Template, { id, title }: ItemCommit['item'], subject: string): string {
  const values: Record<string, string> = { subject, 'item.id': id, 'item.title': title };
  return (
    oneLine(
      (template ?? '{{subject}}').replace(SUBJECT_VARIABLE, (_, name: string) => values[name] ?? ''),
      400,
    ) || subject
  );
}

function firstSentence(summary: string): string {
  const line = summary.split('\n').find((each) => /\p{L}/u.test(each)) ?? '';
  return oneLine(line.replace(/^[\s#*-]+/, '').replace(/\.(\s.*)?$/, ''), 400);
}

function message(subject: string, body: string[], footers: readonly string[], ours: string[]): string {
  // Git reads no trailer from a paragraph that holds anything else, such as `BREAKING CHANGE:` or `Fixes #1`.
  const isTrailer = (footer: string): boolean => /^(?!Supervise-|BREAKING-)[\w-]+: [^\n]*$/i.test(footer);
  const notes = footers.filter((footer) => !isTrailer(footer)).join('\n');
  // Trailers decide what has landed, so nobody else's words may look like ours, or like the
  // scissors line, below which git reads none.
  const words = [subject, ...body.map(wrapParagraphs), notes]
    .filter(Boolean)
    .join('\n\n')
    .replace(/^(?=Supervise-\w+:|.* -+ >8 -)/gim, '> ');
  return `${words}\n\n${[...footers.filter(isTrailer), ...ours].join('\n')}\n`;
}

/** Code, which is indented or fenced, and long words such as URLs stay whole. */
function wrapParagraphs(text: string): string {
  let isInFence = false;
  const lines = text.split('\n').map((line) => {
    if (line.startsWith('```')) isInFence = !isInFence;
    if (isInFence || /^( {4}|\t)/.test(line) || line.length <= COLUMNS) return line;
    const marker = /^\s*(?:[-*+~]|\d+\.) /.exec(line)?.[0] ?? '';
    const rows = wrapAnsi(line.slice(marker.length), COLUMNS - marker.length, { hard: false })
      .split('\n')
      .filter(Boolean);
    return marker + rows.join(`\n${' '.repeat(marker.length)}`);
  });
  return lines.join('\n');
}
