import { UserError } from '../../base/user-error.js';
import { availableAgentFor } from '../../core/agents/availability.js';
import type { Attempt } from '../../core/attempts/state.js';
import { NO_USAGE } from '../../core/run/usage.js';
import { AttemptRunner } from '../../engine/attempts/runner.js';
import { requireDiskSpace } from '../../engine/storage/disk.js';
import { readLog, removeLog } from '../../engine/storage/log-file.js';
import { attemptLog, gateLog } from '../../engine/storage/paths.js';
import { holdsSecret } from '../holds-secret.js';
import type { AttemptReport, GateReport, JobRef, Task } from '../protocol.js';
import type { Taken } from '../transport.js';
import type { Clone } from './clone.js';
import type { HostContext } from './host-context.js';
import { Relay } from './relay.js';
import { pushReport } from './transfer.js';
import type { Note, Notes } from './unsent-reports.js';

export interface HostJob extends Pick<Taken, 'signal' | 'beatWith'> {
  clone: Clone;
  premises: HostContext;
  notes: Notes;
  ticket: JobRef;
  say(text: string): void;
}

/** Runs an attempt as the supervisor's own machine would, and hands it in. With a note, it takes up a killed one. */
export async function doAttempt(
  { clone, premises, notes, ticket, signal, beatWith, say }: HostJob,
  { attempt: placed, assignment }: Extract<Task, { kind: 'attempt' }>,
  note?: Note,
): Promise<void> {
  const { context, pool, availability } = premises;
  const attempt: Attempt = {
    ...placed,
    kind: 'work',
    phase: 'setup',
    startedAt: Date.now(),
    slotWaitMs: 0,
    usage: NO_USAGE,
  };
  const progress = note?.progress ?? { usage: {}, events: [] };
  const redactor = context.redactor;
  const relay = new Relay(attempt, progress, availability, redactor, () => notes.write({ ticket, progress }));
  beatWith(() => relay.beat(context.activity.get(attempt.id)));

  if (!note) say(`${attempt.item}: attempt ${attempt.number} on worker ${attempt.worker}`);
  const runner = new AttemptRunner({ ...context, recorder: relay }, pool, attempt, () => assignment, signal);
  const { outcome, slotWaitMs } = redactor.data(await (note ? runner.recover() : runner.work()));
  if (outcome.kind !== 'done') requireDiskSpace(clone.paths);
  if (attempt.work && outcome.kind !== 'done' && (await holdsSecret(context, attempt.work.commit))) {
    relay.warn(
      `${attempt.item}: its work holds a key, so it stays in this machine's clone, as ${assignment.ref}`,
    );
    relay.record({ type: 'work-saved', attempt: attempt.id, summary: '' });
  }
  const log = takeLog(attemptLog(clone.paths, attempt.id));
  const value: AttemptReport = { ...progress, outcome, slotWaitMs, restMs: restMs(relay, attempt), log };
  await pushReport(
    clone,
    ticket,
    { value, commits: attempt.work ? [attempt.work.commit] : [] },
    { signal, say },
  );
  notes.remove(ticket);
  // The supervisor keeps it from here on.
  if (attempt.work) await clone.repository.git.tryRun(['update-ref', '-d', assignment.ref]);

  say(`${attempt.item}: handed in: ${outcome.kind}`);
  if (outcome.kind === 'unusable')
    throw new UserError(outcome.reason, 'Mend that, then run the same command.');
}

export async function doGate(
  { clone, premises, ticket, signal, say }: HostJob,
  task: Exclude<Task, { kind: 'attempt' }>,
): Promise<void> {
  const { gates, isMetered, context } = premises;
  const mustPass = task.kind === 'admission' && task.isGreen;
  let result = await gates.run(task.gate, signal);
  // As everywhere, one red may be a flaky gate.
  if (mustPass && result.verdict === 'red') result = await gates.run(task.gate, signal);
  if (result.verdict === 'red') requireDiskSpace(clone.paths);
  const log = takeLog(gateLog(clone.paths, task.gate.id));
  if (mustPass && result.verdict === 'red') {
    throw new UserError(
      `the green line passes on the supervisor's machine, but here ${result.failure.reason}`,
      `${result.failure.evidence ?? ''}\nInstall what it needs, then run the same command.`.trim(),
    );
  }
  const value: GateReport = context.redactor.data({ result, isMetered, log });
  if (!signal.aborted) await pushReport(clone, ticket, { value, commits: [] }, { signal, say });
  say(
    `${task.kind === 'gate' ? `Gate run ${task.gate.id}` : 'The green line, gated here'}: ${result.verdict}`,
  );
}

function restMs({ state, limitedAgent }: Relay, attempt: Attempt): number | undefined {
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
