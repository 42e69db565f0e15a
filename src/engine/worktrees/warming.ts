/** Work on worktrees that no job has asked for yet. If it fails, the worktree's first job says why. */
export class Warming {
  private readonly byPath = new Map<string, { done: Promise<unknown>; stop: AbortController }>();

  /** After any earlier work on that worktree. */
  async add(
    path: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    const { done: earlier, stop = new AbortController() } = this.byPath.get(path) ?? {};
    const done = Promise.resolve(earlier)
      .then(() => stop.signal.aborted || work(stop.signal))
      .catch(() => {});
    this.byPath.set(path, { done, stop });
    await this.wait(path, signal);
  }

  /** A job that is cancelled does not wait for an install. */
  async wait(path: string, signal?: AbortSignal): Promise<void> {
    const warming = this.byPath.get(path);
    if (!warming) return;
    const stop = (): void => warming.stop.abort();
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    await warming.done;
    signal?.removeEventListener('abort', stop);
  }
}
