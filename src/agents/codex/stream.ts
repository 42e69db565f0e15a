import type { Exit } from '../../process/types.js';
import type { Conclusion, OutputReader, OutputReaderOptions } from '../adapter.js';
import { lastObjectIn } from '../json-objects.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { eventReader } from '../stream/event-line.js';
import { TokenCounter } from '../stream/token-counter.js';
import type { AgentEvent } from '../types.js';
import { agentErrorIn, WORDING } from './errors.js';
import { type CodexEvent, type CodexItem, codexEventSchema, ROUTINE_EVENTS } from './events.js';
import { Rollouts } from './rollouts.js';

/** A refused patch is missing from the stream, and shows only in Codex's own log. */
const REFUSED_PATCH = /^\S+ ERROR codex_core::\S+ error=patch rejected/;
const REFUSED_COMMAND = /^\S+ ERROR codex_core::\S+ error=.*?`(.*)` rejected: /;
const REFUSED_TOOL = /approval|user (?:cancelled|rejected)/i;

interface CodexOptions extends OutputReaderOptions {
  home: string;
  restore?(answer: unknown): unknown;
}

/** Reads one run of Codex. */
export class CodexStream implements OutputReader {
  private readonly tokenCounter: TokenCounter;
  private readonly conclusion: StreamConclusion;
  private readonly readEvent = eventReader(codexEventSchema, ROUTINE_EVENTS, (event) =>
    this.translate(event),
  );
  private readonly openCalls = new Set<string>();
  private rollouts?: Rollouts;
  private message = '';

  constructor(private readonly options: CodexOptions) {
    this.tokenCounter = new TokenCounter(options.prices);
    this.conclusion = new StreamConclusion(WORDING, options.writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    if (stream === 'stdout') return this.readEvent(line);
    return [...this.conclusion.stderr(line), ...this.denialIn(line)];
  }

  poll(): AgentEvent[] {
    return this.rollouts?.poll() ?? [];
  }

  finish(exit: Exit): Conclusion {
    return this.conclusion.finish(exit);
  }

  private denialIn(line: string): AgentEvent[] {
    const command = REFUSED_COMMAND.exec(line)?.[1];
    if (command !== undefined) return [{ type: 'denial', tool: 'shell', input: command }];
    if (!REFUSED_PATCH.test(line)) return [];
    this.conclusion.noteDenial('apply_patch');
    return [{ type: 'denial', tool: 'apply_patch', input: '' }];
  }

  private translate(event: CodexEvent): AgentEvent[] {
    this.conclusion.noteProgress();
    switch (event.type) {
      case 'thread.started':
        this.rollouts = new Rollouts(this.options.home, event.thread_id, this.tokenCounter);
        return [{ type: 'session', id: event.thread_id }];
      case 'item.started':
        this.conclusion.noteReply();
        return this.call(event.item);
      case 'item.completed':
        return this.completed(event.item);
      case 'error':
        // Errors other than a reconnection are warnings, or are repeated as `turn.failed`.
        if (!event.message.startsWith('Reconnecting')) return [{ type: 'text', text: event.message }];
        return this.conclusion.retry(agentErrorIn(event.message));
      case 'turn.failed':
        return [...this.poll(), ...this.conclusion.fail(agentErrorIn(event.error.message))];
      case 'turn.completed': {
        const answer = this.options.restore?.(lastObjectIn(this.message));
        return [
          ...this.poll(),
          ...this.tokenCounter.total(event.usage),
          ...this.conclusion.succeed(this.message, answer),
        ];
      }
    }
  }

  private call(item: CodexItem): AgentEvent[] {
    // Report these as text: as tool calls, repeated waits for a subagent would look like a loop.
    if ('tool' in item) return [{ type: 'text', text: `> ${item.tool}` }];
    if (!('id' in item) || this.openCalls.has(item.id)) return [];
    this.openCalls.add(item.id);
    if (item.type === 'command_execution')
      return [{ type: 'tool-call', id: item.id, name: 'shell', input: item.command }];
    const input = item.changes.map(({ path }) => path).join(' ');
    return [{ type: 'tool-call', id: item.id, name: 'apply_patch', input }];
  }

  private completed(item: CodexItem): AgentEvent[] {
    if (item.type === 'error') return [{ type: 'text', text: item.message }];
    if (item.type === 'agent_message') {
      this.message = item.text;
      return [{ type: 'text', text: item.text }];
    }
    if ('tool' in item && REFUSED_TOOL.test(item.error?.message ?? ''))
      return [{ type: 'denial', tool: [item.server, item.tool].filter(Boolean).join('.'), input: '' }];
    if (!('id' in item)) return [];

    const failed = item.status !== 'completed';
    if (item.type === 'file_change' && !failed) this.conclusion.noteWrite();
    const call = this.call(item);
    this.openCalls.delete(item.id);
    const output = item.type === 'file_change' ? item.status : item.aggregated_output;
    return [...call, { type: 'tool-result', id: item.id, output, failed }];
  }
}
