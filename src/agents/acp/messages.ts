// What we use of an agent's messages. A field that is wrong is taken as absent, since agents follow the protocol loosely.
import { z } from 'zod';
import { count } from '../stream/event-line.js';

type Lenient<Value> = z.ZodOptional<z.ZodType<Value | undefined>>;

function lenient<Value>(schema: z.ZodType<Value>): Lenient<Value> {
  return schema.optional().catch(undefined).optional();
}

function lenientList<Value>(schema: z.ZodType<Value>): Lenient<Value[]> {
  return lenient(z.array(lenient(schema)).transform((all) => all.filter((one) => one !== undefined)));
}

const text = lenient(z.string());

const tokensSchema = z.object({
  inputTokens: count,
  outputTokens: count,
  thoughtTokens: count,
  cachedReadTokens: count,
  cachedWriteTokens: count,
  totalTokens: count,
});
export type Tokens = z.infer<typeof tokensSchema>;

const toolCallSchema = z.object({
  toolCallId: z.string(),
  title: text,
  kind: text,
  status: text,
  rawInput: lenient(z.record(z.string(), z.unknown())),
  rawOutput: z.unknown().optional(),
  locations: lenientList(z.object({ path: z.string(), line: lenient(z.number()) })),
  content: lenientList(z.object({ path: text, content: lenient(z.object({ text })) })),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const updateSchema = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: z.literal('agent_message_chunk'),
    messageId: text,
    content: z.object({ text }),
    /** Qwen Code puts each request's tokens here. */
    _meta: lenient(z.object({ usage: tokensSchema })),
  }),
  toolCallSchema.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
  z.object({
    sessionUpdate: z.literal('usage_update'),
    used: count,
    cost: lenient(z.object({ amount: z.number().nonnegative(), currency: z.string() })),
  }),
]);
export type Update = z.infer<typeof updateSchema>;

export const notificationSchema = z.object({ update: z.looseObject({ sessionUpdate: z.string() }) });

export const permissionRequestSchema = z.object({
  toolCall: toolCallSchema,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});
export type PermissionRequest = z.infer<typeof permissionRequestSchema>;

export const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: lenient(z.object({ name: z.string(), title: text, version: text })),
  authMethods: lenientList(z.object({ name: z.string(), description: text })),
  agentCapabilities: lenient(
    z.object({ sessionCapabilities: z.object({ additionalDirectories: z.object({}) }) }),
  ),
});
export type Greeting = z.infer<typeof greetingSchema>;

export const sessionSchema = z.object({
  sessionId: z.string(),
  modes: lenient(
    z.object({ currentModeId: text, availableModes: lenientList(z.object({ id: z.string() })) }),
  ),
  models: lenient(z.object({ currentModelId: z.string() })),
  configOptions: lenientList(z.object({ category: z.string(), currentValue: z.string() })),
});
export type Session = z.infer<typeof sessionSchema>;

export const turnSchema = z.object({ stopReason: z.string(), usage: lenient(tokensSchema) });
export type Turn = z.infer<typeof turnSchema>;
