import pLimit from 'p-limit';

/** Runs a slow task one at a time. All who ask while it is running share the next run. */
export class Coalescer {
  private readonly mutex = pLimit(1);
  private next: Promise<void> | undefined;

  constructor(private readonly task: () => Promise<void>) {}

  /** Settles with a run that began after this call. */
  run(): Promise<void> {
    this.next ??= this.mutex(() => {
      this.next = undefined;
      return this.task();
    });
    return this.next;
  }
}
