import { formatDuration } from '../base/text.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import { addUsage, countedTokens, NO_USAGE, type Usage } from '../core/run/usage.js';
import { LoopDetector } from './loop-detector.js';
import type { AgentEvent, AgentRequest } from './types.js';

type ToolCallEvent = Extract<AgentEvent, { type: 'tool-call' }>;

/** The most open tool calls, and the most subagents, to track. The oldest is forgotten first. */
const MAX_TRACKED = 100;

/** Enforces the limits that need an agent's events. The launcher enforces those on time, output and processes. */
export class Watchdog {
  private spent: Usage = NO_USAGE;
  private afterResult?: NodeJS.Timeout;
  private isClosed = false;
  private readonly openCalls = new Map<string, ToolCallEvent>();
  /** By subagent: five of them reading the same file are not a loop. */
  private readonly detectors = new Map<string, LoopDetector>();

  constructor(
    private readonly request: Pick<AgentRequest, 'limits' | 'fingerprint'>,
    private readonly onStop: (stop: Stop) => void,
  ) {}

  observe(event: AgentEvent): void {
    if (this.isClosed || event.type === 'skipped') return;
    // A blank line or a closing fence belongs to the result before it.
    if (event.type === 'text' && /^[\s`]*$/.test(event.text)) return;
    // Usage is no sign of further work: it may be read from a file well after it was spent.
    if (event.type !== 'usage') clearTimeout(this.afterResult);

    if (event.type === 'result') this.awaitExit();
    else if (event.type === 'usage') this.spend(event.usage);
    else if (event.type === 'tool-call') remember(this.openCalls, event.id, event);
    else if (event.type === 'tool-result') void this.finishCall(event.id, event.output);
  }

  /** After this, the watchdog no longer stops the agent. */
  close(): void {
    this.isClosed = true;
    clearTimeout(this.afterResult);
  }

  private awaitExit(): void {
    const { afterResultMs } = this.request.limits;
    const reason = `printed its result, and had not exited ${formatDuration(afterResultMs)} later`;
    this.afterResult = setTimeout(() => this.stop({ kind: 'after-result', reason }), afterResultMs);
  }

  private spend(usage: Usage): void {
    this.spent = addUsage(this.spent, usage);
    const { tokens = Infinity, costUsd = Infinity } = this.request.limits;
    const spentTokens = countedTokens(this.spent);
    const spentUsd = this.spent.costUsd ?? 0;
    if (spentTokens > tokens) {
      this.stop({
        kind: 'tokens',
        reason: `used ${spentTokens} tokens, over the attempt's limit of ${tokens}`,
      });
    } else if (spentUsd > costUsd) {
      const amount = `${this.spent.estimated ? 'an estimated ' : ''}$${Number(spentUsd.toPrecision(6))}`;
      this.stop({ kind: 'cost', reason: `spent ${amount}, over the attempt's limit of $${costUsd}` });
    }
  }

  private async finishCall(id: string, output: string): Promise<void> {
    const call = this.openCalls.get(id);
    if (!call) return;
    this.openCalls.delete(id);

    const { name, input, subagent = '' } = call;
    const detector =
      this.detectors.get(subagent) ??
      new LoopDetector(this.request.limits.repeats, () => this.request.fingerprint());
    remember(this.detectors, subagent, detector);
    const reason = await detector.add({ name, input, output });
    if (reason) this.stop({ kind: 'loop', reason });
  }

  private stop(stop: Stop): void {
    if (this.isClosed) return;
    this.close();
    this.onStop(stop);
  }
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_TRACKED) map.delete(map.keys().next().value as string);
}
