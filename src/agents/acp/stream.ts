import type { RequestError } from '@agentclientprotocol/sdk';
import type { z } from 'zod';
import { formatDuration, oneLine } from '../../base/text.js';
import type { Prices } from '../../core/agents/agent-spec.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { Exit } from '../../process/types.js';
import type { Conclusion } from '../adapter.js';
import { lastObjectIn } from '../json-objects.js';
import { agentErrorOf, errorKindOf } from '../stream/errors.js';
import type { AgentError, AgentEvent, AgentRequest } from '../types.js';
import { Bill } from './bill.js';
import { noAcpError, notFoundError, responseError, stopError, wordingOf } from './errors.js';
import {
  type Greeting,
  notificationSchema,
  type Session,
  type ToolCall,
  type Turn,
  updateSchema,
} from './messages.js';
import { ToolCalls } from './tool-calls.js';

const MAX_MESSAGE_CHARACTERS = 4_000_000;
const MAX_LINE_CHARACTERS = 16_000;
const LAST_LINES = 3;
const ERROR_MESSAGE = /^[\w.]*(?:error|exception|panic)(?: \[\w+\])?: /i;
/** What `sh` exits with for a program that it cannot run or find. */
const CANNOT_RUN = [126, 127];
const USED_UPDATES = ['agent_message_chunk', 'tool_call', 'tool_call_update', 'usage_update'];

/** Turns what an ACP agent says into events, and at its end into a conclusion. */
export class AcpStream {
  readonly calls: ToolCalls;
  /** The last thing in this turn was a call that we refused. */
  endsInRefusal = false;
  private readonly bill: Bill;
  private greeting?: Greeting;
  private hasSession = false;
  private conclusion?: Conclusion;
  /** The pieces of text since the last tool call. A secret may be split between them, so they are reported whole. */
  private message: { id?: string; text: string } = { text: '' };
  private lastMessage = '';
  /** What it printed that is not the protocol. */
  private lastLines: string[] = [];
  /** A stack trace pushes its own message out of the last lines. */
  private errorLine: string | undefined;
  private deniedKind?: string;

  constructor(
    private readonly request: Pick<AgentRequest, 'role' | 'limits'>,
    prices: Prices | undefined,
  ) {
    this.calls = new ToolCalls(request.limits.commandMs);
    this.bill = new Bill(prices);
  }

  stderr(line: string): AgentEvent[] {
    return line.trim() === '' ? [] : [{ type: 'text', text: this.keep(line) }];
  }

  /** A line of standard output that we have no use for. */
  stray(line: string): AgentEvent[] {
    return line.trim() === '' ? [] : [{ type: 'skipped', line: oneLine(this.keep(line), 300) }];
  }

  greet(greeting: Greeting): void {
    this.greeting = greeting;
  }

  open({ sessionId, configOptions, models }: Session): AgentEvent[] {
    this.hasSession = true;
    const model =
      configOptions?.find(({ category }) => category === 'model')?.currentValue ?? models?.currentModelId;
    const program = this.greeting?.agentInfo?.name;
    return [
      {
        type: 'session',
        id: sessionId,
        model: model && oneLine(model, 100),
        program: program && oneLine(program, 60),
      },
    ];
  }

  beginTurn(): void {
    this.lastMessage = '';
    this.endsInRefusal = false;
    this.bill.beginTurn();
  }

  update(params: unknown, line: string): AgentEvent[] {
    const given = notificationSchema.safeParse(params).data?.update;
    if (given && !USED_UPDATES.includes(given.sessionUpdate)) return [];
    const { data: update } = updateSchema.safeParse(given);
    if (!update) return this.stray(line);

    this.bill.update(update);
    if (update.sessionUpdate === 'usage_update') return [];
    if (update.sessionUpdate === 'agent_message_chunk')
      return this.addText(update.content.text ?? '', update.messageId);
    const events = this.calls.update(update, update.sessionUpdate === 'tool_call');
    if (!events.some(({ type }) => type === 'tool-call')) return events;
    this.endsInRefusal = false;
    return [...this.endMessage(), ...events];
  }

  permission(call: ToolCall, isGranted: boolean): AgentEvent[] {
    this.endsInRefusal = !isGranted;
    if (!isGranted) this.deniedKind = this.calls.merged(call).kind ?? 'other';
    return [...this.endMessage(), ...this.calls.permission(call, isGranted)];
  }

  endMessage(): AgentEvent[] {
    const { text } = this.message;
    this.message = { text: '' };
    if (text.trim() === '') return [];
    this.lastMessage = text;
    return [{ type: 'text', text }];
  }

  endTurn(turn: Turn): AgentEvent[] {
    this.bill.endTurn(turn);
    return [...this.calls.endTurn(), ...this.endMessage()];
  }

  /** The last usage waits for the agent's exit, or a limit on the run could interrupt work that is finished. */
  usage(isGone: boolean): AgentEvent[] {
    const usage = this.conclusion && !isGone ? undefined : this.bill.take();
    return usage ? [{ type: 'usage', usage }] : [];
  }

  /** After the last turn. */
  conclude(stopReason: string): AgentEvent[] {
    const wording = wordingOf(this.greeting);
    if (stopReason !== 'end_turn') return this.failWith(stopError(stopReason, wording));
    const { lastMessage: message, deniedKind } = this;
    const answer = lastObjectIn(message);
    const isDenied = deniedKind !== undefined && mayWrite(this.request.role) && !this.calls.hasEdited;
    const error = isDenied ? agentErrorOf(wording, 'denied', deniedKind) : undefined;
    this.conclusion = { message, answer, error };
    return [{ type: 'result', text: message, answer }];
  }

  succeedInConnecting(): AgentEvent[] {
    const version = oneLine(this.greeting?.agentInfo?.version ?? '', 40);
    this.conclusion = { message: `${wordingOf(this.greeting).name} ${version}`.trim() };
    return [];
  }

  fail(error: RequestError | z.ZodError): AgentEvent[] {
    return this.failWith(responseError(error, this.greeting));
  }

  failToStart(waitedMs: number): AgentEvent[] {
    return this.failWith(this.startError(`gave no answer in ${formatDuration(waitedMs)}`));
  }

  failWith(error: AgentError): AgentEvent[] {
    this.conclusion = { message: '', error };
    return [...this.endMessage(), { type: error.kind === 'usage-limit' ? 'limit' : 'error', error }];
  }

  finish(exit: Exit): Conclusion {
    const { role } = this.request;
    const warnings = this.bill.warnings();
    if (this.calls.hasActedUnasked && !mayWrite(role))
      warnings.push(
        `ran a command or made an edit as the ${role} without asking, so it is not held to reading`,
      );
    if (this.conclusion) return { ...this.conclusion, warnings, hasRecovered: true };
    return { message: '', error: this.errorOfExit(exit), warnings };
  }

  /** For an agent that is gone with its turn unfinished. Without an error, its exit is judged like any other agent's. */
  private errorOfExit(exit: Exit): AgentError | undefined {
    if (exit.how === 'stopped' && !this.hasSession && ['startup', 'silence'].includes(exit.stop.kind))
      return this.startError(exit.stop.reason);
    if (exit.how !== 'exited') return undefined;
    if (!this.greeting && CANNOT_RUN.includes(exit.code)) return notFoundError(this.lastLines.join(' '));
    if (!this.hasSession) return this.startError(`exited with ${exit.code}`);
    if (exit.code !== 0) return undefined;
    return agentErrorOf(wordingOf(this.greeting), 'other', 'it exited before it had ended its turn');
  }

  private startError(what: string): AgentError {
    const output = [...new Set([this.errorLine ?? [], this.lastLines].flat())].join(' ');
    if (!this.greeting) return noAcpError(what, output);
    const detail = `it opened no session, and ${what}. ${output}`;
    return agentErrorOf(wordingOf(this.greeting), errorKindOf(output), detail);
  }

  private addText(text: string, id: string | undefined): AgentEvent[] {
    if (text === '') return [];
    this.endsInRefusal = false;
    const isAnother = id !== undefined && this.message.id !== undefined && id !== this.message.id;
    const events = isAnother ? this.endMessage() : [];
    if (this.message.text.length < MAX_MESSAGE_CHARACTERS)
      this.message = { id, text: this.message.text + text };
    return events;
  }

  private keep(line: string): string {
    const kept = line.slice(0, MAX_LINE_CHARACTERS);
    if (ERROR_MESSAGE.test(kept)) this.errorLine = kept;
    this.lastLines = [...this.lastLines, kept].slice(-LAST_LINES);
    return kept;
  }
}
