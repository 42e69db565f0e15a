import { join } from 'node:path';
import { z } from 'zod';
import { parseObject } from '../json-objects.js';
import { FileTail, namesIn } from '../stream/tail.js';
import type { TokenCounter } from '../stream/token-counter.js';
import type { AgentEvent } from '../types.js';
import { usageSchema } from './events.js';

const DAY_MS = 86_400_000;
const FAILED_COMMAND = /^Process exited with code [1-9]|"exit_code":\s*[1-9]/m;
/** A write that the sandbox refused, on Linux and on macOS, or a sandbox that could not start. */
const SANDBOX_REFUSAL = /Read-only file system|\bEROFS\b|Operation not permitted|^bwrap: /i;

const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session_meta'), payload: z.object({ session_id: z.string() }) }),
  z.object({
    type: z.literal('token_usage_record'),
    payload: z.object({ thread_id: z.string(), response_id: z.string(), usage: usageSchema }),
  }),
  z.object({
    type: z.literal('response_item'),
    payload: z.object({
      type: z.literal(['function_call_output', 'custom_tool_call_output']),
      output: z.union([
        z.string(),
        z
          .array(z.object({ text: z.string().catch('') }))
          .transform((parts) => parts.map(({ text }) => text).join('\n')),
      ]),
    }),
  }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.object({
      type: z.literal('item_completed'),
      thread_id: z.string(),
      item: z.object({
        type: z.literal('CommandExecution'),
        id: z.string(),
        command: z.array(z.string()),
        aggregated_output: z.string(),
        status: z.string(),
      }),
    }),
  }),
]);

const windowSchema = z.object({ used_percent: z.number() }).nullish();
const limitsSchema = z.object({
  payload: z.object({
    rate_limits: z.object({
      primary: windowSchema,
      secondary: windowSchema,
      credits: z.object({ has_credits: z.literal(true) }),
    }),
  }),
});

/** Codex's files on one session, one for each thread. Only they hold live tokens and what subagents do. */
export class Rollouts {
  private readonly seen = new Set<string>();
  private readonly tails = new Set<FileTail>();

  constructor(
    private readonly home: string,
    private readonly session: string,
    private readonly tokenCounter: TokenCounter,
  ) {}

  poll(): AgentEvent[] {
    this.discover();
    return [...this.tails].flatMap((tail) => this.read(tail));
  }

  private discover(): void {
    // Codex names the folders by the local date, which is within a day of the UTC date.
    for (const days of [-1, 0, 1]) {
      const date = new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
      const folder = join(this.home, 'sessions', ...date.split('-'));
      for (const name of namesIn(folder)) {
        // Thread ids sort by time, and no subagent is older than its session.
        const thread = /([\da-f-]{36})\.jsonl$/.exec(name)?.[1];
        if (!thread || thread < this.session || this.seen.has(name)) continue;
        this.seen.add(name);
        this.tails.add(new FileTail(join(folder, name)));
      }
    }
  }

  private read(tail: FileTail): AgentEvent[] {
    const events: AgentEvent[] = [];
    for (const line of tail.newLines()) {
      const object = parseObject(line);
      const record = recordSchema.safeParse(object).data;
      if (
        object?.type === 'session_meta' &&
        !(record?.type === 'session_meta' && record.payload.session_id === this.session)
      ) {
        this.tails.delete(tail);
        break;
      }
      if (isOnCredits(object)) events.push({ type: 'metered', payer: 'the credits of your Codex login' });
      if (record?.type === 'token_usage_record') {
        const { thread_id, response_id, usage } = record.payload;
        events.push(...this.tokenCounter.request(`${thread_id} ${response_id}`, usage));
      } else if (record?.type === 'response_item') {
        events.push(...refusalIn(record.payload.output));
      } else if (record?.type === 'event_msg' && record.payload.thread_id !== this.session) {
        const { id, command, aggregated_output: output, status } = record.payload.item;
        events.push(
          {
            type: 'tool-call',
            id,
            name: 'shell',
            input: command.at(-1) ?? '',
            subagent: record.payload.thread_id,
          },
          { type: 'tool-result', id, output, failed: status !== 'completed' },
        );
      }
    }
    return events;
  }
}

/** A login that has used up its plan's allowance goes on with the credits that it has bought. */
function isOnCredits(record: unknown): boolean {
  const limits = limitsSchema.safeParse(record).data?.payload.rate_limits;
  return [limits?.primary, limits?.secondary].some((window) => (window?.used_percent ?? 0) >= 100);
}

/** Codex leaves most commands that its sandbox refused out of its stream, and marks none of them. */
function refusalIn(output: string): AgentEvent[] {
  const line = FAILED_COMMAND.test(output) && output.split('\n').find((text) => SANDBOX_REFUSAL.test(text));
  return line ? [{ type: 'denial', tool: 'shell', input: line }] : [];
}
