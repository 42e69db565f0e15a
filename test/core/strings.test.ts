import { expect, test } from 'vitest';
import { z } from 'zod';
import { eventSchema } from '../../src/core/events.js';
import { freeText, identifier, mapFreeText, stringKinds } from '../../src/core/strings.js';

const HOLD_NO_TEXT = ['number', 'boolean', 'enum', 'literal'];

/** The places in a schema that `mapFreeText` would have to guess at. */
function unmarked(schema, path: string): string[] {
  const { def } = schema._zod;
  if (HOLD_NO_TEXT.includes(def.type)) return [];
  if (def.type === 'string') return stringKinds.has(schema) ? [] : [path];
  if (def.type === 'object')
    return Object.entries(def.shape).flatMap(([key, part]) => unmarked(part, `${path}.${key}`));
  const parts = def.options ?? [def.element ?? def.valueType ?? def.innerType].filter(Boolean);
  return parts.length === 0 ? [`${path} (${def.type})`] : parts.flatMap((part) => unmarked(part, path));
}

test('every string in an event is an `identifier` or `freeText`, from core/strings.ts', () => {
  expect(eventSchema.options.flatMap((schema) => unmarked(schema, schema.shape.type.value))).toEqual([]);
  expect(unmarked(z.object({ a: z.array(z.string()).optional() }), 'new')).toEqual(['new.a']);
});

test('free text is changed at any depth, and nothing else is', () => {
  const schema = z.object({
    id: identifier,
    kind: z.literal('x'),
    notes: z.record(z.string(), z.array(freeText)).optional(),
    either: z.array(z.union([z.object({ a: identifier }), z.object({ b: freeText.nullable() })])),
  });
  const value = { id: 'x', kind: 'x', notes: { x: ['x'] }, either: [{ a: 'x' }, { b: 'x' }, { b: null }] };
  expect(mapFreeText(schema, value, () => 'y')).toEqual({
    ...value,
    notes: { x: ['y'] },
    either: [{ a: 'x' }, { b: 'y' }, { b: null }],
  });
});
