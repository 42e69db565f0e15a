import pLimit from 'p-limit';

/** Runs a slow task one at a time. All callers that arrive during a run share the next run. */
export class Coalescer<Value = void> {
  private readonly mutex = pLimit(1);
  private next: Promise<Value> | undefined;

  constructor(
    private readonly task: () => Promise<Value>,
    /** Awaited before each run. Callers that arrive meanwhile share that run too. */
    private readonly delay?: () => Promise<void>,
  ) {}

  /** Settles with a run that began after this call. */
  run(): Promise<Value> {
    this.next ??= this.mutex(async () => {
      if (this.delay) await this.delay();
      this.next = undefined;
      return this.task();
    });
    return this.next;
  }
}
