/** How often the engine says that it is alive, and the restarter looks. */
export const PULSE_MS = 1000;

/** Until the engine has read its settings and its journal. */
const STARTING_LIMIT_MS = 5 * 60_000;

/**
 * Calls `onHang` once the engine has been silent for its limit. It counts its own timer's ticks and reads no clock,
 * so a machine that slept, or whose clock was set, adds one tick at most.
 */
export class HangWatch {
  private silentMs = 0;
  private limitMs = STARTING_LIMIT_MS;
  private readonly timer: NodeJS.Timeout;

  constructor(onHang: (limitMs: number) => void) {
    this.timer = setInterval(() => {
      this.silentMs += PULSE_MS;
      if (this.silentMs <= this.limitMs) return;
      this.close();
      onHang(this.limitMs);
    }, PULSE_MS);
  }

  notePulse(limitMs = this.limitMs): void {
    this.silentMs = 0;
    this.limitMs = limitMs;
  }

  close(): void {
    clearInterval(this.timer);
  }
}
