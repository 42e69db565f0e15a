import { setMaxListeners } from 'node:events';
import { formatDuration } from '../../base/text.js';
import { backoffMs } from '../../core/run/backoff.js';
import type { RunContext } from '../../engine/context.js';
import { gateWidthOf } from '../../engine/startup/policy.js';
import type { HostHeartbeat } from '../protocol.js';

/** `limits.backoff` may be 0. */
const MIN_REST_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A host that took an invitation, until that call ends. It tells the core when the host may be given work. */
export class Member {
  private isMetered: boolean | undefined;
  private setbacks = 0;
  private resting: { untilMs: number; timer: NodeJS.Timeout } | undefined;
  private isOut = false;

  constructor(
    private readonly context: RunContext,
    /** Unique in the fleet. */
    readonly name: string,
    /** Of the invitation, and of the host's queue. */
    readonly id: string,
    public card: HostHeartbeat,
    private readonly presence: AbortController,
  ) {
    setMaxListeners(0, presence.signal);
  }

  /** Aborted, with the reason, once the host is no longer there. */
  get gone(): AbortSignal {
    return this.presence.signal;
  }

  admit(isMetered: boolean): void {
    this.isMetered = isMetered;
    this.join();
  }

  /** Gives it no more work. What it is doing goes on. */
  excuse(reason: string): void {
    clearTimeout(this.resting?.timer);
    if (!this.isOut) this.leave(reason);
    this.isOut = true;
  }

  drop(reason: string): void {
    this.excuse(reason);
    this.presence.abort(reason);
  }

  /** After a fault of the host's own, which costs no item an attempt and so must not repeat at full speed. */
  rest(reason: string, forMs?: number): void {
    if (this.isOut || (this.resting && this.resting.untilMs >= Date.now() + (forMs ?? 0))) return;
    this.setbacks += 1;
    const restMs = Math.min(Math.max(forMs ?? 0, this.backoffMs(), MIN_REST_MS), MAX_TIMER_MS);
    clearTimeout(this.resting?.timer);
    this.resting = { untilMs: Date.now() + restMs, timer: setTimeout(() => this.join(), restMs) };
    this.leave(`it rests for ${formatDuration(restMs)}: ${reason}`);
  }

  noteSuccess(): void {
    this.setbacks = 0;
  }

  private backoffMs(): number {
    return backoffMs(this.context.recorder.state.policy.limits, this.setbacks);
  }

  private join(): void {
    const { recorder, settings } = this.context;
    const { isMetered } = this;
    this.resting = undefined;
    if (this.isOut || isMetered === undefined || recorder.state.run.ended) return;
    const gateWidth = gateWidthOf({ ...settings, slots: { ...settings.slots, ...this.card.slots } });
    const { workers } = this.card;
    recorder.record({ type: 'host-joined', host: this.name, call: this.id, workers, gateWidth, isMetered });
    // The default budgets bind as soon as anyone pays by the token.
    const { policy } = recorder.state;
    const { limits } = this.context.policy();
    if (limits.tokens !== policy.limits.tokens || limits.costUsd !== policy.limits.costUsd)
      recorder.record({ type: 'rules-changed', rules: { ...policy, limits } });
  }

  private leave(reason: string): void {
    const { recorder } = this.context;
    if (!recorder.state.run.ended) recorder.record({ type: 'host-left', host: this.name, reason });
  }
}
