import { z } from 'zod';
import { count } from '../stream/event-line.js';

const input = z.record(z.string(), z.unknown());
const subagent = z.string().optional();

/** The parts of `opencode run --format json` that we read, and what our plugin adds to it. */
export const openCodeEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal('tool_start'), subagent, tool: z.string(), callID: z.string(), input }),
  z.object({
    type: z.literal('tool_use'),
    subagent,
    part: z.object({
      tool: z.string(),
      callID: z.string(),
      state: z.object({
        input,
        output: z.string().optional(),
        error: z.string().optional(),
        metadata: z.object({ exit: z.number().nullish() }).optional(),
      }),
    }),
  }),
  z.object({
    type: z.literal('step_finish'),
    subagent,
    part: z.object({
      id: z.string(),
      reason: z.string(),
      cost: count,
      tokens: z.object({
        input: count,
        output: count,
        reasoning: count,
        cache: z.object({ read: count, write: count }),
      }),
    }),
  }),
  z.object({ type: z.literal('session'), id: z.string() }),
  z.object({
    type: z.literal('retry'),
    timestamp: z.number(),
    status: z.object({ attempt: z.number(), message: z.string(), next: z.number() }),
  }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: z.string(),
      data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
    }),
  }),
]);

export const ROUTINE_EVENTS = ['step_start', 'reasoning'];

export type OpenCodeEvent<Type = string> = z.infer<typeof openCodeEventSchema> & { type: Type };
