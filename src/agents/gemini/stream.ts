import type { Exit } from '../../process/types.js';
import type { Conclusion, OutputReader, OutputReaderOptions } from '../adapter.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { agentErrorOf } from '../stream/errors.js';
import { eventReader, inputText, subjectOf } from '../stream/event-line.js';
import { TokenCounter } from '../stream/token-counter.js';
import type { AgentEvent } from '../types.js';
import { Chats } from './chats.js';
import { agentErrorIn, WORDING } from './errors.js';
import { type GeminiEvent, geminiEventSchema, usageOf } from './events.js';

const WRITE_TOOLS = ['write_file', 'replace'];
const DENIALS = ['policy_violation', 'tool_not_registered', 'path_not_in_workspace'];
/** On standard error, which holds no tool's output. */
const RETRY_NOTICE = /^Attempt (\d+) failed/;
/** Gemini CLI would try ten times, over minutes. Stop it earlier, so that the whole fleet can back off. */
const MAX_TRIES = 3;
const MAX_MESSAGE_CHARACTERS = 4_000_000;

/** Reads one run of Gemini CLI. */
export class GeminiStream implements OutputReader {
  private readonly tokenCounter: TokenCounter;
  private readonly conclusion: StreamConclusion;
  private readonly readEvent = eventReader(geminiEventSchema, [], (event) => this.translate(event));
  private readonly openCalls = new Map<string, { tool: string; input: string }>();
  private chats?: Chats;
  /** The pieces of text since the last tool call. */
  private message = '';
  private warning = '';

  constructor(private readonly options: OutputReaderOptions & { home: string }) {
    this.tokenCounter = new TokenCounter(options.prices);
    this.conclusion = new StreamConclusion(WORDING, options.writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    if (stream === 'stdout') return this.readEvent(line);
    const tries = RETRY_NOTICE.exec(line)?.[1];
    if (!tries) return /^\s+at /.test(line) ? [] : this.conclusion.stderr(line);
    const error = agentErrorOf(WORDING, 'overloaded', line);
    return Number(tries) < MAX_TRIES ? this.conclusion.retry(error) : this.conclusion.giveUp(error);
  }

  poll(): AgentEvent[] {
    return this.chats?.poll() ?? [];
  }

  finish(exit: Exit): Conclusion {
    return this.conclusion.finish(exit);
  }

  private translate(event: GeminiEvent): AgentEvent[] {
    // The result of a cancelled run holds nothing but the token counts.
    if (event.type === 'result' && event.error?.type === 'FatalCancellationError') return this.total(event);
    this.conclusion.noteProgress();
    switch (event.type) {
      case 'init':
        this.chats = new Chats(this.options.home, event.session_id, this.tokenCounter);
        return [{ type: 'session', id: event.session_id, model: event.model }];
      case 'message':
        if (event.role === 'assistant' && this.message.length < MAX_MESSAGE_CHARACTERS)
          this.message += event.content;
        return [];
      case 'tool_use': {
        const { tool_id: id, tool_name: name, parameters } = event;
        this.openCalls.set(id, { tool: name, input: subjectOf(parameters) });
        return [...this.endMessage(), { type: 'tool-call', id, name, input: inputText(parameters) }];
      }
      case 'tool_result':
        return this.toolResult(event);
      case 'error':
        this.warning = event.message;
        return [{ type: 'text', text: event.message }];
      case 'result': {
        const message = this.message;
        return [...this.endMessage(), ...this.total(event), ...this.result(event, message)];
      }
    }
  }

  private endMessage(): AgentEvent[] {
    const text = this.message;
    this.message = '';
    return text ? [{ type: 'text', text }] : [];
  }

  private toolResult({ tool_id: id, output, error }: GeminiEvent<'tool_result'>): AgentEvent[] {
    const call = this.openCalls.get(id);
    this.openCalls.delete(id);
    const result: AgentEvent = {
      type: 'tool-result',
      id,
      output: output ?? error?.message ?? '',
      failed: Boolean(error),
    };
    const isWrite = call && WRITE_TOOLS.includes(call.tool);
    if (isWrite && !error) this.conclusion.noteWrite();
    if (!call || !error || !DENIALS.includes(error.type)) return [result];
    if (isWrite) this.conclusion.noteDenial(call.tool);
    return [result, { type: 'denial', ...call }];
  }

  private total({ stats }: GeminiEvent<'result'>): AgentEvent[] {
    if (!stats) return [];
    return this.tokenCounter.total(
      usageOf({ input: stats.input_tokens, cached: stats.cached, total: stats.total_tokens }),
    );
  }

  private result({ status, error }: GeminiEvent<'result'>, message: string): AgentEvent[] {
    // Gemini CLI reports success even when it ended the run because of a loop.
    if (/^Loop detected/i.test(this.warning))
      return this.conclusion.stop({ kind: 'loop', reason: 'was found to be in a loop by Gemini CLI' });
    if (status === 'success') return this.conclusion.succeed(message);
    return this.conclusion.fail(agentErrorIn(error?.message ?? (this.warning || status)));
  }
}
