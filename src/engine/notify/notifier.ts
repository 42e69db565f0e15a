import { basename } from 'node:path';
import type { Recorded } from '../../core/events.js';
import { whyTargetIsBlocked } from '../../core/run/blockers.js';
import { type Alert, alertFor, notificationOf } from '../../core/views/notifications.js';
import type { RunContext } from '../context.js';
import { postWebhook, runCommand } from './channels.js';

/** How long the first alert waits for the rest of its burst. */
const GATHER_MS = 1000;
/** The least time between two messages, the last one aside. */
const QUIET_MS = 30_000;
const SEND_MS = 10_000;
/** The run's exit waits for the last message. */
const LAST_SEND_MS = 5000;

/** Tells a user who is not watching that they are needed, or that the run has ended. */
export class Notifier {
  private pending: Alert[] = [];
  private timer: NodeJS.Timeout | undefined;
  private quietUntil = 0;
  private sending: Promise<unknown> = Promise.resolve();
  /** The last alerts about a blocked target and remote, which every landing would otherwise repeat. */
  private lastTargetAlert: string | undefined;
  private lastRemoteAlert: string | undefined;

  constructor(private readonly context: RunContext) {
    context.recorder.listen((event) => this.onEvent(event));
  }

  /** Sends what is left at once. It never rejects. */
  async close(): Promise<void> {
    if (!this.context.recorder.state.run.ended) {
      this.pending.push({ kind: 'ended', text: 'The supervisor stopped on an error' });
    }
    this.flush(LAST_SEND_MS);
    await this.sending;
  }

  private onEvent(event: Recorded): void {
    const { state } = this.context.recorder;
    if (event.type.startsWith('target-') && !whyTargetIsBlocked(state)) this.lastTargetAlert = undefined;
    if (event.type === 'pushed') this.lastRemoteAlert = undefined;
    const alert = alertFor(event, state);
    if (!alert || alert.text === this.lastTargetAlert || alert.text === this.lastRemoteAlert) return;
    if (alert.kind === 'remote') this.lastRemoteAlert = alert.text;
    if (alert.kind === 'target') this.lastTargetAlert = alert.text;
    this.pending.push(alert);
    // The end goes out with `close`, so that nothing is started which nobody waits for.
    if (alert.kind === 'ended') return;
    this.timer ??= setTimeout(
      () => this.flush(SEND_MS),
      Math.max(GATHER_MS, this.quietUntil - performance.now()),
    );
  }

  private flush(timeMs: number): void {
    const { context } = this;
    const { state } = context.recorder;
    clearTimeout(this.timer);
    this.timer = undefined;
    // Skip the items that the user has unparked while their alerts waited.
    const alerts = this.pending.filter(
      ({ item }) => item === undefined || state.plan.items.get(item)?.parked,
    );
    this.pending = [];
    if (alerts.length === 0) return;
    this.quietUntil = performance.now() + QUIET_MS;

    const { command, webhook } = context.settings.notify;
    const notification = notificationOf(alerts, state, basename(context.repository.root));
    // allSettled, because with a full disk even the warning fails.
    this.sending = Promise.allSettled([
      this.sending,
      command && this.warnOf('command', runCommand(context, command, notification, timeMs)),
      webhook && this.warnOf('webhook', postWebhook(webhook, notification, timeMs)),
    ]);
  }

  private async warnOf(channel: string, failure: Promise<string | undefined>): Promise<void> {
    const reason = await failure;
    if (reason !== undefined) this.context.recorder.warn(`notify.${channel} ${reason}`);
  }
}
