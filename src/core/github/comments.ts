import { oneLine } from '../../base/text.js';
import { failureIn } from '../attempts/outcome.js';
import { parkedText } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { codeBlock, inertMarkdown } from './text.js';

const MAX_QUOTED_CHARACTERS = 4000;

/** What the fleet says on GitHub about a parked item. */
export function questionComment(itemState: ItemState): string {
  const { item, origin, parked, attempts } = itemState;
  const part =
    origin === 'scheduler' ? ['This is about one part of the issue:', quoted(oneLine(item.title))] : [];
  const last = attempts.at(-1);
  const evidence = parked?.kind === 'attempts' && (last?.refusal ?? failureIn(last?.outcome))?.evidence;
  const isQuestion = parked?.kind === 'question';
  return [
    isQuestion ? 'The agent that works on this has a question:' : 'Work on this is parked:',
    quoted(parkedText(itemState)),
    ...(evidence ? ['The last attempt left this output:', quoted(evidence)] : []),
    ...part,
    `A reply here from someone with write access ${isQuestion ? 'is the answer' : 'starts it again, and is passed to the agent'}.`,
  ].join('\n\n');
}

/** For a review thread. `itemState` is absent if an earlier run landed the work. */
export function landedComment(commit: string, itemState: ItemState | undefined): string {
  const last = itemState?.attempts.at(-1);
  if (last?.outcome?.kind !== 'no-change') return `Addressed in ${commit}.`;
  const reason = last.summary ? `\n\n${quoted(last.summary)}` : '';
  return `The agent found that no change is needed, as recorded in ${commit}.${reason}`;
}

export function reopenedComment({ revertedFor = '' }: ItemState): string {
  return `The commit that closed this was reverted, so it is open again:\n\n${quoted(revertedFor)}`;
}

function quoted(text: string): string {
  return codeBlock(inertMarkdown(text), MAX_QUOTED_CHARACTERS);
}
