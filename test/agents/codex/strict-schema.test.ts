import { expect, test } from 'vitest';
import { z } from 'zod';
import { strictSchema } from '../../../src/agents/codex/strict-schema.js';
import { workerAnswerSchema } from '../../../src/core/attempts/worker-answer.js';

const strict = (schema: z.ZodType) => strictSchema(z.toJSONSchema(schema, { io: 'input' }));

test('every object is closed, and an optional field may be null', () => {
  expect(
    strict(z.object({ items: z.array(z.object({ id: z.string().min(1).default('a') })) })).schema,
  ).toEqual({
    type: 'object',
    required: ['items'],
    additionalProperties: false,
    properties: {
      items: {
        type: 'array',
        items: {
          type: 'object',
          required: ['id'],
          additionalProperties: false,
          properties: { id: { anyOf: [{ type: 'string' }, { type: 'null' }] } },
        },
      },
    },
  });
});

test('a restored answer fits the original', () => {
  const answer = { outcome: 'done', note: null, after: null, followUps: [{ title: 'More', detail: null }] };
  const restored = strict(workerAnswerSchema).restore(answer);
  expect(workerAnswerSchema.parse(restored)).toEqual({ outcome: 'done', followUps: [{ title: 'More' }] });
  expect(strict(z.object({ id: z.string().nullable() })).restore({ id: null })).toEqual({ id: null });
});

test.each([
  z.array(z.string()),
  z.object({ map: z.record(z.string(), z.number()) }),
  z.object({ any: z.unknown() }),
])('a schema that cannot be strict is not sent (%#)', (schema) => expect(strict(schema)).toBeUndefined());
