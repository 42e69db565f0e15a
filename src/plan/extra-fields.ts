import { z } from 'zod';
import { stripControlCodes } from '../base/text.js';
import type { Item } from '../core/plan/item.js';

const words = z.array(z.string());
const extraFieldsSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    detail: z.string(),
    after: words,
    touches: words,
    allow: words,
    verify: z.string(),
    agent: z.string(),
  })
  .partial();

/** The fields that a table row or a line of YAML has no place for. They are kept as JSON in a comment. */
export type ExtraFields = z.output<typeof extraFieldsSchema>;

export function readExtraFields(json: string | undefined): ExtraFields | undefined {
  try {
    return json === undefined ? undefined : extraFieldsSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** One line that can end neither a comment nor a cell. */
export function writeExtraFields(fields: ExtraFields): string {
  return JSON.stringify(fields).replace(/[<>|]|[^ -~\p{L}\p{M}]/gu, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** The item's fields that differ from those which its row gives by itself. */
export function extraFieldsOf(item: Item, shown: Partial<Item>): ExtraFields {
  const wanted = extraFieldsSchema.parse({ ...item, detail: stripControlCodes(item.detail).trim() });
  const given: Record<string, unknown> = { detail: '', after: [], touches: [], allow: [], ...shown };
  return Object.fromEntries(
    Object.entries(wanted).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(given[name])),
  );
}
