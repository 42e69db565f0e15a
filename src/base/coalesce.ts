import { Mutex } from '../git/mutex.js';

/** Runs a slow errand one at a time. All who ask while one is under way share the next. */
export class Coalescer {
  private readonly lane = new Mutex();
  private next: Promise<void> | undefined;

  constructor(private readonly errand: () => Promise<void>) {}

  /** Settles with a round that began after this call. */
  run(): Promise<void> {
    this.next ??= this.lane.run(() => {
      this.next = undefined;
      return this.errand();
    });
    return this.next;
  }
}
