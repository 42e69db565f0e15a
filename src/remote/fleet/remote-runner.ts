import type { DeepReadonly } from '../../base/deep-readonly.js';
import { err } from '../../base/result.js';
import type { AttemptResult } from '../../core/attempts/conclude.js';
import { cancelledOutcome } from '../../core/attempts/judge.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { GateResult } from '../../core/gates/events.js';
import type { ItemState } from '../../core/plan/state.js';
import { readAssignment } from '../../engine/attempts/assignment.js';
import type { RunContext } from '../../engine/context.js';
import { gateJobFor } from '../../engine/gates/gate-job.js';
import type { GateOutcome, GateRequest, Runner } from '../../engine/run/runner.js';
import { LogFile, removeLog } from '../../engine/storage/log-file.js';
import { attemptLog, gateLog } from '../../engine/storage/paths.js';
import { holdsSecret } from '../holds-secret.js';
import {
  type AttemptReport,
  attemptReportSchema,
  gateReportSchema,
  type Progress,
  progressSchema,
} from '../protocol.js';
import type { Delivery, RemoteJobs } from './jobs.js';
import type { Member } from './member.js';
import { acceptedEvents, unbilledUsageEvents } from './replay.js';
import { keepWork, workOf } from './returned-work.js';

/**
 * Further losses are charged to the item: its work may be what kills hosts or what the remote refuses, and every try
 * costs tokens.
 */
const MAX_UNCHARGED_LOSSES = 3;

export function attemptJobName(id: number): string {
  return `attempt-${id}`;
}

/** Runs attempts and gates on the hosts that the core placed them on. A host's fault is not charged to an item. */
export class RemoteRunner implements Runner {
  /** By attempt: how many of its host's events are on record. */
  private readonly replayed = new Map<number, number>();
  /** By item: how often an agent worked on it, and no report came. */
  private readonly losses = new Map<string, number>();

  constructor(
    private readonly context: RunContext,
    private readonly jobs: RemoteJobs,
    private readonly members: ReadonlyMap<string, Member>,
  ) {}

  async attempt(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    const { context } = this;
    const member = this.members.get(attempt.host ?? '');
    if (!member) return this.settle(attempt, err('it has left'));
    const assignment = readAssignment(context, attempt, itemState);
    const { id, item, number, worker, base } = attempt;
    const earlier = [assignment.carry, ...assignment.briefing.history.map(({ commit }) => commit)];

    return this.jobs.run(
      member,
      {
        name: attemptJobName(id),
        task: { kind: 'attempt', attempt: { id, item, number, worker, base }, assignment },
        commits: [base, ...(await this.sendableCommits(earlier))],
        report: attemptReportSchema,
        signal,
        onHeartbeat: (details) => this.recordProgress(attempt, progressSchema.safeParse(details).data),
      },
      (delivery) => this.settle(attempt, delivery, member),
    );
  }

  recover(attempt: Attempt, _itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    const job = { name: attemptJobName(attempt.id), report: attemptReportSchema, signal };
    return this.jobs.reclaim(job, (delivery) => this.settle(attempt, delivery));
  }

  /** A gate run that its host did not finish has no verdict, so the queue starts another. */
  async gate(gate: GateRequest, signal: AbortSignal): Promise<GateOutcome> {
    const member = this.members.get(gate.host ?? '');
    if (!member) return { result: { verdict: 'cancelled' } };
    const task = { kind: 'gate', gate: gateJobFor(this.context, gate) } as const;
    const job = {
      name: `gate-${gate.id}`,
      task,
      commits: [gate.point.commit],
      report: gateReportSchema,
      signal,
    };
    return this.jobs.run(member, job, (delivery): GateOutcome => {
      const result: GateResult = delivery.ok ? delivery.value.result : { verdict: 'cancelled' };
      this.log(
        gateLog(this.context.paths, gate.id),
        delivery.ok ? delivery.value.log : `${delivery.error}\n`,
      );
      if (result.verdict !== 'cancelled') member.noteSuccess();
      else if (!signal.aborted) member.backOff(delivery.ok ? 'it stopped a gate run' : delivery.error);
      return { result };
    });
  }

  private async sendableCommits(commits: (string | undefined)[]): Promise<string[]> {
    const { context } = this;
    const sendable: string[] = [];
    for (const commit of new Set(commits)) {
      const isThere = commit !== undefined && (await context.repository.git.commitOf(commit)) !== undefined;
      if (isThere && !(await holdsSecret(context, commit))) sendable.push(commit);
    }
    return sendable;
  }

  private recordProgress(attempt: Attempt, progress: Progress | undefined): void {
    if (!progress) return;
    const { activity, paths } = this.context;
    // Saved work goes on record only with the report, which brings its commit.
    this.replay(attempt, {
      ...progress,
      events: progress.events.filter(({ type }) => type !== 'work-saved'),
    });
    if (progress.activity === undefined || progress.activity === activity.get(attempt.id)) return;
    activity.set(attempt.id, progress.activity);
    this.log(attemptLog(paths, attempt.id), `${progress.activity}\n`);
  }

  private replay(attempt: Attempt, { events, usage }: DeepReadonly<Progress>): void {
    const newEvents = events.slice(this.replayed.get(attempt.id) ?? 0);
    this.replayed.set(attempt.id, (this.replayed.get(attempt.id) ?? 0) + newEvents.length);
    this.context.recorder.record(
      ...acceptedEvents(attempt, newEvents),
      ...unbilledUsageEvents(attempt, usage),
    );
  }

  private async settle(
    attempt: Attempt,
    delivery: Delivery<AttemptReport>,
    member?: Member,
  ): Promise<AttemptResult> {
    const log = attemptLog(this.context.paths, attempt.id);
    try {
      if (!delivery.ok)
        return { outcome: this.recordLostWork(attempt, delivery.error, member), slotWaitMs: 0 };
      const report = delivery.value;
      if (workOf(report) !== (await keepWork(this.context, attempt, report)))
        return { outcome: this.blameHost(attempt, 'its work is not on its base', member), slotWaitMs: 0 };
      this.replay(attempt, report);
      // The whole transcript takes the place of the lines that heartbeats caught.
      removeLog(log);
      this.log(log, report.log);
      return { outcome: this.outcomeOf(attempt, report, member), slotWaitMs: report.slotWaitMs };
    } finally {
      this.replayed.delete(attempt.id);
      this.context.activity.delete(attempt.id);
    }
  }

  /** An outcome that would stop or pause a local fleet takes only this host out of service. */
  private outcomeOf(
    attempt: Attempt,
    { outcome, restMs }: AttemptReport,
    member: Member | undefined,
  ): Outcome {
    if (outcome.kind === 'interrupted') return this.blameHost(attempt, 'it was stopped', member);
    const isOutage = outcome.kind === 'unavailable' && !outcome.isUsageLimit;
    if (isOutage || outcome.kind === 'setup-failed' || outcome.kind === 'unusable')
      return this.blameHost(attempt, outcome.reason, member);
    if (restMs === undefined) member?.noteSuccess();
    else member?.backOff('its agent is at its usage limit', restMs);
    return outcome;
  }

  private recordLostWork(attempt: Attempt, fault: string, member: Member | undefined): Outcome {
    const outcome = this.blameHost(attempt, fault, member);
    if (attempt.cancelled || attempt.phase === 'setup') return outcome;
    const losses = (this.losses.get(attempt.item) ?? 0) + 1;
    this.losses.set(attempt.item, losses);
    return losses > MAX_UNCHARGED_LOSSES
      ? { kind: 'failed', reason: `its work was lost on the way from a host ${losses} times: ${fault}` }
      : outcome;
  }

  private blameHost(attempt: Attempt, fault: string, member: Member | undefined): Outcome {
    if (attempt.cancelled) return cancelledOutcome(attempt);
    const reason = `${attempt.host} did not finish it: ${fault}`;
    this.log(attemptLog(this.context.paths, attempt.id), `Ended: ${reason}\n`);
    member?.backOff(fault);
    return { kind: 'interrupted', reason };
  }

  private log(path: string, text: string): void {
    const { logBytes } = this.context.settings.limits;
    const file = new LogFile(path, logBytes);
    // One write keeps no more than half of a log's size.
    const bytes = Buffer.from(text);
    const middle = Math.ceil(bytes.length / 2);
    for (const part of [bytes.subarray(0, middle), bytes.subarray(middle)]) file.write(part);
    file.close();
  }
}
