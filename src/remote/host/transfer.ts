import { formatDuration } from '../../base/text.js';
import { readJsonCommit, writeJsonCommit } from '../../git/json-commit.js';
import { NetworkError } from '../../git/network.js';
import { pause } from '../pause.js';
import { type JobRef, type JobSpec, jobSpecSchema, parcelFolder } from '../protocol.js';
import type { Clone } from './clone.js';

/** Tells git, at the next fetch, how much this clone has already. */
const LAST_ORDER_REF = 'refs/supervise/last-order';
const PUSH_PATIENCE_MS = 10 * 60_000;
const MAX_PAUSE_MS = 30_000;

export async function fetchOrder(clone: Clone, ticket: JobRef): Promise<JobSpec> {
  await clone.exchange.fetch([`${parcelFolder(ticket.run, 'orders')}/${ticket.job}`]);
  const order = await readOrder(clone, ticket);
  if (!order) throw new NetworkError(`the order for ${ticket.job} cannot be read`);
  await clone.repository.git.tryRun(['update-ref', LAST_ORDER_REF, ticket.parcel]);
  return order;
}

export async function readOrder({ repository }: Clone, { parcel }: JobRef): Promise<JobSpec | undefined> {
  return jobSpecSchema.safeParse(await readJsonCommit(repository.git, parcel)).data;
}

/** Finished work is worth waiting out an outage for, unless the job is stopped. It stays on a ref until it is through. */
export async function pushReport(
  { repository: { git }, exchange }: Clone,
  { run, job }: JobRef,
  report: { value: unknown; commits: string[] },
  { signal: hurry, say }: { signal: AbortSignal; say(text: string): void },
): Promise<void> {
  const ref = `${parcelFolder(run, 'reports')}/${job}`;
  await writeJsonCommit(git, ref, report.value, report.commits);
  const deadlineMs = performance.now() + PUSH_PATIENCE_MS;
  for (let pauseMs = 1000; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    try {
      await exchange.uploadLargeFiles(report.commits);
      await exchange.push([ref], []);
      break;
    } catch (error) {
      if (!(error instanceof NetworkError) || hurry.aborted || performance.now() > deadlineMs) throw error;
      say(`Warning: ${error.message}. Trying again in ${formatDuration(pauseMs)}`);
      await pause(pauseMs, hurry);
    }
  }
  await git.tryRun(['update-ref', '-d', ref]);
}
