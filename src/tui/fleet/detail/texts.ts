import { messageOf } from '../../../base/user-error.js';
import { itemStory } from '../../../report/terminal/item.js';
import { linesOf } from '../../../report/terminal/layout.js';
import type { Line, Tone } from '../../../report/terminal/line.js';
import { diffTone, logTone } from '../../../report/terminal/tones.js';
import type { FleetClient, LogSource } from '../../client.js';
import { laidOutText, type Text } from '../../parts/pager.js';

const TAIL_BYTES = 32 * 1024;
const HELD_BYTES = 1024 * 1024;

export function fixedText(text: string, tone: Tone = 'plain'): Text {
  return laidOutText(() => linesOf(text, tone));
}

export function logText(client: FleetClient, source: LogSource): Text {
  return {
    isLog: true,
    read(_size, isTail) {
      const { text, isCut } = client.readLog(source, isTail ? TAIL_BYTES : HELD_BYTES);
      if (text === '') return linesOf('No output.', 'faint');
      const note =
        isCut && !isTail ? linesOf('This is the last megabyte. For more: supervise logs ITEM', 'faint') : [];
      return [...note, ...linesOf(text, logTone)];
    },
  };
}

export function diffText(client: FleetClient, attempt: number, onLoad: () => void): Text {
  let lines = linesOf('Reading the diff…', 'faint');
  const show = (loaded: Line[]): void => {
    lines = loaded;
    onLoad();
  };
  client.diff(attempt).then(
    (diff) => show(diff.trim() === '' ? linesOf('No changes.', 'faint') : linesOf(diff, diffTone)),
    (error) => show(linesOf(messageOf(error), 'bad')),
  );
  return { isLog: false, read: () => lines };
}

/** What `supervise show` says, with all of each failure's output. */
export function storyText(client: FleetClient, id: string): Text {
  return laidOutText(
    ({ columns }) => {
      const { state, link } = client;
      const itemState = state.plan.items.get(id);
      if (!itemState) return linesOf('It has left the plan.', 'faint');
      const options = { columns, evidenceLines: Number.POSITIVE_INFINITY };
      return [
        ...linesOf(itemState.item.title, 'strong'),
        ...itemStory(state, itemState, link !== 'over', options),
      ];
    },
    () => client.revision,
  );
}
