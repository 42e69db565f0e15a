import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { Coalescer } from '../../base/coalesce.js';
import type { Git } from '../../git/git.js';
import { readJsonCommit, writeJsonCommit } from '../../git/json-commit.js';
import type { Repository } from '../../git/repository.js';
import type { TransferRemote } from '../../git/transfer-remote.js';
import { type JobRef, type JobSpec, PROJECT_REF, transferRefPrefix } from '../protocol.js';

/**
 * Sends job specs and fetches reports, as JSON commits. With no `transferRemote`, hosts use this repository directly.
 */
export class Transfer {
  private readonly outgoing = new Set<string>();
  /**
   * Refs to delete in the next push. Until then they show git what the remote already has, which keeps that push
   * small.
   */
  private readonly pendingDeletes = new Set<string>();
  private readonly pushes = new Coalescer(() => this.push());
  private readonly fetches: Coalescer;
  private readonly jobSpecPrefix: string;
  private readonly reportPrefix: string;

  constructor(
    private readonly git: Git,
    private readonly transferRemote: TransferRemote | undefined,
    private readonly run: string,
  ) {
    this.jobSpecPrefix = transferRefPrefix(run, 'orders');
    this.reportPrefix = transferRefPrefix(run, 'reports');
    this.fetches = new Coalescer(async () =>
      transferRemote?.fetch([`+${this.reportPrefix}/*:${this.reportPrefix}/*`]),
    );
  }

  /** Throws a NetworkError if the remote does not take it. */
  async send(job: string, jobSpec: JobSpec, commits: string[]): Promise<JobRef> {
    const ref = `${this.jobSpecPrefix}/${job}`;
    const parcel = await writeJsonCommit(this.git, ref, jobSpec, commits);
    await this.transferRemote?.uploadLargeFiles(commits);
    this.outgoing.add(ref);
    await this.pushes.run();
    return { run: this.run, job, parcel };
  }

  /** Fetches from the remote, and returns the names of the jobs that have a report. */
  async fetchReports(): Promise<string[]> {
    await this.fetches.run();
    const refs = (await this.list(this.reportPrefix)).filter((ref) => !this.pendingDeletes.has(ref));
    return refs.map((ref) => ref.slice(this.reportPrefix.length + 1));
  }

  read(job: string): Promise<unknown> {
    return readJsonCommit(this.git, `${this.reportPrefix}/${job}`);
  }

  /** Deletes a job's refs. Call it only once the job's work is on another ref. */
  async discard(job: string, hasReport: boolean): Promise<void> {
    const refs = [`${this.jobSpecPrefix}/${job}`, ...(hasReport ? [`${this.reportPrefix}/${job}`] : [])];
    for (const ref of refs) this.pendingDeletes.add(ref);
    await this.deleteLocalRefs(refs);
  }

  shortenTimeouts(): void {
    this.transferRemote?.shortenTimeouts();
  }

  /** Deletes every job spec from the remote, and every report that was read. */
  async clear(): Promise<void> {
    const jobSpecRefs = await this.list(this.jobSpecPrefix);
    for (const ref of jobSpecRefs) this.pendingDeletes.add(ref);
    await this.deleteLocalRefs(jobSpecRefs);
    await this.pushes.run();
  }

  private async push(): Promise<void> {
    const [outgoing, deletes] = [[...this.outgoing], [...this.pendingDeletes]];
    this.outgoing.clear();
    if (outgoing.length + deletes.length === 0) return;
    await this.transferRemote?.push(outgoing, deletes);
    // A fetch that was under way may have brought one of them back.
    await this.deleteLocalRefs(deletes);
    for (const ref of deletes) this.pendingDeletes.delete(ref);
  }

  private async list(folder: string): Promise<string[]> {
    return (await this.git.run(['for-each-ref', '--format=%(refname)', folder])).split('\n').filter(Boolean);
  }

  private async deleteLocalRefs(refs: string[]): Promise<void> {
    if (refs.length === 0) return;
    await this.git.tryRun(['update-ref', '--stdin'], {
      input: refs.map((ref) => `delete ${ref}\n`).join(''),
    });
  }
}

/** The commit by which hosts know this project. The first supervisor to use a remote puts it there. */
export async function markProject(
  { git, commonDir }: Repository,
  transferRemote: TransferRemote | undefined,
): Promise<string> {
  if (await transferRemote?.lookUp(PROJECT_REF))
    await transferRemote?.fetch([`+${PROJECT_REF}:${PROJECT_REF}`]);
  const project = createHash('sha256').update(`${hostname()}\0${commonDir}`).digest('hex');
  const commit =
    (await git.commitOf(PROJECT_REF)) ?? (await writeJsonCommit(git, PROJECT_REF, { project }, []));
  await transferRemote?.push([PROJECT_REF], []);
  return commit;
}
