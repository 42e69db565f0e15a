import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

export const itemSchema = z.object({
  id: identifier,
  title: freeText,
  detail: freeText,
  done: z.boolean(),
  after: z.array(identifier),
  touches: z.array(identifier),
  allow: z.array(identifier),
  verify: freeText.optional(),
  agent: identifier.optional(),
  /** The order that the plan's format implies: the item waits for every open item of a lower stage. */
  stage: z.number().optional(),
  /** Why the item is not to be worked. It doesn't hold up completion. */
  skipped: freeText.optional(),
  /** The GitHub issue that it stands for, and that its commit closes. */
  issue: z.number().optional(),
  /** The issue's repository, as `owner/name`, if the commits go to another. */
  issueRepository: identifier.optional(),
});

/** One piece of work, as the plan states it. */
export type Item = Stored<typeof itemSchema>;

export function newItem(fields: Pick<Item, 'id' | 'title'> & Partial<Item>): Item {
  return { detail: '', done: false, after: [], touches: [], allow: [], ...fields };
}

const MAX_SLUG_CHARACTERS = 48;

/** An id made from a title. Letters and digits of any script survive. */
export function slug(title: string): string {
  const words = title
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['item'];
  return [...words.join('-')].slice(0, MAX_SLUG_CHARACTERS).join('').replace(/-$/, '');
}

/** The first of `base`, `base-2`, `base-3`… that is free. */
export function freeId(base: string, taken: { has(id: string): boolean }): string {
  let id = base;
  for (let repeat = 2; taken.has(id); repeat++) id = `${base}-${repeat}`;
  return id;
}

/** False for an id that was made from the title, and so says nothing beside it. */
export function hasOwnId({ id, title }: Item): boolean {
  const base = slug(title);
  return id !== base && id.replace(/-\d+$/, '') !== base;
}
