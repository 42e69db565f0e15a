import type { Exit } from '../../process/types.js';
import type { Conclusion, Reader, ReaderOptions } from '../adapter.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { agentErrorOf } from '../stream/errors.js';
import { eventReader, inputText } from '../stream/event-line.js';
import { Tally } from '../stream/tally.js';
import type { AgentEvent } from '../types.js';
import { Chats } from './chats.js';
import { agentErrorIn, WORDING } from './errors.js';
import { type GeminiEvent, geminiEventSchema, usageOf } from './events.js';

const WRITE_TOOLS = ['write_file', 'replace'];
const DENIALS = ['policy_violation', 'tool_not_registered', 'path_not_in_workspace'];
/** On standard error, which holds no tool's output. */
const RETRY_NOTICE = /^Attempt (\d+) failed/;
/** It would make ten, over minutes. The fleet backs off as a whole instead. */
const MAX_TRIES = 3;
const MAX_MESSAGE_CHARACTERS = 4_000_000;

/** Reads one run of Gemini CLI. */
export class GeminiStream implements Reader {
  readonly #tally: Tally;
  readonly #verdict: StreamConclusion;
  readonly #readEvent = eventReader(geminiEventSchema, [], (event) => this.#translate(event));
  readonly #writeCalls = new Map<string, string>();
  #chats?: Chats;
  /** The pieces of text since the last tool call. */
  #message = '';
  #warning = '';

  constructor(private readonly options: ReaderOptions & { home: string }) {
    this.#tally = new Tally(options.prices);
    this.#verdict = new StreamConclusion(WORDING, options.writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    if (stream === 'stdout') return this.#readEvent(line);
    const tries = RETRY_NOTICE.exec(line)?.[1];
    if (!tries) return /^\s+at /.test(line) ? [] : this.#verdict.stderr(line);
    const trouble = agentErrorOf(WORDING, 'overloaded', line);
    return Number(tries) < MAX_TRIES ? this.#verdict.retry(trouble) : this.#verdict.giveUp(trouble);
  }

  poll(): AgentEvent[] {
    return this.#chats?.poll() ?? [];
  }

  finish(exit: Exit): Conclusion {
    return this.#verdict.finish(exit);
  }

  #translate(event: GeminiEvent): AgentEvent[] {
    // When it is stopped, its result tells only the tokens.
    if (event.type === 'result' && event.error?.type === 'FatalCancellationError') return this.#total(event);
    this.#verdict.noteProgress();
    switch (event.type) {
      case 'init':
        this.#chats = new Chats(this.options.home, event.session_id, this.#tally);
        return [];
      case 'message':
        if (event.role === 'assistant' && this.#message.length < MAX_MESSAGE_CHARACTERS)
          this.#message += event.content;
        return [];
      case 'tool_use': {
        const { tool_id: id, tool_name: name, parameters } = event;
        if (WRITE_TOOLS.includes(name)) this.#writeCalls.set(id, name);
        return [...this.#endMessage(), { type: 'tool-call', id, name, input: inputText(parameters) }];
      }
      case 'tool_result':
        return [this.#toolResult(event)];
      case 'error':
        this.#warning = event.message;
        return [{ type: 'text', text: event.message }];
      case 'result': {
        const message = this.#message;
        return [...this.#endMessage(), ...this.#total(event), ...this.#result(event, message)];
      }
    }
  }

  #endMessage(): AgentEvent[] {
    const text = this.#message;
    this.#message = '';
    return text ? [{ type: 'text', text }] : [];
  }

  #toolResult({ tool_id: id, output, error }: GeminiEvent<'tool_result'>): AgentEvent {
    const writeTool = this.#writeCalls.get(id);
    this.#writeCalls.delete(id);
    if (writeTool && !error) this.#verdict.noteWrite();
    if (writeTool && error && DENIALS.includes(error.type)) this.#verdict.noteDenial(writeTool);
    return { type: 'tool-result', id, output: output ?? error?.message ?? '', failed: Boolean(error) };
  }

  #total({ stats }: GeminiEvent<'result'>): AgentEvent[] {
    if (!stats) return [];
    return this.#tally.total(
      usageOf({ input: stats.input_tokens, cached: stats.cached, total: stats.total_tokens }),
    );
  }

  #result({ status, error }: GeminiEvent<'result'>, message: string): AgentEvent[] {
    // It calls a run that it ended over a loop a success.
    if (/^Loop detected/i.test(this.#warning))
      return this.#verdict.stop({ kind: 'loop', reason: 'was found to be in a loop by Gemini CLI' });
    if (status === 'success') return this.#verdict.succeed(message);
    return this.#verdict.fail(agentErrorIn(error?.message ?? (this.#warning || status)));
  }
}
