import type { Readable } from 'node:stream';
import {
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { mayWrite } from '../../core/agents/roles.js';
import type { Dialogue } from '../adapter.js';
import { parseObject } from '../json-objects.js';
import type { AgentEvent, AgentRequest } from '../types.js';
import { Connection } from './connection.js';
import { otherVersionError } from './errors.js';
import {
  greetingSchema,
  type PermissionRequest,
  type Session,
  sessionSchema,
  type Turn,
  turnSchema,
} from './messages.js';
import { Notes } from './notes.js';
import { isAllowed, optionFor } from './permissions.js';
import type { AcpStream } from './stream.js';

const DEFAULT_STARTUP_MS = 2 * 60_000;
/** For an agent to end a cancelled turn, before it gets a signal. */
const CANCEL_MS = 3000;
/** For an agent to exit once its input has ended. */
const EXIT_MS = 1000;
const MAX_REMINDERS = 3;
/** The first of these that the agent offers makes it ask before it writes. A plan mode can be left by the model. */
const READING_MODES = ['read-only', 'default'];

const AFTER_A_CANCEL =
  'supervise: your turn was interrupted. What you have done so far is still in the files. Here is your task again, with what is new at its end.';
const GO_ON = 'Go on with your task, and end with your answer.';
const AFTER_A_REFUSAL =
  'supervise: that call is not permitted here, and nobody can be asked. Go on without it, and end with your answer.';

/** The client's side of one launch: the greeting, one session, and its turns. */
export class Conversation implements Dialogue {
  private readonly connection = new Connection((request) => this.permit(request));
  readonly input: Readable = this.connection.input;
  private isGone = false;
  private report: (events: AgentEvent[]) => void = () => {};
  /** Set while a turn is under way. */
  private turn?: { sessionId: string; isCancelled: boolean };
  private readonly notes: Notes;
  private isCancelled = false;
  private timer?: NodeJS.Timeout;
  private giveUp: () => void = () => {};

  constructor(
    private readonly request: AgentRequest,
    private readonly stream: AcpStream,
  ) {
    this.notes = new Notes(request);
  }

  async run(report: (events: AgentEvent[]) => void): Promise<void> {
    this.report = report;
    const { startupMs = DEFAULT_STARTUP_MS } = this.request.limits;
    // The launcher's own limit is met by any output, such as the banner of an agent that waits for a person.
    this.timer = setTimeout(() => {
      report(this.stream.failToStart(startupMs));
      this.cancel();
    }, startupMs);
    try {
      await new Promise<void>((resolve, reject) => {
        this.giveUp = resolve;
        this.talk().then(resolve, reject);
      });
    } finally {
      clearTimeout(this.timer);
      report(this.stream.endMessage());
      this.connection.input.end();
    }
    if (this.isCancelled) return;
    await new Promise<void>((resolve) => {
      this.timer = setTimeout(resolve, EXIT_MS);
      void this.connection.closed.then(resolve);
    });
    clearTimeout(this.timer);
  }

  cancel(): void {
    if (this.isCancelled) return;
    this.isCancelled = true;
    if (!this.turn) {
      this.giveUp();
      return;
    }
    this.cancelTurn();
    this.timer = setTimeout(this.giveUp, CANCEL_MS);
  }

  close(): void {
    this.isGone = true;
    this.connection.close();
  }

  /** Takes one line of the agent's standard output. */
  receive(line: string): AgentEvent[] {
    const message = parseObject(line);
    if (message?.jsonrpc !== '2.0' || 'id' in message)
      return message && this.connection.receive(message) ? [] : this.stream.stray(line);
    if (message.method !== methods.client.session.update) return [];
    const events = this.stream.update(message.params, line);
    if (events.some(({ type }) => type === 'tool-result')) this.interruptForNotes();
    return events;
  }

  poll(): AgentEvent[] {
    // OpenCode goes on waiting for a shell that a signal has ended.
    if (this.turn && this.notes.collectStuck(this.stream.calls.openIds)) this.cancelTurn();
    this.interruptForNotes();
    return this.stream.usage(this.isGone);
  }

  private async talk(): Promise<void> {
    try {
      const session = await this.openSession();
      if (!session || this.isCancelled) return;
      clearTimeout(this.timer);
      if (this.request.connectsOnly) this.report(this.stream.succeedInConnecting());
      else await this.takeTurns(session.sessionId);
    } catch (error) {
      if (this.isCancelled) return;
      if (error instanceof RequestError || error instanceof z.ZodError) this.report(this.stream.fail(error));
      // The connection ends with the agent, whose exit then says what happened.
      else if (!this.isGone) throw error;
    }
  }

  private async openSession(): Promise<Session | undefined> {
    const { agent } = this.connection;
    const { cwd, top, role } = this.request;
    // With no file or terminal services of ours, all that the agent does stays inside its containment.
    const greeting = greetingSchema.parse(
      await agent.request(methods.agent.initialize, {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {},
      }),
    );
    this.stream.greet(greeting);
    if (greeting.protocolVersion !== PROTOCOL_VERSION) {
      this.report(this.stream.failWith(otherVersionError(greeting)));
      return undefined;
    }
    const takesFolders = greeting.agentCapabilities?.sessionCapabilities.additionalDirectories;
    const session = sessionSchema.parse(
      await agent.request(methods.agent.session.new, {
        cwd,
        mcpServers: [],
        ...(top !== undefined && takesFolders && { additionalDirectories: [top] }),
      }),
    );
    if (!mayWrite(role)) await this.chooseReadingMode(session);
    this.report(this.stream.open(session));
    return session;
  }

  private async chooseReadingMode({ sessionId, modes }: Session): Promise<void> {
    const modeId = READING_MODES.find((mode) => modes?.availableModes?.some(({ id }) => id === mode));
    if (modeId === undefined || modeId === modes?.currentModeId) return;
    await this.connection.agent.request(methods.agent.session.setMode, { sessionId, modeId }).catch(() => {
      this.report([{ type: 'text', text: `supervise: the agent did not change to its mode "${modeId}"` }]);
    });
  }

  private async takeTurns(sessionId: string): Promise<void> {
    const { notes } = this;
    notes.collect();
    let text = notes.whole();
    for (let reminders = 0; ; ) {
      const { stopReason } = await this.takeTurn(sessionId, text);
      if (this.isCancelled) return;
      const mayGoOn = ['end_turn', 'cancelled'].includes(stopReason);
      // Some agents end their turn at a refusal, and wait for a person to say what to do instead.
      const needsReminder = this.stream.endsInRefusal && reminders++ < MAX_REMINDERS;
      if (!mayGoOn || !(notes.collect() || needsReminder))
        return this.report(this.stream.conclude(stopReason));
      // Gemini CLI forgets a cancelled turn, with its prompt.
      const news = stopReason === 'cancelled' ? [AFTER_A_CANCEL, notes.whole()] : notes.unsent();
      text = [...news, needsReminder ? AFTER_A_REFUSAL : GO_ON].join('\n\n');
    }
  }

  private async takeTurn(sessionId: string, text: string): Promise<Turn> {
    const turn = { sessionId, isCancelled: false };
    this.turn = turn;
    this.stream.beginTurn();
    try {
      const response = await this.connection.agent
        .request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text }] })
        .catch((error: unknown) => {
          // Some agents answer a cancelled turn with an error.
          if (turn.isCancelled && error instanceof RequestError) return { stopReason: 'cancelled' };
          throw error;
        });
      const ended = turnSchema.parse(response);
      this.turn = undefined;
      this.report(this.stream.endTurn(ended));
      return ended;
    } finally {
      this.turn = undefined;
    }
  }

  /** The protocol cannot add to a turn. So the turn is cancelled while no call is open, and another is begun. */
  private interruptForNotes(): void {
    if (this.turn && this.stream.calls.openIds.length === 0 && this.notes.collect()) this.cancelTurn();
  }

  private cancelTurn(): void {
    const { turn } = this;
    if (!turn || turn.isCancelled) return;
    turn.isCancelled = true;
    // It fails only if the agent is gone.
    this.connection.agent.notify(methods.agent.session.cancel, { sessionId: turn.sessionId }).catch(() => {});
  }

  private permit({ toolCall, options }: PermissionRequest): RequestPermissionResponse {
    if (!this.turn || this.turn.isCancelled) return { outcome: { outcome: 'cancelled' } };
    const allows = isAllowed(this.stream.calls.merged(toolCall), this.request);
    const { optionId, isGranted } = optionFor(options, allows);
    this.report(this.stream.permission(toolCall, isGranted));
    return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
  }
}
