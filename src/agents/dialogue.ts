import type { Exit, Job, Launcher } from '../process/types.js';
import type { Dialogue } from './adapter.js';
import type { AgentEvent } from './types.js';

export interface DialogueHandlers {
  report(events: AgentEvent[]): void;
  /** Hands the dialogue what is left of the output. */
  flush(): void;
}

/**
 * Runs an agent that waits for requests instead of exiting by itself. It is ended once the dialogue is over, which
 * counts as a clean exit. The job's signal first cancels the dialogue, so that the agent can still report its usage.
 */
export async function runDialogue(
  launcher: Launcher,
  job: Job,
  dialogue: Dialogue,
  { report, flush }: DialogueHandlers,
): Promise<Exit> {
  if (job.signal.aborted) return { how: 'aborted', slotWaitMs: 0 };
  const end = new AbortController();
  const cancel = (): void => dialogue.cancel();
  job.signal.addEventListener('abort', cancel);
  const errors: unknown[] = [];
  const talking = dialogue
    .run(report)
    .catch((error) => errors.push(error))
    .finally(() => end.abort());

  let exit: Exit;
  try {
    exit = await launcher.run({ ...job, input: { stream: dialogue.input }, signal: end.signal });
    flush();
  } finally {
    job.signal.removeEventListener('abort', cancel);
    dialogue.close();
    await talking;
  }
  if (errors.length > 0) throw errors[0];
  if (exit.how === 'stopped') return exit;
  const { slotWaitMs } = exit;
  if (job.signal.aborted) return { how: 'aborted', slotWaitMs };
  return exit.how === 'aborted' ? { how: 'exited', code: 0, slotWaitMs } : exit;
}
