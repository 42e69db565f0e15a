import { listOf, oneLine, stripControlCodes } from '../../base/text.js';
import type { Claim } from '../../core/attempts/events.js';
import type { Item } from '../../core/plan/item.js';
import { revisionLines } from '../../core/plan/revision.js';
import type { PlanChange } from '../../core/plan/state.js';
import type { Reverts } from '../../core/repair/events.js';
import { ITEM_TRAILER, PLAN_CHANGE_TRAILER, RESET_TRAILER, REVERT_TRAILER } from '../../git/refs.js';
import type { Snapshot } from '../../git/snapshot.js';

const MAX_SUMMARY_CHARACTERS = 2000;

/** What was done: in the agent's words where it left any, else by the files that it changed. */
export function summarise(claim: Claim | undefined, { subjects, files }: Snapshot): string {
  const prose = claim?.answer.note?.trim() || withoutAnswer(claim?.message ?? '');
  const steps = subjects.map((subject) => `- ${oneLine(subject)}`).join('\n');
  const words = [stripControlCodes(prose).slice(0, MAX_SUMMARY_CHARACTERS), steps]
    .filter(Boolean)
    .join('\n\n');
  return words || (files.length > 0 ? oneLine(`Changed ${listOf(files, 8)}.`, 600) : '');
}

export function itemMessage(id: string, title: string, summary: string, hasChanges: boolean): string {
  const body = [hasChanges ? '' : 'No change was needed.', summary];
  return message(oneLine(title) || id, body, `${ITEM_TRAILER}: ${id}`);
}

export function changeMessage(change: PlanChange): string {
  const lines = [...revisionLines(change), ...change.signs.map(({ text }) => `+ ${oneLine(text)}`)];
  return message(oneLine(change.subject), [lines.join('\n')], `${PLAN_CHANGE_TRAILER}: ${change.id}`);
}

export function resetMessage({ id, title, detail }: Item, reverts: Reverts): string {
  const commits = reverts.map(({ item, commit }) => `This reverts commit ${commit} (${item}).`);
  const trailers = [...reverts.map(({ item }) => `${REVERT_TRAILER}: ${item}`), `${RESET_TRAILER}: ${id}`];
  return message(oneLine(title), [oneLine(detail, 1000), commits.join('\n')], trailers.join('\n'));
}

function message(subject: string, body: string[], trailer: string): string {
  // Trailers decide what has landed, so nobody else's words may look like one, or like the
  // scissors line, below which git reads none.
  const words = [subject, ...body]
    .filter(Boolean)
    .join('\n\n')
    .replace(/^(?=Supervise-\w+:|.* -+ >8 -)/gim, '> ');
  return `${words}\n\n${trailer}\n`;
}

function withoutAnswer(text: string): string {
  return text.replace(/(^|\n)(```(json)?\s*)?\{\s*"(outcome|note)"[\s\S]*$/, '').trim();
}
