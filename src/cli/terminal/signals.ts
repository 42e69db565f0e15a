import { onStopSignal } from '../../tui/stop-signals.js';
import { EXIT } from '../exit-codes.js';

/** The handler is never removed, so that a second Ctrl-C cannot cut the saving of work short. */
export function abortOnStopSignal(): AbortController {
  const controller = new AbortController();
  onStopSignal(() => controller.abort());
  return controller;
}

/** On a stop signal, aborts `work`, waits for it to clean up, and then exits the process. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const removeHandler = onStopSignal(() => controller.abort());
  try {
    return await work(controller.signal);
  } finally {
    removeHandler();
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
  }
}
