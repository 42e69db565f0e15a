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
import { tryOut } from './admission.js';
import { Jobs } from './jobs.js';
import { Member } from './member.js';
import { attemptJob, RemoteRunner } from './remote-runner.js';
import { refuseLate } from './returned-work.js';
import type { Transfer } from './transfer.js';

const REINVITE_MS = 1000;
const RUN_ENDED = 'the run has ended';

/** The supervisor's side: who has lent a machine, and what came back too late. */
export class Fleet implements Hosts {
  readonly runner: Runner;
  private readonly members = new Map<string, Member>();
  /** By process: one that was only out of reach need not be tried out again. */
  private readonly proven = new Map<string, { isMetered: boolean }>();
  private readonly tasks = new Tasks();
  private readonly sweeps = new Coalescer(() => this.sweep());
  private readonly jobs: Jobs;
  private lastFailure: string | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly caller: Caller,
    private readonly post: Transfer,
    private readonly invitations: string,
  ) {
    this.jobs = new Jobs(context, caller, post);
    this.runner = new RemoteRunner(context, this.jobs, this.members);
  }

  async serve(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => {
      this.post.hurry();
      this.tasks.close();
    });
    this.context.recorder.listen((_event, { run }) => run.ending?.state === 'stopped' && this.post.hurry());
    // The hosts of a dead supervisor would otherwise wait out their limit before they came back.
    for (const { call } of this.context.recorder.state.hosts.values())
      this.tasks.start(() => this.caller.abandon(call));
    this.invite();
    await this.tasks.closed;
    await this.sweeps.run();
    await this.post.clear().catch(unlessUnreachable);
  }

  slots(): SlotUse[] {
    return [...this.members.values()].flatMap(({ name: host, card }) =>
      card.slotUse.map(({ name, size, holders, waiters }) => {
        const [held = [], awaited = []] = [holders, waiters].map((claims) =>
          claims.map((claim) => ({ ...claim, label: onHost(claim.label, host) })),
        );
        return { name: onHost(name, host), size, holders: held, waiters: awaited };
      }),
    );
  }

  /** One invitation is open at all times. A host that takes it stays in that call for as long as it is lent. */
  private invite(): void {
    this.tasks.start(async (closing) => {
      const id = `supervise-${this.context.recorder.state.run.id}-host-${randomUUID()}`;
      const bounds = this.jobs.bounds();
      const input: Invitation = { protocol: PROTOCOL, queue: id, silenceMs: bounds.silenceMs };
      const presence = new AbortController();
      closing.addEventListener('abort', () => presence.abort(RUN_ENDED));
      let member: Member | undefined;
      const onBeat = (details: unknown): void => {
        const { data: card } = hostHeartbeatSchema.safeParse(details);
        if (!card || presence.signal.aborted) return;
        member ??= this.welcome(id, card, presence);
        member.card = card;
        if (card.isLeaving) member.excuse('it is leaving');
      };
      const end = await this.caller.call(
        { id, queue: this.invitations, input, ...bounds, isOpenOffer: true },
        { onBeat: (details) => this.tasks.runStep(() => onBeat(details)), abandon: presence.signal },
      );
      if (member) return this.dismiss(member, end.how === 'ended' ? 'it has left' : end.reason);
      if (end.how === 'failed' && end.reason !== this.lastFailure) {
        this.lastFailure = end.reason;
        this.context.recorder.warn(`A remote worker could not join: ${end.reason}`);
      }
      await pause(REINVITE_MS, closing);
      this.invite();
    });
  }

  private welcome(id: string, card: HostHeartbeat, presence: AbortController): Member {
    for (const other of this.members.values())
      if (other.card.clone === card.clone) this.dismiss(other, 'it has started again');
    const member = new Member(this.context, freeId(card.name, this.members), id, card, presence);
    this.members.set(member.name, member);
    this.invite();
    this.tasks.start(async () => {
      await this.sweeps.run();
      const proof = this.proven.get(card.process) ?? (await tryOut(this.context, this.jobs, member));
      if (!proof) return;
      this.proven.set(card.process, proof);
      member.admit(proof.isMetered);
    });
    return member;
  }

  private dismiss(member: Member, reason: string): void {
    member.drop(reason);
    if (this.members.get(member.name) === member) this.members.delete(member.name);
  }

  /** Clears away the reports that nobody waits for any more. */
  private async sweep(): Promise<void> {
    const { byId: attempts, running } = this.context.recorder.state.attempts;
    const byJob = new Map([...attempts.values()].map((attempt) => [attemptJob(attempt.id), attempt]));
    for (const job of (await this.post.collect().catch(unlessUnreachable)) ?? []) {
      const attempt = byJob.get(job);
      if (this.jobs.open.has(job) || (attempt && running.has(attempt.id))) continue;
      const { data: report } = attemptReportSchema.safeParse(await this.post.read(job));
      // Its work may be nowhere else.
      if (attempt && !report) continue;
      if (attempt && report) await refuseLate(this.context, attempt, report);
      await this.post.discard(job, true);
    }
  }
}

/** What is on the remote stays there until a later look. */
function unlessUnreachable(error: unknown): undefined {
  if (!(error instanceof NetworkError)) throw error;
  return undefined;
}
