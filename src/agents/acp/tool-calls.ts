import { ownTimeout } from '../shell-call.js';
import type { AgentEvent } from '../types.js';
import type { ToolCall } from './messages.js';
import { EDITING_KINDS } from './permissions.js';

/** Of open calls, and of ended ones. The oldest is forgotten first. */
const MAX_TRACKED = 100;

interface OpenCall {
  call: ToolCall;
  /** The input in its last `tool-call` event. */
  announced?: string;
  wasAsked?: boolean;
}

/** Puts each tool call together from its updates, which may come in any number and leave out any field. */
export class ToolCalls {
  hasEdited = false;
  /** A call that can write has run with no request for permission. */
  hasActedUnasked = false;
  private readonly open = new Map<string, OpenCall>();
  private readonly ended = new Set<string>();

  constructor(private readonly commandMs: number) {}

  get openIds(): string[] {
    return [...this.open.keys()];
  }

  /** All that is known of the call, with this update. */
  merged(update: ToolCall): ToolCall {
    const known = this.open.get(update.toolCallId)?.call;
    const given = Object.entries(update).filter(
      ([field, value]) => value !== undefined && value !== null && !(field === 'kind' && value === 'other'),
    );
    return { ...known, ...Object.fromEntries(given), toolCallId: update.toolCallId };
  }

  update(update: ToolCall, isNew: boolean): AgentEvent[] {
    const { toolCallId: id, status } = update;
    if (isNew) this.ended.delete(id);
    if (this.ended.has(id)) return [];
    const titleBefore = this.open.get(id)?.call.title;
    const open = this.track(update);
    if (status !== 'completed' && status !== 'failed')
      return open.announced !== undefined || awaitsInput(open.call) ? [] : this.announce(open);

    const { kind = 'other' } = open.call;
    const isEdit = EDITING_KINDS.includes(kind);
    if (status === 'completed' && isEdit) this.hasEdited = true;
    if (status === 'completed' && !open.wasAsked && (isEdit || kind === 'execute'))
      this.hasActedUnasked = true;
    // A title that comes with the end describes the result.
    if (open.announced !== undefined) open.call.title = titleBefore;
    return this.end(open, outputOf(open.call), status === 'failed');
  }

  /** A refused call ends here, since some agents never mention it again. */
  permission(update: ToolCall, isGranted: boolean): AgentEvent[] {
    this.ended.delete(update.toolCallId);
    const open = this.track(update);
    open.wasAsked = true;
    if (isGranted) return this.announce(open);
    const { kind = 'other', locations, title = '' } = open.call;
    const input = commandOf(open.call) ?? locations?.[0]?.path ?? title;
    return [...this.end(open, 'Not permitted', true), { type: 'denial', tool: kind, input }];
  }

  endTurn(): AgentEvent[] {
    return [...this.open.values()].flatMap((open) => this.end(open, 'The turn ended first', true));
  }

  private track(update: ToolCall): OpenCall {
    const open = { ...this.open.get(update.toolCallId), call: this.merged(update) };
    this.open.set(update.toolCallId, open);
    forgetOldest(this.open);
    return open;
  }

  /** Again if the input has changed, so that the watchdog compares whole calls. */
  private announce(open: OpenCall): AgentEvent[] {
    const { toolCallId: id, kind = 'other', rawInput } = open.call;
    const input = inputOf(open.call);
    if (input === open.announced) return [];
    open.announced = input;
    // Some agents count in seconds. So a time-out, taken as milliseconds, may only add time.
    const { timeoutMs = 0 } = ownTimeout(rawInput);
    return [{ type: 'tool-call', id, name: kind, input, ...(timeoutMs > this.commandMs && { timeoutMs }) }];
  }

  private end(open: OpenCall, output: string, failed: boolean): AgentEvent[] {
    const id = open.call.toolCallId;
    this.open.delete(id);
    forgetOldest(this.ended.add(id));
    return [...this.announce(open), { type: 'tool-result', id, output, failed }];
  }
}

/** The model is still writing the call. */
function awaitsInput(call: ToolCall): boolean {
  const { status = 'pending', kind, rawInput } = call;
  if (status !== 'pending' || !rawInput) return false;
  return Object.keys(rawInput).every((field) => kind === 'execute' && field === 'cwd');
}

function commandOf({ rawInput }: ToolCall): string | undefined {
  const command = rawInput?.command;
  if (Array.isArray(command)) return command.join(' ');
  return typeof command === 'string' ? command : undefined;
}

/** A shell call's other fields, such as its description, vary while the command stays the same. */
function inputOf(call: ToolCall): string {
  const { kind, title = '', rawInput = {}, locations = [] } = call;
  const command = kind === 'execute' ? commandOf(call) : undefined;
  if (command !== undefined) return command;
  const details =
    Object.keys(rawInput).length > 0
      ? [JSON.stringify(rawInput)]
      : locations.map(({ path, line }) => (line === undefined ? path : `${path}:${line}`));
  return [title, ...details].join(' ').trim();
}

function outputOf({ content = [], rawOutput }: ToolCall): string {
  const texts = content.flatMap((part) => part.content?.text ?? part.path ?? []);
  if (texts.length > 0 || rawOutput === undefined) return texts.join('\n');
  return typeof rawOutput === 'string' ? rawOutput : JSON.stringify(rawOutput);
}

function forgetOldest(tracked: Map<string, unknown> | Set<string>): void {
  const [oldest] = tracked.keys();
  if (oldest !== undefined && tracked.size > MAX_TRACKED) tracked.delete(oldest);
}
