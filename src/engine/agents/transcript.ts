import type { AgentEvent } from '../../agents/types.js';
import { digestOutput } from '../../base/output-digest.js';
import { oneLine } from '../../base/text.js';
import { Excerpt } from '../../checks/check.js';
import { addUsage, type Usage } from '../../core/run/usage.js';
import type { AgentContext } from './context.js';

/**
 * Usage is billed this long after it is reported. An agent that reports as it ends has then finished before a limit
 * can interrupt it, and one that reports in a tight loop costs the journal a few lines a second at most.
 */
const USAGE_DELAY_MS = 200;
const MAX_RESULT_CHARACTERS = 4000;

/** Takes an agent's events to where they belong: the log, the screen and the bill. */
export class Transcript {
  private readonly excerpt = new Excerpt();
  private unbilled: Usage | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: AgentContext,
    private readonly log: (text: Buffer) => void,
    private readonly agent: string,
    private readonly payer: { role: string; attempt?: number },
  ) {}

  add(event: AgentEvent): void {
    if (event.type === 'usage') {
      this.spend(event.usage);
      return;
    }
    if (event.type === 'metered') this.noteMetered(event.payer);
    const line = render(event);
    if (line === undefined) return;
    const bytes = Buffer.from(`${line}\n`);
    this.log(bytes);
    this.excerpt.add(bytes);
    const { attempt } = this.payer;
    if (attempt !== undefined && event.type !== 'tool-result' && line.trim() !== '') {
      this.context.activity.set(attempt, line.slice(0, 400));
    }
  }

  evidence(): string {
    return digestOutput(this.excerpt.text());
  }

  lastLines(count: number): string {
    return this.excerpt.text().trimEnd().split('\n').slice(-count).join('\n');
  }

  /** Puts what is still unbilled on record. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const usage = this.unbilled;
    if (!usage) return;
    this.context.recorder.record({ type: 'usage-reported', ...this.payer, usage });
    this.unbilled = undefined;
  }

  private noteMetered(payer: string): void {
    const { meteredAgents, recorder } = this.context;
    if (meteredAgents.has(this.agent)) return;
    meteredAgents.add(this.agent);
    recorder.record({ type: 'agent-metered', agent: this.agent, payer });
  }

  private spend(usage: Usage): void {
    this.unbilled = this.unbilled ? addUsage(this.unbilled, usage) : usage;
    this.timer ??= setTimeout(() => this.flushIfAble(), USAGE_DELAY_MS);
  }

  private flushIfAble(): void {
    try {
      this.flush();
    } catch {
      // A timer has nobody to throw to. The usage stays unbilled, and the next flush meets the same fault.
    }
  }
}

function render(event: Exclude<AgentEvent, { type: 'usage' }>): string | undefined {
  switch (event.type) {
    case 'text':
      return event.text;
    case 'tool-call':
      return `> ${event.name} ${oneLine(event.input.slice(0, 2000), 1000)}`;
    case 'tool-result':
      return event.output
        .slice(0, MAX_RESULT_CHARACTERS)
        .trimEnd()
        .replace(/^/gm, event.failed ? '  ! ' : '  | ');
    case 'limit':
    case 'error':
      return `! ${event.error.message}`;
    case 'denial':
      return `! denied: ${event.tool} ${oneLine(event.input.slice(0, 2000), 1000)}`;
    case 'skipped':
      return `? skipped: ${event.line}`;
    default:
      return undefined;
  }
}
