import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import { UserError } from '../../base/user-error.js';
import { MAX_WORKERS } from '../../core/run/commands.js';
import { NetworkError } from '../../git/network.js';
import { pause } from '../pause.js';
import { type HostHeartbeat, type Invitation, jobRefSchema } from '../protocol.js';
import type { Callee, Taken } from '../transport.js';
import type { Clone } from './clone.js';
import { checkHostRequirements, follow, type HostContext, openHostContext } from './host-context.js';
import { doAttempt, doGate } from './jobs.js';
import type { HostOptions } from './options.js';
import { fetchOrder } from './transfer.js';
import type { Notes } from './unsent-reports.js';

/** The supervisor places the work, within the host's workers and slots. This only must not get in its way. */
const JOBS_AT_ONCE = 2 * MAX_WORKERS;
const FIRST_ANSWER_MS = 10_000;
/** How often within the limit of silence the supervisor is asked whether it is there. */
const CHECKS = 4;

/** What lasts as long as the `worker` command. */
export interface HostProcess {
  loan: HostOptions;
  clone: Clone;
  callee: Callee;
  notes: Notes;
  /** Tells this process from a later one on the same clone. */
  process: string;
  /** Aborted when it is to stop: by a signal, or with the error that stops it. */
  ending: AbortController;
}

/** A host's time in one supervisor's fleet. It ends with every job stopped, saved and handed in. */
export class Membership {
  private readonly over = new AbortController();
  /** A job that was given up may still be saving its work in the seat that the next is sent to. */
  private readonly seats = new Map<number, LimitFunction>();
  private opening: Promise<HostContext> | undefined;
  private premises: HostContext | undefined;

  constructor(
    private readonly host: HostProcess,
    private readonly invitation: Invitation,
  ) {}

  async keep({ id, signal, beatWith }: Taken): Promise<void> {
    const { loan, callee, ending } = this.host;
    // A dead supervisor leaves its last invitation behind.
    if (!(await callee.isCallerThere(id, Math.min(FIRST_ANSWER_MS, this.invitation.silenceMs / 2)))) return;
    const stop = AbortSignal.any([signal, ending.signal, this.over.signal]);
    setMaxListeners(0, stop);
    beatWith(() => this.card(stop.aborted));
    loan.say('Joined a run');
    try {
      await Promise.all([
        callee
          .serve(this.invitation.queue, JOBS_AT_ONCE, stop, (job) => this.take(job, stop))
          .finally(() => this.over.abort()),
        this.watchSupervisor(id, stop),
      ]);
    } finally {
      this.over.abort();
      await this.premises?.context.auditor.close();
    }
    if (!ending.signal.aborted) loan.say('That run has ended, or is out of reach. Waiting for a run');
  }

  /** Nothing may go on spending with nobody there to count it. */
  private async watchSupervisor(id: string, stop: AbortSignal): Promise<void> {
    const periodMs = this.invitation.silenceMs / CHECKS;
    for (let misses = 0; misses < CHECKS && !stop.aborted; ) {
      const period = pause(periodMs, stop);
      const answer = this.host.callee.isCallerThere(id, periodMs);
      misses = (await Promise.race([answer, period])) ? 0 : misses + 1;
      await period;
    }
    this.over.abort();
  }

  private async take(job: Taken, stop: AbortSignal): Promise<void> {
    try {
      await this.perform({ ...job, signal: AbortSignal.any([job.signal, stop]) });
    } catch (error) {
      // After any other fault, a seat may hold work that no ref does.
      if (error instanceof NetworkError) this.host.loan.say(`Warning: ${error.message}`);
      else this.host.ending.abort(error);
      throw error instanceof UserError ? new Error(error.problem) : error;
    }
  }

  private async perform({ input, signal, beatWith }: Taken): Promise<void> {
    const { loan, clone, notes } = this.host;
    const ticket = jobRefSchema.parse(input);
    const order = await fetchOrder(clone, ticket);
    this.opening ??= openHostContext(loan, clone, order);
    const premises = await this.opening;
    this.premises = premises;
    follow(premises, loan, order);
    checkHostRequirements(premises, loan, order);

    const { task } = order;
    const errand = { clone, premises, notes, ticket, signal, beatWith, say: loan.say };
    if (task.kind !== 'attempt') return doGate(errand, task);
    const seat = this.seats.get(task.attempt.worker) ?? pLimit(1);
    this.seats.set(task.attempt.worker, seat);
    await seat(async () => (signal.aborted ? undefined : doAttempt(errand, task)));
  }

  private card(isLeaving: boolean): HostHeartbeat {
    const {
      loan: { name, workers, slots },
      clone,
      process,
    } = this.host;
    const slotUse = this.premises?.context.launcher.slots() ?? [];
    return { name, clone: clone.id, process, workers, slots, slotUse, isLeaving };
  }
}
