import { z } from 'zod';
import { count } from '../stream/event-line.js';

const apiUsageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
});

const modelUsageSchema = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheCreationInputTokens: count,
  cacheReadInputTokens: count,
  costBasis: z.string().nullish(),
});

/** A list without its members of unknown kinds. */
function arrayOfKnown<Member>(member: z.ZodType<Member>): z.ZodType<Member[]> {
  return z.array(z.unknown()).transform((all) => all.flatMap((one) => member.safeParse(one).data ?? []));
}

const textSchema = z.object({ type: z.literal('text'), text: z.string() });
const toolUseSchema = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const toolResultSchema = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: z.union([z.string(), arrayOfKnown(textSchema)]).default(''),
  is_error: z.boolean().nullish(),
});

/** The parts of Claude Code's `stream-json` output that we read. */
export const claudeEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    parent_tool_use_id: z.string().nullish(),
    /** Set when the message is the CLI's own report of a failed request. */
    error: z.string().nullish(),
    message: z.object({
      id: z.string(),
      content: arrayOfKnown(z.union([textSchema, toolUseSchema])),
      usage: apiUsageSchema.nullish(),
    }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: arrayOfKnown(toolResultSchema) }) }),
  z.object({
    type: z.literal('stream_event'),
    api_message_id: z.string().nullish(),
    event: z.discriminatedUnion('type', [
      z.object({
        type: z.literal('message_start'),
        message: z.object({ id: z.string(), usage: apiUsageSchema }),
      }),
      z.object({ type: z.literal('message_delta'), usage: apiUsageSchema }),
    ]),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.enum(['api_retry', 'init']),
    apiKeySource: z.string().nullish(),
    session_id: z.string().nullish(),
    model: z.string().nullish(),
    error_status: z.number().nullish(),
    error: z.string().nullish(),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: z.number().nullish(),
      isUsingOverage: z.boolean().nullish(),
    }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().nullish(),
    structured_output: z.unknown().optional(),
    errors: arrayOfKnown(z.string()).nullish(),
    terminal_reason: z.string().nullish(),
    api_error_status: z.number().nullish(),
    permission_denials: arrayOfKnown(
      z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()).catch({}) }),
    ).nullish(),
    total_cost_usd: count,
    modelUsage: z.record(z.string(), modelUsageSchema).nullish(),
  }),
]);

export const ROUTINE_EVENTS = ['system', 'stream_event', 'user', 'tool_progress', 'command_lifecycle'];

export type ClaudeEvent<Type = string> = z.infer<typeof claudeEventSchema> & { type: Type };
export type ApiUsage = z.infer<typeof apiUsageSchema>;
