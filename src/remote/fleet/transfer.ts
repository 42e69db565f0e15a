import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { Coalescer } from '../../base/coalesce.js';
import type { Git } from '../../git/git.js';
import { readJsonCommit, writeJsonCommit } from '../../git/json-commit.js';
import type { Repository } from '../../git/repository.js';
import type { TransferRemote } from '../../git/transfer-remote.js';
import { type JobRef, type JobSpec, PROJECT_REF, parcelFolder } from '../protocol.js';

/** The supervisor's parcels. With no exchange, hosts fetch from and push to this very repository. */
export class Transfer {
  private readonly outgoing = new Set<string>();
  /** Their deletion rides on the next push. Until then they tell git what the remote has, which keeps that push small. */
  private readonly spent = new Set<string>();
  private readonly pushes = new Coalescer(() => this.push());
  private readonly fetches: Coalescer;
  private readonly orders: string;
  private readonly reports: string;

  constructor(
    private readonly git: Git,
    private readonly exchange: TransferRemote | undefined,
    private readonly run: string,
  ) {
    this.orders = parcelFolder(run, 'orders');
    this.reports = parcelFolder(run, 'reports');
    this.fetches = new Coalescer(async () => exchange?.fetch([`+${this.reports}/*:${this.reports}/*`]));
  }

  /** Throws a NetworkError if the remote does not take it. */
  async send(job: string, order: JobSpec, commits: string[]): Promise<JobRef> {
    const ref = `${this.orders}/${job}`;
    const parcel = await writeJsonCommit(this.git, ref, order, commits);
    await this.exchange?.uploadLargeFiles(commits);
    this.outgoing.add(ref);
    await this.pushes.run();
    return { run: this.run, job, parcel };
  }

  /** The jobs whose reports are here, after a look at the remote. */
  async collect(): Promise<string[]> {
    await this.fetches.run();
    const refs = (await this.list(this.reports)).filter((ref) => !this.spent.has(ref));
    return refs.map((ref) => ref.slice(this.reports.length + 1));
  }

  read(job: string): Promise<unknown> {
    return readJsonCommit(this.git, `${this.reports}/${job}`);
  }

  /** Call it once what a job brought is safe elsewhere. */
  async discard(job: string, hasReport: boolean): Promise<void> {
    const refs = [`${this.orders}/${job}`, ...(hasReport ? [`${this.reports}/${job}`] : [])];
    for (const ref of refs) this.spent.add(ref);
    await this.deleteHere(refs);
  }

  hurry(): void {
    this.exchange?.hurry();
  }

  /** Takes every order and every report that was read off the remote. */
  async clear(): Promise<void> {
    const orders = await this.list(this.orders);
    for (const ref of orders) this.spent.add(ref);
    await this.deleteHere(orders);
    await this.pushes.run();
  }

  private async push(): Promise<void> {
    const [outgoing, spent] = [[...this.outgoing], [...this.spent]];
    this.outgoing.clear();
    if (outgoing.length + spent.length === 0) return;
    await this.exchange?.push(outgoing, spent);
    // A fetch that was under way may have brought one of them back.
    await this.deleteHere(spent);
    for (const ref of spent) this.spent.delete(ref);
  }

  private async list(folder: string): Promise<string[]> {
    return (await this.git.run(['for-each-ref', '--format=%(refname)', folder])).split('\n').filter(Boolean);
  }

  private async deleteHere(refs: string[]): Promise<void> {
    if (refs.length === 0) return;
    await this.git.tryRun(['update-ref', '--stdin'], {
      input: refs.map((ref) => `delete ${ref}\n`).join(''),
    });
  }
}

/** The commit by which hosts know this project. The first supervisor to use a remote puts it there. */
export async function markProject(
  { git, commonDir }: Repository,
  exchange: TransferRemote | undefined,
): Promise<string> {
  if (await exchange?.lookUp(PROJECT_REF)) await exchange?.fetch([`+${PROJECT_REF}:${PROJECT_REF}`]);
  const project = createHash('sha256').update(`${hostname()}\0${commonDir}`).digest('hex');
  const commit =
    (await git.commitOf(PROJECT_REF)) ?? (await writeJsonCommit(git, PROJECT_REF, { project }, []));
  await exchange?.push([PROJECT_REF], []);
  return commit;
}
