import type { Exit } from '../../process/types.js';
import type { Conclusion, OutputReader, OutputReaderOptions } from '../adapter.js';
import { ownTimeout } from '../shell-call.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { agentErrorOf } from '../stream/errors.js';
import { eventReader, inputText, subjectOf } from '../stream/event-line.js';
import type { AgentEvent } from '../types.js';
import { WRITE_TOOLS } from './approval.js';
import { meteredByKey } from './billing.js';
import { agentErrorIn, WORDING } from './errors.js';
import { type ClaudeEvent, claudeEventSchema, ROUTINE_EVENTS } from './events.js';
import { ClaudeUsageCounter } from './usage-counter.js';

/** Reads one run of Claude Code. */
export class ClaudeStream implements OutputReader {
  private readonly usageCounter: ClaudeUsageCounter;
  private readonly conclusion: StreamConclusion;
  private readonly writeCalls = new Set<string>();
  private readonly readEvent = eventReader(claudeEventSchema, ROUTINE_EVENTS, (event) =>
    this.translate(event),
  );
  /** The class of the last failed request. The result that follows doesn't repeat it. */
  private lastErrorClass?: string;
  private limit?: { resetsAt?: number };

  constructor({ writes, prices }: OutputReaderOptions) {
    this.usageCounter = new ClaudeUsageCounter(prices);
    this.conclusion = new StreamConclusion(WORDING, writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    return stream === 'stdout' ? this.readEvent(line) : this.conclusion.stderr(line);
  }

  finish(exit: Exit): Conclusion {
    return this.conclusion.finish(exit);
  }

  private translate(event: ClaudeEvent): AgentEvent[] {
    if (event.type === 'system' && event.subtype === 'init') {
      const { session_id: id, model, apiKeySource } = event;
      const session: AgentEvent[] = id ? [{ type: 'session', id, model: model ?? undefined }] : [];
      return [...session, ...meteredByKey(apiKeySource)];
    }
    this.conclusion.noteProgress();
    switch (event.type) {
      case 'assistant':
        return this.assistant(event);
      case 'user':
        return this.toolResults(event);
      case 'stream_event':
        return this.partial(event);
      case 'system':
        return this.retry(event);
      case 'rate_limit_event':
        return this.rateLimit(event);
      case 'result':
        return [...this.usageCounter.result(event), ...denialsIn(event), ...this.result(event)];
    }
  }

  private assistant({
    message,
    error,
    parent_tool_use_id: subagent,
  }: ClaudeEvent<'assistant'>): AgentEvent[] {
    if (!subagent) this.lastErrorClass = error ?? undefined;
    if (!error) this.conclusion.noteReply();
    const events = message.content.map((block): AgentEvent => {
      if (block.type === 'text') return { type: 'text', text: block.text };
      const { id, name, input } = block;
      if (WRITE_TOOLS.includes(name)) this.writeCalls.add(id);
      return {
        type: 'tool-call',
        id,
        name,
        input: inputText(input),
        ...ownTimeout(input),
        ...(subagent && { subagent }),
      };
    });
    return message.usage ? [...events, ...this.usageCounter.message(message.id, message.usage)] : events;
  }

  private toolResults({ message }: ClaudeEvent<'user'>): AgentEvent[] {
    return message.content.map(({ tool_use_id: id, content, is_error }) => {
      if (this.writeCalls.delete(id) && !is_error) this.conclusion.noteWrite();
      const output = typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
      return { type: 'tool-result', id, output, failed: is_error ?? false };
    });
  }

  /** The true count of output tokens comes only here. */
  private partial({ event, api_message_id: id }: ClaudeEvent<'stream_event'>): AgentEvent[] {
    if (event.type === 'message_start')
      return this.usageCounter.message(event.message.id, event.message.usage);
    return id ? this.usageCounter.message(id, event.usage) : [];
  }

  private retry({ error, error_status: status }: ClaudeEvent<'system'>): AgentEvent[] {
    return this.conclusion.retry(
      agentErrorIn({ error, status, text: status ? `HTTP ${status}` : 'no connection' }),
    );
  }

  private rateLimit({
    rate_limit_info: { status, resetsAt, isUsingOverage },
  }: ClaudeEvent<'rate_limit_event'>): AgentEvent[] {
    // Only remember the limit: with extra usage turned on, Claude continues past it.
    this.limit = status === 'rejected' ? { resetsAt: resetsAt ? resetsAt * 1000 : undefined } : undefined;
    return isUsingOverage ? [{ type: 'metered', payer: 'the extra usage of your Claude login' }] : [];
  }

  private result(result: ClaudeEvent<'result'>): AgentEvent[] {
    const { api_error_status: status, terminal_reason: terminalReason } = result;
    // An interrupted run's result tells only the cost.
    if (terminalReason?.startsWith('aborted')) return [];
    if (result.subtype === 'error_max_budget_usd')
      return this.conclusion.stop({ kind: 'cost', reason: "reached the attempt's limit on cost" });

    const text = result.result ?? result.errors?.join(' ') ?? result.subtype;
    if (!result.is_error) {
      for (const { tool_name: tool } of result.permission_denials ?? [])
        if (WRITE_TOOLS.includes(tool)) this.conclusion.noteDenial(tool);
      return this.conclusion.succeed(text, result.structured_output ?? undefined);
    }
    if (this.limit && this.lastErrorClass === 'rate_limit')
      return this.conclusion.fail(agentErrorOf(WORDING, 'usage-limit', text, this.limit.resetsAt));
    return this.conclusion.fail(agentErrorIn({ error: this.lastErrorClass, status, terminalReason, text }));
  }
}

function denialsIn({ permission_denials: denials }: ClaudeEvent<'result'>): AgentEvent[] {
  return (denials ?? []).map(({ tool_name: tool, tool_input: input }) => ({
    type: 'denial',
    tool,
    input: subjectOf(input),
  }));
}
