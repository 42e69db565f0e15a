import type { Exit } from '../../process/types.js';
import type { Conclusion, OutputReader, OutputReaderOptions } from '../adapter.js';
import { withEstimatedCost } from '../prices.js';
import { ownTimeout } from '../shell-call.js';
import { StreamConclusion } from '../stream/conclusion.js';
import { agentErrorOf, errorKindOf, type Wording } from '../stream/errors.js';
import { eventReader, inputText, subjectOf } from '../stream/event-line.js';
import type { AgentEvent } from '../types.js';
import { type OpenCodeEvent, openCodeEventSchema, ROUTINE_EVENTS } from './events.js';

export const WORDING: Wording = {
  name: 'OpenCode',
  signIn: "Run `opencode auth login`, or correct your provider's key.",
  pay: 'Add credit with your provider.',
  permit: 'Look for a "deny" rule under "permission" in its config, or a path outside the worktree.',
};

const WRITE_TOOLS = ['write', 'edit', 'apply_patch'];
const DENIAL = /rule which prevents|rejected permission|unavailable tool/;
/** Keep the CLI's own retries short, so that the whole fleet can back off instead. */
const MAX_TRIES = 3;
/** OpenCode would wait out a usage limit in silence, so a longer wait than this stops it. */
const LONG_WAIT_MS = 2 * 60_000;
/** OpenCode compacts and retries without end, even when the prompt alone is too long. */
const MAX_OVERFLOWS = 2;

/** Reads one run of OpenCode. */
export class OpenCodeStream implements OutputReader {
  private readonly conclusion: StreamConclusion;
  private readonly readEvent = eventReader(openCodeEventSchema, ROUTINE_EVENTS, (event) =>
    this.translate(event),
  );
  private readonly openCalls = new Set<string>();
  private readonly steps = new Set<string>();
  private message = '';
  /** Since the last tool call. */
  private overflows = 0;
  private recovery?: 'compacting' | 'compacted';

  constructor(private readonly options: OutputReaderOptions) {
    this.conclusion = new StreamConclusion(WORDING, options.writes);
  }

  read(line: string, stream: 'stdout' | 'stderr'): AgentEvent[] {
    return stream === 'stdout' ? this.readEvent(line) : this.conclusion.stderr(line);
  }

  finish(exit: Exit): Conclusion {
    const conclusion = this.conclusion.finish(exit);
    // OpenCode exits with 1 after any error, even an overflow that it recovered from.
    return this.recovery && !conclusion.error ? { ...conclusion, hasRecovered: true } : conclusion;
  }

  private translate(event: OpenCodeEvent): AgentEvent[] {
    if (event.type === 'session') return [{ type: 'session', id: event.id }];
    this.conclusion.noteProgress();
    switch (event.type) {
      case 'text':
        this.message = event.part.text;
        return [{ type: 'text', text: event.part.text }];
      case 'tool_start':
        return this.call(event);
      case 'tool_use':
        return this.toolResult(event);
      case 'step_finish':
        this.conclusion.noteReply();
        return this.step(event);
      case 'retry':
        return this.retry(event);
      case 'error':
        return this.errorEvent(event);
    }
  }

  private call({
    callID: id,
    tool: name,
    input,
    subagent,
  }: Omit<OpenCodeEvent<'tool_start'>, 'type'>): AgentEvent[] {
    if (this.openCalls.has(id)) return [];
    this.openCalls.add(id);
    return [
      {
        type: 'tool-call',
        id,
        name,
        input: inputText(input),
        ...ownTimeout(input),
        ...(subagent && { subagent }),
      },
    ];
  }

  private toolResult({ part: { tool, callID, state }, subagent }: OpenCodeEvent<'tool_use'>): AgentEvent[] {
    const output = state.error ?? state.output ?? '';
    // A call to a tool that the permissions took away is turned into a call to `invalid`.
    const intendedTool = tool === 'invalid' ? String(state.input.tool) : tool;
    const isRefused = tool === 'invalid' || state.error !== undefined;
    if (WRITE_TOOLS.includes(intendedTool) && !isRefused) this.conclusion.noteWrite();
    const isDenied = isRefused && DENIAL.test(output);
    if (WRITE_TOOLS.includes(intendedTool) && isDenied) this.conclusion.noteDenial(intendedTool);
    const denials: AgentEvent[] = isDenied
      ? [{ type: 'denial', tool: intendedTool, input: subjectOf(state.input) }]
      : [];

    const call = this.call({ callID, tool, input: state.input, subagent });
    this.openCalls.delete(callID);
    this.overflows = 0;
    return [
      ...call,
      { type: 'tool-result', id: callID, output, failed: isRefused || Boolean(state.metadata?.exit) },
      ...denials,
    ];
  }

  private step({ part: { id, reason, tokens, cost }, subagent }: OpenCodeEvent<'step_finish'>): AgentEvent[] {
    if (this.steps.has(id)) return [];
    this.steps.add(id);
    const usage = {
      inputTokens: tokens.input + tokens.cache.write,
      outputTokens: tokens.output + tokens.reasoning,
      cachedTokens: tokens.cache.read,
      // OpenCode reports zero for a model whose prices it doesn't know, so zero means unknown.
      ...(cost > 0 && { costUsd: cost }),
    };
    const spent: AgentEvent = { type: 'usage', usage: withEstimatedCost(usage, this.options.prices) };
    if (reason !== 'stop' || subagent) return [spent];
    if (this.recovery === 'compacting') {
      this.recovery = 'compacted';
      return [spent];
    }
    return [spent, ...this.conclusion.succeed(this.message)];
  }

  private retry({ timestamp, status: { attempt, message, next } }: OpenCodeEvent<'retry'>): AgentEvent[] {
    if (next - timestamp > LONG_WAIT_MS)
      return this.conclusion.giveUp(agentErrorOf(WORDING, 'usage-limit', message, next));
    const kind = errorKindOf(message);
    const error = agentErrorOf(WORDING, kind === 'other' ? 'overloaded' : kind, message);
    return attempt < MAX_TRIES ? this.conclusion.retry(error) : this.conclusion.giveUp(error);
  }

  private errorEvent({ error: { name, data } }: OpenCodeEvent<'error'>): AgentEvent[] {
    const detail = `${data?.statusCode ? `HTTP ${data.statusCode}: ` : ''}${data?.message ?? name}`;
    if (name === 'MessageAbortedError') return [];
    if (name !== 'ContextOverflowError')
      return this.conclusion.fail(
        agentErrorOf(WORDING, name === 'ProviderAuthError' ? 'auth' : errorKindOf(detail), detail),
      );
    const error = agentErrorOf(WORDING, 'overflow', detail);
    if (++this.overflows >= MAX_OVERFLOWS) return this.conclusion.giveUp(error);
    this.recovery = 'compacting';
    return this.conclusion.fail(error).filter(({ type }) => type !== 'result');
  }
}
