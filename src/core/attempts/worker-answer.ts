import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText, identifier, stringKinds } from '../strings.js';

export const followUpSchema = z.object({
  title: z.string().trim().min(1).register(stringKinds, { kind: 'free-text' }),
  detail: freeText.optional(),
});

export const workerAnswerSchema = z.object({
  outcome: z.enum(['done', 'no-change', 'blocked', 'question']).optional(),
  subject: freeText.optional(),
  note: freeText.optional(),
  after: z.array(identifier).optional(),
  sign: freeText.optional(),
  followUps: z.array(followUpSchema).optional(),
});

/** What a worker claims about its attempt. */
export type WorkerAnswer = Stored<typeof workerAnswerSchema>;

/** Corrects the mistakes whose meaning is plain: null for nothing, one value for a list, a number for an id, a bare title. */
export function tidyWorkerAnswer(given: object): Record<string, unknown> {
  const { after, followUps, ...rest } = withoutNulls(given);
  const tidyFollowUp = (entry: unknown): unknown =>
    typeof entry === 'object' && entry !== null ? withoutNulls(entry) : { title: entry };
  return withoutNulls({
    ...rest,
    after: listed(after)?.map((id) => (typeof id === 'number' ? String(id) : id)),
    followUps: listed(followUps)?.map(tidyFollowUp),
  });
}

function listed(value: unknown): unknown[] | undefined {
  return value === undefined ? undefined : [value].flat();
}

function withoutNulls(fields: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== null && value !== undefined),
  );
}
