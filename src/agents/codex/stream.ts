import type { Exit } from '../../process/types.js';
import type { Conclusion, Reader, ReaderOptions } from '../adapter.js';
import { lastObjectIn } from '../json-objects.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { eventReader } from '../stream/event-line.js';
import { Tally } from '../stream/tally.js';
import type { AgentEvent } from '../types.js';
import { agentErrorIn, WORDING } from './errors.js';
import { type CodexEvent, codexEventSchema, type Item, ROUTINE_EVENTS } from './events.js';
import { Rollouts } from './rollouts.js';

/** A refused patch is missing from the stream, and shows only in Codex's own log. */
const REFUSED_PATCH = /^\S+ ERROR codex_core::\S+ error=patch rejected/;

interface CodexOptions extends ReaderOptions {
  home: string;
  restore?(answer: unknown): unknown;
}

/** Reads one run of Codex. */
export class CodexStream implements Reader {
  readonly #tally: Tally;
  readonly #verdict: StreamConclusion;
  readonly #readEvent = eventReader(codexEventSchema, ROUTINE_EVENTS, (event) => this.#translate(event));
  readonly #openCalls = new Set<string>();
  #rollouts?: Rollouts;
  #message = '';

  constructor(private readonly options: CodexOptions) {
    this.#tally = new Tally(options.prices);
    this.#verdict = new StreamConclusion(WORDING, options.writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    if (stream === 'stdout') return this.#readEvent(line);
    if (REFUSED_PATCH.test(line)) this.#verdict.noteDenial('apply_patch');
    return this.#verdict.stderr(line);
  }

  poll(): AgentEvent[] {
    return this.#rollouts?.poll() ?? [];
  }

  finish(exit: Exit): Conclusion {
    return this.#verdict.finish(exit);
  }

  #translate(event: CodexEvent): AgentEvent[] {
    this.#verdict.noteProgress();
    switch (event.type) {
      case 'thread.started':
        this.#rollouts = new Rollouts(this.options.home, event.thread_id, this.#tally);
        return [];
      case 'item.started':
        return this.#call(event.item);
      case 'item.completed':
        return this.#completed(event.item);
      case 'error':
        // Any other is a warning, or comes again as `turn.failed`.
        if (!event.message.startsWith('Reconnecting')) return [{ type: 'text', text: event.message }];
        return this.#verdict.retry(agentErrorIn(event.message));
      case 'turn.failed':
        return [...this.poll(), ...this.#verdict.fail(agentErrorIn(event.error.message))];
      case 'turn.completed': {
        const answer = this.options.restore?.(lastObjectIn(this.#message));
        return [
          ...this.poll(),
          ...this.#tally.total(event.usage),
          ...this.#verdict.succeed(this.#message, answer),
        ];
      }
    }
  }

  #call(item: Item): AgentEvent[] {
    // Not as tool calls: waiting for a subagent again and again is no loop.
    if ('tool' in item) return [{ type: 'text', text: `> ${item.tool}` }];
    if (!('id' in item) || this.#openCalls.has(item.id)) return [];
    this.#openCalls.add(item.id);
    if (item.type === 'command_execution')
      return [{ type: 'tool-call', id: item.id, name: 'shell', input: item.command }];
    const input = item.changes.map(({ path }) => path).join(' ');
    return [{ type: 'tool-call', id: item.id, name: 'apply_patch', input }];
  }

  #completed(item: Item): AgentEvent[] {
    if (item.type === 'error') return [{ type: 'text', text: item.message }];
    if (item.type === 'agent_message') {
      this.#message = item.text;
      return [{ type: 'text', text: item.text }];
    }
    if (!('id' in item)) return [];

    const failed = item.status !== 'completed';
    if (item.type === 'file_change' && !failed) this.#verdict.noteWrite();
    const call = this.#call(item);
    this.#openCalls.delete(item.id);
    const output = item.type === 'file_change' ? item.status : item.aggregated_output;
    return [...call, { type: 'tool-result', id: item.id, output, failed }];
  }
}
