import { cutAtWord, oneLine } from '../../base/text.js';
import { itemNumbers } from '../../core/plan/find-item.js';
import { hasOwnId } from '../../core/plan/item.js';
import type { State } from '../../core/state.js';
import { itemTitle } from '../../report/terminal/item.js';
import { type Line, span, type Tone } from '../../report/terminal/line.js';

const SHORT_TITLE_CHARACTERS = 24;
const MAX_ID_CHARACTERS = 16;

/** How the screen names items: by number and title, since an id that was made from a title is long and cut. */
export class ItemNames {
  private readonly numbers: Map<string, number>;
  private readonly columns: number;

  constructor(private readonly state: State) {
    this.numbers = itemNumbers(state);
    this.columns = String(this.numbers.size).length;
  }

  line(id: string, tone: Tone = 'plain'): Line {
    const item = this.state.plan.items.get(id)?.item;
    const number = span(`${(item ? `#${this.numbers.get(id)}` : '').padStart(this.columns + 1)} `, 'faint');
    return [number, ...(item ? itemTitle(item, tone) : [span(id, tone)])];
  }

  /** For use within a sentence. */
  short(id: string): string {
    const item = this.state.plan.items.get(id)?.item;
    if (!item || (id.length <= MAX_ID_CHARACTERS && hasOwnId(item))) return id;
    return `#${this.numbers.get(id)} ${cutAtWord(oneLine(item.title), SHORT_TITLE_CHARACTERS)}`;
  }

  /** The text, with its long ids replaced. */
  shorten(text: string): string {
    return text.replace(/[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)+/gu, (word) => this.short(word));
  }
}
