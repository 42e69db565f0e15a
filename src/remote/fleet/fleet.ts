import { randomUUID } from 'node:crypto';
import { Coalescer } from '../../base/coalesce.js';
import { onHost } from '../../core/hosts/placement.js';
import { freeId } from '../../core/plan/item.js';
import type { RunContext } from '../../engine/context.js';
import type { Hosts, Runner } from '../../engine/run/runner.js';
import { Tasks } from '../../engine/run/tasks.js';
import { NetworkError } from '../../git/network.js';
import type { SlotUse } from '../../process/types.js';
import { pause } from '../pause.js';
import {
  attemptReportSchema,
  type HostHeartbeat,
  hostHeartbeatSchema,
  type Invitation,
  PROTOCOL,
} from '../protocol.js';
import type { Caller } from '../transport.js';
import { runAdmissionGates } from './admission.js';
import { RemoteJobs } from './jobs.js';
import { Member } from './member.js';
import { attemptJobName, RemoteRunner } from './remote-runner.js';
import { refuseLateReport } from './returned-work.js';
import type { Transfer } from './transfer.js';

const REINVITE_MS = 1000;
const RUN_ENDED = 'the run has ended';

/** The supervisor's side of remote work: tracks the hosts, and clears away reports that arrive too late. */
export class Fleet implements Hosts {
  readonly runner: Runner;
  private readonly members = new Map<string, Member>();
  /** By host process, so that a host which only lost its connection skips the admission gates. */
  private readonly admitted = new Map<string, { isMetered: boolean }>();
  private readonly tasks = new Tasks();
  private readonly staleReportCleanup = new Coalescer(() => this.discardStaleReports());
  private readonly jobs: RemoteJobs;
  private lastFailure: string | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly caller: Caller,
    private readonly transfer: Transfer,
    private readonly invitationQueue: string,
  ) {
    this.jobs = new RemoteJobs(context, caller, transfer);
    this.runner = new RemoteRunner(context, this.jobs, this.members);
  }

  async serve(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => {
      this.transfer.shortenTimeouts();
      this.tasks.close();
    });
    this.context.recorder.listen(
      (_event, { run }) => run.ending?.state === 'stopped' && this.transfer.shortenTimeouts(),
    );
    // The hosts of a dead supervisor would otherwise wait for their heartbeat limit before joining again.
    for (const { call } of this.context.recorder.state.hosts.values())
      this.tasks.start(() => this.caller.abandon(call));
    this.invite();
    await this.tasks.closed;
    await this.staleReportCleanup.run();
    await this.transfer.clear().catch(ignoreNetworkError);
  }

  slots(): SlotUse[] {
    return [...this.members.values()].flatMap(({ name: host, heartbeat }) =>
      heartbeat.slotUse.map(({ name, size, holders, waiters }) => {
        const [held = [], awaited = []] = [holders, waiters].map((claims) =>
          claims.map((claim) => ({ ...claim, label: onHost(claim.label, host) })),
        );
        return { name: onHost(name, host), size, holders: held, waiters: awaited };
      }),
    );
  }

  /** One invitation is open at all times. A host that takes it stays in that call until it leaves the fleet. */
  private invite(): void {
    this.tasks.start(async (closing) => {
      const id = `supervise-${this.context.recorder.state.run.id}-host-${randomUUID()}`;
      const limits = this.jobs.callLimits();
      const input: Invitation = { protocol: PROTOCOL, queue: id, silenceMs: limits.silenceMs };
      const connected = new AbortController();
      closing.addEventListener('abort', () => connected.abort(RUN_ENDED));
      let member: Member | undefined;
      const onHeartbeat = (details: unknown): void => {
        const { data: heartbeat } = hostHeartbeatSchema.safeParse(details);
        if (!heartbeat || connected.signal.aborted) return;
        member ??= this.addMember(id, heartbeat, connected);
        member.heartbeat = heartbeat;
        if (heartbeat.isLeaving) member.retire('it is leaving');
      };
      const end = await this.caller.call(
        { id, queue: this.invitationQueue, input, ...limits, isOpenOffer: true },
        {
          onHeartbeat: (details) => this.tasks.runStep(() => onHeartbeat(details)),
          abandon: connected.signal,
        },
      );
      if (member) return this.removeMember(member, end.how === 'ended' ? 'it has left' : end.reason);
      if (end.how === 'failed' && end.reason !== this.lastFailure) {
        this.lastFailure = end.reason;
        this.context.recorder.warn(`A remote worker could not join: ${end.reason}`);
      }
      await pause(REINVITE_MS, closing);
      this.invite();
    });
  }

  private addMember(id: string, heartbeat: HostHeartbeat, connected: AbortController): Member {
    for (const other of this.members.values())
      if (other.heartbeat.clone === heartbeat.clone) this.removeMember(other, 'it has started again');
    const member = new Member(this.context, freeId(heartbeat.name, this.members), id, heartbeat, connected);
    this.members.set(member.name, member);
    this.invite();
    this.tasks.start(async () => {
      await this.staleReportCleanup.run();
      const admission =
        this.admitted.get(heartbeat.process) ?? (await runAdmissionGates(this.context, this.jobs, member));
      if (!admission) return;
      this.admitted.set(heartbeat.process, admission);
      member.admit(admission.isMetered);
    });
    return member;
  }

  private removeMember(member: Member, reason: string): void {
    member.drop(reason);
    if (this.members.get(member.name) === member) this.members.delete(member.name);
  }

  /** Clears away the reports that nobody waits for any more. */
  private async discardStaleReports(): Promise<void> {
    const { byId: attempts, running } = this.context.recorder.state.attempts;
    const byJob = new Map([...attempts.values()].map((attempt) => [attemptJobName(attempt.id), attempt]));
    for (const job of (await this.transfer.fetchReports().catch(ignoreNetworkError)) ?? []) {
      const attempt = byJob.get(job);
      if (this.jobs.open.has(job) || (attempt && running.has(attempt.id))) continue;
      const { data: report } = attemptReportSchema.safeParse(await this.transfer.read(job));
      // Keep an attempt's unreadable report, which may hold the only copy of its work.
      if (attempt && !report) continue;
      if (attempt && report) await refuseLateReport(this.context, attempt, report);
      await this.transfer.discard(job, true);
    }
  }
}

/** Safe to ignore: unfetched reports stay on the remote until the next poll. */
function ignoreNetworkError(error: unknown): undefined {
  if (!(error instanceof NetworkError)) throw error;
  return undefined;
}
