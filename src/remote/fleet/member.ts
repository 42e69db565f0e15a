import { setMaxListeners } from 'node:events';
import { formatDuration } from '../../base/text.js';
import { backoffMs } from '../../core/run/backoff.js';
import type { RunContext } from '../../engine/context.js';
import { gateWidthOf } from '../../engine/startup/policy.js';
import type { HostHeartbeat } from '../protocol.js';

/** `limits.backoff` may be 0. */
const MIN_BACKOFF_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A host that took an invitation, until that call ends. It tells the core when the host may be given work. */
export class Member {
  private isMetered: boolean | undefined;
  private failures = 0;
  private backoff: { untilMs: number; timer: NodeJS.Timeout } | undefined;
  private isRetired = false;

  constructor(
    private readonly context: RunContext,
    /** Unique in the fleet. */
    readonly name: string,
    /** The invitation's id, which also names the host's queue. */
    readonly id: string,
    public heartbeat: HostHeartbeat,
    private readonly connected: AbortController,
  ) {
    setMaxListeners(0, connected.signal);
  }

  /** Aborted, with the reason, once the host is no longer there. */
  get gone(): AbortSignal {
    return this.connected.signal;
  }

  admit(isMetered: boolean): void {
    this.isMetered = isMetered;
    this.recordJoined();
  }

  /** Gives the host no more work. Its running jobs continue. */
  retire(reason: string): void {
    clearTimeout(this.backoff?.timer);
    if (!this.isRetired) this.recordLeft(reason);
    this.isRetired = true;
  }

  drop(reason: string): void {
    this.retire(reason);
    this.connected.abort(reason);
  }

  /** Pauses the host after its own fault. Such a fault costs no attempt, so nothing else would limit its repeats. */
  backOff(reason: string, forMs?: number): void {
    if (this.isRetired || (this.backoff && this.backoff.untilMs >= performance.now() + (forMs ?? 0))) return;
    this.failures += 1;
    const delayMs = Math.min(Math.max(forMs ?? 0, this.backoffMs(), MIN_BACKOFF_MS), MAX_TIMER_MS);
    clearTimeout(this.backoff?.timer);
    this.backoff = {
      untilMs: performance.now() + delayMs,
      timer: setTimeout(() => this.recordJoined(), delayMs),
    };
    this.recordLeft(`it rests for ${formatDuration(delayMs)}: ${reason}`);
  }

  noteSuccess(): void {
    this.failures = 0;
  }

  private backoffMs(): number {
    return backoffMs(this.context.recorder.state.policy.limits, this.failures);
  }

  private recordJoined(): void {
    const { recorder, settings } = this.context;
    const { isMetered } = this;
    this.backoff = undefined;
    if (this.isRetired || isMetered === undefined || recorder.state.run.ended) return;
    const gateWidth = gateWidthOf({ ...settings, slots: { ...settings.slots, ...this.heartbeat.slots } });
    const { workers } = this.heartbeat;
    recorder.record({ type: 'host-joined', host: this.name, call: this.id, workers, gateWidth, isMetered });
    // The default budgets bind as soon as anyone pays by the token.
    const { policy } = recorder.state;
    const { limits } = this.context.policy();
    if (limits.tokens !== policy.limits.tokens || limits.costUsd !== policy.limits.costUsd)
      recorder.record({ type: 'rules-changed', rules: { ...policy, limits } });
  }

  private recordLeft(reason: string): void {
    const { recorder } = this.context;
    if (!recorder.state.run.ended) recorder.record({ type: 'host-left', host: this.name, reason });
  }
}
