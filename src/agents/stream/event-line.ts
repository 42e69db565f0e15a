import { z } from 'zod';
import { oneLine } from '../../base/text.js';
import { parseObject } from '../json-objects.js';
import type { AgentEvent } from '../types.js';

export const count = z.number().nonnegative().catch(0);

/**
 * Makes a reader for a CLI's JSON lines. A line that doesn't fit the schema is skipped, and logged unless
 * its type is among the `routine` ones, which we know and have no use for.
 */
export function eventReader<Event>(
  schema: z.ZodType<Event>,
  routine: string[],
  translate: (event: Event) => AgentEvent[],
): (line: string) => AgentEvent[] {
  return (line) => {
    const object = parseObject(line);
    const { data: event } = schema.safeParse(object);
    if (event) return translate(event);
    if (line.trim() === '' || routine.some((type) => type === object?.type)) return [];
    return [{ type: 'skipped', line: oneLine(line.slice(0, 1000), 300) }];
  };
}

/** A shell call's other fields, such as its description, vary while the command stays the same. */
export function inputText(input: Record<string, unknown>): string {
  return typeof input.command === 'string' ? input.command : JSON.stringify(input);
}

/** What a call is about, for a person: its command, path or address, without the content that it would write. */
export function subjectOf(input: Record<string, unknown>): string {
  const key = Object.keys(input).find((name) => /^(command|url)$|path$/i.test(name));
  return key === undefined ? '' : String(input[key]);
}
