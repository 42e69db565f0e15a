import { formatDuration } from '../../base/text.js';
import { readJsonCommit, writeJsonCommit } from '../../git/json-commit.js';
import { NetworkError } from '../../git/network.js';
import { pause } from '../pause.js';
import { type JobRef, type JobSpec, jobSpecSchema, transferRefPrefix } from '../protocol.js';
import type { Clone } from './clone.js';

/** Tells git, at the next fetch, how much this clone has already. */
const LAST_JOB_SPEC_REF = 'refs/supervise/last-order';
const PUSH_TIMEOUT_MS = 10 * 60_000;
const MAX_PAUSE_MS = 30_000;

export async function fetchJobSpec(clone: Clone, jobRef: JobRef): Promise<JobSpec> {
  await clone.transferRemote.fetch([`${transferRefPrefix(jobRef.run, 'orders')}/${jobRef.job}`]);
  const jobSpec = await readJobSpec(clone, jobRef);
  if (!jobSpec) throw new NetworkError(`the order for ${jobRef.job} cannot be read`);
  await clone.repository.git.tryRun(['update-ref', LAST_JOB_SPEC_REF, jobRef.parcel]);
  return jobSpec;
}

export async function readJobSpec({ repository }: Clone, { parcel }: JobRef): Promise<JobSpec | undefined> {
  return jobSpecSchema.safeParse(await readJsonCommit(repository.git, parcel)).data;
}

/** Retries through an outage, unless the job is stopped. The report stays on a local ref until it is pushed. */
export async function pushReport(
  { repository: { git }, transferRemote }: Clone,
  { run, job }: JobRef,
  report: { value: unknown; commits: string[] },
  { signal, say }: { signal: AbortSignal; say(text: string): void },
): Promise<void> {
  const ref = `${transferRefPrefix(run, 'reports')}/${job}`;
  await writeJsonCommit(git, ref, report.value, report.commits);
  const deadlineMs = performance.now() + PUSH_TIMEOUT_MS;
  for (let pauseMs = 1000; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    try {
      await transferRemote.uploadLargeFiles(report.commits);
      await transferRemote.push([ref], []);
      break;
    } catch (error) {
      if (!(error instanceof NetworkError) || signal.aborted || performance.now() > deadlineMs) throw error;
      say(`Warning: ${error.message}. Trying again in ${formatDuration(pauseMs)}`);
      await pause(pauseMs, signal);
    }
  }
  await git.tryRun(['update-ref', '-d', ref]);
}
