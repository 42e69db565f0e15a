import { UserError } from '../../base/user-error.js';
import { availableAgentFor } from '../../core/agents/availability.js';
import type { Attempt } from '../../core/attempts/state.js';
import { NO_USAGE } from '../../core/run/usage.js';
import { AttemptRunner } from '../../engine/attempts/runner.js';
import { requireDiskSpace } from '../../engine/storage/disk.js';
import { readLog, removeLog } from '../../engine/storage/log-file.js';
import { attemptLog, gateLog } from '../../engine/storage/paths.js';
import { holdsSecret } from '../holds-secret.js';
import type { AttemptReport, GateReport, JobRef, JobTask } from '../protocol.js';
import type { IncomingCall } from '../transport.js';
import type { Clone } from './clone.js';
import type { HostContext } from './host-context.js';
import { ProgressRecorder } from './progress-recorder.js';
import { pushReport } from './transfer.js';
import type { UnsentReport, UnsentReports } from './unsent-reports.js';

export interface HostJob extends Pick<IncomingCall, 'signal' | 'sendHeartbeats'> {
  clone: Clone;
  hostContext: HostContext;
  unsentReports: UnsentReports;
  jobRef: JobRef;
  say(text: string): void;
}

/**
 * Runs an attempt as the supervisor's machine would, and pushes its report. With `unsent`, recovers a killed attempt
 * instead.
 */
export async function runAttemptJob(
  { clone, hostContext, unsentReports, jobRef, signal, sendHeartbeats, say }: HostJob,
  { attempt: placed, assignment }: Extract<JobTask, { kind: 'attempt' }>,
  unsent?: UnsentReport,
): Promise<void> {
  const { context, pool, availability } = hostContext;
  const attempt: Attempt = {
    ...placed,
    kind: 'work',
    phase: 'setup',
    startedAt: Date.now(),
    slotWaitMs: 0,
    usage: NO_USAGE,
  };
  const progress = unsent?.progress ?? { usage: {}, events: [] };
  const redactor = context.redactor;
  redactor.spare([attempt.item, ...assignment.briefing.otherItems.map(({ id }) => id)]);
  const recorder = new ProgressRecorder(attempt, progress, availability, redactor, () =>
    unsentReports.write({ ticket: jobRef, progress }),
  );
  sendHeartbeats(() => recorder.heartbeat(context.activity.get(attempt.id)));

  if (!unsent) say(`${attempt.item}: attempt ${attempt.number} on worker ${attempt.worker}`);
  const runner = new AttemptRunner({ ...context, recorder }, pool, attempt, () => assignment, signal);
  const { outcome, slotWaitMs } = redactor.data(await (unsent ? runner.recover() : runner.work()));
  if (outcome.kind !== 'done') requireDiskSpace(clone.paths);
  if (attempt.work && outcome.kind !== 'done' && (await holdsSecret(context, attempt.work.commit))) {
    recorder.warn(
      `${attempt.item}: its work holds a key, so it stays in this machine's clone, as ${assignment.ref}`,
    );
    recorder.record({ type: 'work-saved', attempt: attempt.id, summary: '' });
  }
  const log = takeLog(attemptLog(clone.paths, attempt.id));
  const value: AttemptReport = {
    ...progress,
    outcome,
    slotWaitMs,
    restMs: usageLimitMs(recorder, attempt),
    log,
  };
  await pushReport(
    clone,
    jobRef,
    { value, commits: attempt.work ? [attempt.work.commit] : [] },
    { signal, say },
  );
  unsentReports.remove(jobRef);
  // The supervisor now has the work, so the host's ref can go.
  if (attempt.work) await clone.repository.git.tryRun(['update-ref', '-d', assignment.ref]);

  say(`${attempt.item}: handed in: ${outcome.kind}`);
  if (outcome.kind === 'unusable')
    throw new UserError(outcome.reason, 'Mend that, then run the same command.');
}

export async function runGateJob(
  { clone, hostContext, jobRef, signal, say }: HostJob,
  task: Exclude<JobTask, { kind: 'attempt' }>,
): Promise<void> {
  const { gates, isMetered, context } = hostContext;
  const mustPass = task.kind === 'admission' && task.isGreen;
  let { result } = await gates.run(task.gate, signal);
  // Run the gates twice before refusing this host, since one failure may be a flaky gate.
  if (mustPass && result.verdict === 'red') ({ result } = await gates.run(task.gate, signal));
  if (result.verdict === 'red') requireDiskSpace(clone.paths);
  const log = takeLog(gateLog(clone.paths, task.gate.id));
  if (mustPass && result.verdict === 'red') {
    throw new UserError(
      `the green line passes on the supervisor's machine, but here ${result.failure.reason}`,
      `${result.failure.evidence ?? ''}\nInstall what it needs, then run the same command.`.trim(),
    );
  }
  const value: GateReport = context.redactor.data({ result, isMetered, log });
  if (!signal.aborted) await pushReport(clone, jobRef, { value, commits: [] }, { signal, say });
  say(
    `${task.kind === 'gate' ? `Gate run ${task.gate.id}` : 'The green line, gated here'}: ${result.verdict}`,
  );
}

function usageLimitMs({ state, limitedAgent }: ProgressRecorder, attempt: Attempt): number | undefined {
  const now = Date.now();
  if (
    limitedAgent === undefined ||
    availableAgentFor(state, limitedAgent, attempt.claim ? 'reviewer' : 'worker', now)
  )
    return undefined;
  return (state.agents.limited.get(limitedAgent)?.until ?? now) - now;
}

function takeLog(path: string): string {
  const log = readLog(path);
  removeLog(path);
  return log;
}
