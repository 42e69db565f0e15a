import type { Attempt } from '../../core/attempts/state.js';
import type { RunContext } from '../../engine/context.js';
import { attemptRef, putOnRef } from '../../git/refs.js';
import type { AttemptReport } from '../protocol.js';
import { unbilledUsageEvents } from './replay.js';

/** Puts a report's work on the attempt's own ref. Returns its commit, if it is one on top of the attempt's base. */
export async function keepWork(
  { repository: { git }, recorder }: RunContext,
  attempt: Attempt,
  { events }: AttemptReport,
): Promise<string | undefined> {
  const commit = workOf({ events });
  if (commit === undefined || (await git.commitOf(`${commit}^`)) !== attempt.base) return undefined;
  await putOnRef(git, attemptRef(recorder.state.run.id, attempt.id), commit);
  return commit;
}

export function workOf({ events }: Pick<AttemptReport, 'events'>): string | undefined {
  return events.findLast((event) => event.type === 'work-saved')?.work?.commit;
}

/** The attempt was given up, and its item has gone elsewhere. What it spent is billed, and its work never lands. */
export async function refuseLateReport(
  context: RunContext,
  attempt: Attempt,
  report: AttemptReport,
): Promise<void> {
  const { recorder } = context;
  const isTakenAlready = attempt.summary !== undefined;
  if (isTakenAlready) return;
  const ref = (await keepWork(context, attempt, report)) && attemptRef(recorder.state.run.id, attempt.id);
  recorder.record(...unbilledUsageEvents(attempt, report.usage), {
    type: 'result-refused',
    attempt: attempt.id,
    ref,
  });
}
