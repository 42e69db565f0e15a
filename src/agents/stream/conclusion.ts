import { oneLine } from '../../base/text.js';
import type { Stop } from '../../core/attempts/stop-reason.js';
import type { Exit } from '../../process/types.js';
import type { Conclusion } from '../adapter.js';
import { lastObjectIn } from '../json-objects.js';
import type { AgentError, AgentEvent } from '../types.js';
import { agentErrorOf, errorKindOf, type Wording } from './errors.js';

const STDERR_LINES = 3;
/** As commander, clap and yargs put it. The usage text that follows would push it out of the last lines. */
const UNKNOWN_FLAG = /^(?:error: )?(?:unknown (?:option|arguments?:)|unexpected argument) /i;

/** Tracks the outcome of a CLI's run so far. Each method returns the events that report the change. */
export class StreamConclusion {
  private latest?: Conclusion;
  private isFinal = false;
  private hasStarted = false;
  private hasWritten = false;
  private hasReplied = false;
  private retrying?: AgentError;
  private stderrTail: string[] = [];
  private unknownFlag?: string;
  private readonly denied = new Set<string>();

  constructor(
    private readonly wording: Wording,
    private readonly writes: boolean,
  ) {}

  /** The CLI printed an event, so it did start, and no earlier request is still being retried. */
  noteProgress(): void {
    this.hasStarted = true;
    this.retrying = undefined;
  }

  /** The model answered a request, so the login has worked. */
  noteReply(): void {
    this.hasReplied = true;
  }

  noteWrite(): void {
    this.hasWritten = true;
  }

  noteDenial(tool: string): void {
    this.denied.add(tool);
  }

  stderr(line: string): AgentEvent[] {
    if (line.trim() === '') return [];
    if (UNKNOWN_FLAG.test(line)) this.unknownFlag ??= line;
    this.stderrTail = [...this.stderrTail, line].slice(-STDERR_LINES);
    return [{ type: 'text', text: line }];
  }

  /** The CLI is retrying a request. If no retry can help, the CLI is stopped. */
  retry(error: AgentError): AgentEvent[] {
    // Another worker may have rotated the login's token, which the CLI reads again before it retries.
    const mayRefresh = error.kind === 'auth' && this.hasReplied;
    if (error.kind !== 'overloaded' && error.kind !== 'other' && !mayRefresh) return this.giveUp(error);
    this.retrying = error;
    return [{ type: 'text', text: `Retrying a request. ${error.message}` }];
  }

  /** Asks for the CLI to be stopped. Its later output cannot change the conclusion. */
  giveUp(error: AgentError): AgentEvent[] {
    const events = this.conclude({ message: '', error }, [{ ...eventOf(error), shouldStop: true }]);
    this.isFinal = true;
    return events;
  }

  fail(error: AgentError): AgentEvent[] {
    return this.conclude({ message: '', error }, [eventOf(error), { type: 'result', text: '' }]);
  }

  /** The CLI enforced one of our limits itself. */
  stop(stop: Stop): AgentEvent[] {
    return this.conclude({ message: '', stop }, [{ type: 'result', text: '' }]);
  }

  /** A later result replaces an earlier one, but keeps the earlier answer if it has none of its own. */
  succeed(message: string, given: unknown = lastObjectIn(message)): AgentEvent[] {
    const answer = given ?? this.latest?.answer;
    const isDenied = this.writes && !this.hasWritten && this.denied.size > 0;
    const error = isDenied ? agentErrorOf(this.wording, 'denied', [...this.denied].join(' and ')) : undefined;
    const result: AgentEvent = { type: 'result', text: message, answer };
    return this.conclude({ message, answer, error }, error ? [eventOf(error), result] : [result]);
  }

  finish(exit: Exit): Conclusion {
    if (this.latest) return this.latest;
    // If the CLI went silent while retrying a request, blame its service and not the attempt.
    if (exit.how === 'stopped' && exit.stop.kind === 'silence') return { message: '', error: this.retrying };
    if (this.hasStarted || exit.how !== 'exited' || exit.code === 0 || this.stderrTail.length === 0)
      return { message: '' };
    if (this.unknownFlag) {
      const message = `${this.wording.name} is too old, or a flag in its "args" is wrong (${oneLine(this.unknownFlag, 300)}). Update it, or correct the flag.`;
      return { message: '', error: { kind: 'missing', message } };
    }
    // The CLI refused to start, as it does with no login.
    const detail = this.stderrTail.join(' ');
    const lacksLogin = /auth(?:entication)? method|_API_KEY|not logged in/i.test(detail);
    return {
      message: '',
      error: agentErrorOf(this.wording, lacksLogin ? 'auth' : errorKindOf(detail), detail),
    };
  }

  private conclude(conclusion: Conclusion, events: AgentEvent[]): AgentEvent[] {
    if (this.isFinal) return [];
    this.latest = conclusion;
    return events;
  }
}

function eventOf(error: AgentError): Extract<AgentEvent, { error: AgentError }> {
  return { type: error.kind === 'usage-limit' ? 'limit' : 'error', error };
}
