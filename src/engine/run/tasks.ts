/** The supervisor's work in flight. The first failure stops all the rest. */
export class Tasks {
  /** Settles after `close` or a failure, once every task has ended. */
  readonly closed: Promise<void>;
  private readonly running = new Set<Promise<void>>();
  private readonly controllers = new Map<string | symbol, AbortController>();
  private failure: { error: unknown } | undefined;
  private isClosing = false;
  private beginClosing = (): void => {};

  constructor() {
    this.closed = new Promise<void>((resolve) => {
      this.beginClosing = resolve;
    }).then(async () => {
      await Promise.all(this.running);
      if (this.failure) throw this.failure.error;
    });
  }

  /** A task with a name can be cancelled. */
  start(task: (signal: AbortSignal) => Promise<void>, name: string | symbol = Symbol()): void {
    if (this.isClosing) return;
    const controller = new AbortController();
    this.controllers.set(name, controller);
    const run = task(controller.signal)
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.running.delete(run);
        if (this.controllers.get(name) === controller) this.controllers.delete(name);
      });
    this.running.add(run);
  }

  /** Runs a step that is over at once, under the same rule as a task. */
  runStep(step: () => void): void {
    try {
      if (!this.isClosing) step();
    } catch (error) {
      this.fail(error);
    }
  }

  cancel(name: string): void {
    this.controllers.get(name)?.abort();
  }

  close(): void {
    this.isClosing = true;
    for (const controller of this.controllers.values()) controller.abort();
    this.beginClosing();
  }

  fail(error: unknown): void {
    this.failure ??= { error };
    this.close();
  }
}
