import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/**
 * For a loop over many files. Synchronous calls take a fraction of the CPU time that asynchronous ones do, so the loop
 * makes those, and awaits the returned function to let the event loop turn every few milliseconds.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await setImmediate();
    since = performance.now();
  };
}
