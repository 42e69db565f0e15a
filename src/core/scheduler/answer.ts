import { z } from 'zod';
import { listOf, oneLine, stripControlCodes } from '../../base/text.js';
import { BadAnswer, parseAnswer } from '../agents/bad-answer.js';
import { findCycle } from '../plan/graph.js';
import { type Item, newItem } from '../plan/item.js';

const MAX_ITEMS = 2000;
const MAX_DETAIL_CHARACTERS = 20_000;

const id = z
  .union([z.string(), z.number().transform(String)])
  .pipe(z.string().regex(/^[^\s\p{Cc},`]{1,100}$/u, 'an id is one word, without commas or backticks'));
const words = z.array(z.string().transform((word) => oneLine(word, 500))).nullish();

export const schedulerAnswerSchema = z.object({
  items: z
    .array(
      z.object({
        id,
        title: z.string().nullish(),
        detail: z.string().nullish(),
        after: z.array(id).nullish(),
        touches: words,
        verify: z.string().nullish(),
        allow: words,
      }),
    )
    .max(MAX_ITEMS),
});

/** What an answer is checked against. */
export interface AnswerContext {
  /** The items that stay whatever the answer is, which its items may come after. No other may take the id of one with a title. */
  staying: (Pick<Item, 'id' | 'after'> & { title?: string })[];
  /** The items that the answer may name again. What it leaves out of one is kept. */
  revisable: Item[];
}

/** The items of the scheduler's answer. Throws a BadAnswer unless they make a sound graph with those that stay. */
export function answeredItems(answer: unknown, { staying, revisable }: AnswerContext): Item[] {
  const earlier = new Map(revisable.map((item) => [item.id, item]));
  const stays = new Map(staying.map((item) => [item.id, item.title]));
  const answered = parseAnswer(schedulerAnswerSchema, answer).items;
  for (const { id, title } of answered) {
    const holder = stays.get(id);
    if (holder && title && oneLine(holder) !== oneLine(title))
      throw new BadAnswer(`The id ${id} belongs to another item: ${oneLine(holder)}`);
  }
  // Naming an item that is done or out of reach again is harmless, and changes nothing.
  const given = answered.filter((item) => !stays.has(item.id));
  const items = given.map((item): Item => {
    const before = earlier.get(item.id) ?? newItem({ id: item.id, title: '' });
    const title = oneLine(item.title ?? '', 500);
    if (title === '' && before.title === '') throw new BadAnswer(`The item ${item.id} has no title.`);
    return {
      ...before,
      title: title === '' || title === oneLine(before.title, 500) ? before.title : title,
      detail: stripControlCodes(item.detail ?? before.detail).slice(
        0,
        item.detail ? MAX_DETAIL_CHARACTERS : undefined,
      ),
      after: [...new Set(item.after ?? before.after)],
      touches: item.touches ?? before.touches,
      allow: item.allow ?? before.allow,
      verify: stripControlCodes(item.verify ?? before.verify ?? '').trim() || undefined,
    };
  });

  const ids = new Set<string>();
  for (const item of items) {
    if (ids.has(item.id)) throw new BadAnswer(`The id ${item.id} is used twice.`);
    ids.add(item.id);
  }
  const linked = items.map((item, index): Item => {
    const unknown = item.after.filter((other) => !ids.has(other) && !stays.has(other));
    if (unknown.length > 0 && given[index]?.after) {
      throw new BadAnswer(`${item.id} comes after the unknown id ${listOf(unknown)}.`);
    }
    return { ...item, after: item.after.filter((other) => !unknown.includes(other)) };
  });
  requireNoCycle([...staying, ...linked]);
  return linked;
}

export function requireNoCycle(items: Pick<Item, 'id' | 'after'>[]): void {
  const cycle = findCycle(items);
  if (cycle) throw new BadAnswer(`These items make a cycle: ${cycle.join(' → ')}.`);
}
