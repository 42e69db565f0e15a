import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type CallOptions, NetworkError } from '../../git/network.js';
import { type GitHubRepository, runGh } from '../publish/gh.js';

/** GitHub's limits are by the hour, so a longer wait comes from a wrong clock. */
const MAX_WAIT_MS = 3_600_000;
const MIN_WAIT_MS = 1000;
const MAX_PAGES = 50;
const MAX_TRIES = 4;
const FIRST_PAUSE_MS = 500;
const NOT_LOGGED_IN = 4;

export const pageInfoSchema = z.object({
  hasNextPage: z.boolean().nullish(),
  endCursor: z.string().nullish(),
});

export interface Page<Node> {
  nodes: Node[];
  pageInfo?: z.infer<typeof pageInfoSchema> | null;
}

/** One page of a GraphQL connection. A node that the token may not see is null. */
export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return z.object({
    nodes: z.array(node.nullable()).transform((nodes) => nodes.filter((each): each is Node => each !== null)),
    pageInfo: pageInfoSchema.nullish(),
  });
}

/** A call that GitHub refused or did not answer. */
export class GitHubError extends NetworkError {
  readonly status: number | undefined;
  readonly isRateLimit: boolean;
  /** How long a rate limit lasts, if GitHub says. */
  readonly waitMs: number | undefined;

  constructor({ message, exitCode, output }: NetworkError) {
    super(message.replace(/^gh: /, ''), exitCode);
    const { head } = splitResponse(output);
    const header = (name: string): number =>
      Number(new RegExp(`^${name}: *(\\d+)\\s*$`, 'im').exec(head)?.[1]);
    this.status = Number(/^HTTP\S* (\d+)/.exec(head)?.[1]) || undefined;
    const untilReset =
      header('x-ratelimit-remaining') === 0 ? header('x-ratelimit-reset') * 1000 - Date.now() : NaN;
    const waitMs = header('retry-after') * 1000 || untilReset;
    this.waitMs = Number.isNaN(waitMs) ? undefined : Math.min(Math.max(waitMs, MIN_WAIT_MS), MAX_WAIT_MS);
    this.isRateLimit = this.waitMs !== undefined || this.status === 429 || /rate limit/i.test(message);
  }

  /** What was asked for does not exist. A repository that seems not to may only be hidden from the token. */
  get isGone(): boolean {
    return (
      this.status === 404 ||
      this.status === 410 ||
      /Could not resolve to an? (?!Repository)/.test(this.message)
    );
  }

  /** The same call may work later, with nothing changed on this side. */
  get isPassing(): boolean {
    if (this.isRateLimit) return true;
    const isRefused = this.status !== undefined && this.status >= 400 && this.status < 500;
    const isLoggedOut = this.exitCode === NOT_LOGGED_IN || this.message.includes('gh auth login');
    return (
      !isRefused &&
      !isLoggedOut &&
      !this.isGone &&
      !/doesn't exist on type|Could not resolve to a Repository/.test(this.message)
    );
  }
}

/** GitHub's API for one repository, through `gh`. Whatever goes wrong is a NetworkError. */
export class GitHubApi {
  private readonly deadline: number;

  /** Within `patienceMs` from now, a read that may work later is tried again. */
  constructor(
    readonly repository: GitHubRepository,
    private readonly call: CallOptions,
    patienceMs = 0,
  ) {
    this.deadline = performance.now() + patienceMs;
  }

  /** The query may use `$owner` and `$name`. */
  query<Value>(schema: z.ZodType<Value>, query: string, variables: object = {}): Promise<Value> {
    const { owner, name } = this.repository;
    return this.patiently(() => this.graphql(schema, query, { owner, name, ...variables }));
  }

  async graphql<Value>(schema: z.ZodType<Value>, query: string, variables: object): Promise<Value> {
    return parse(z.object({ data: schema }), await this.request('POST', 'graphql', { query, variables }))
      .data;
  }

  /** `path` starts from the repository's. */
  async get<Value>(schema: z.ZodType<Value>, path: string): Promise<Value> {
    return parse(schema, await this.text(path));
  }

  text(path: string): Promise<string> {
    return this.patiently(() => this.request('GET', this.pathOf(path)));
  }

  /** Never repeated here: a write that got no answer may have been made. */
  async write<Value>(
    schema: z.ZodType<Value>,
    method: 'POST' | 'PATCH',
    path: string,
    body: object,
  ): Promise<Value> {
    return parse(schema, await this.request(method, this.pathOf(path), body));
  }

  private pathOf(path: string): string {
    return `repos/${this.repository.owner}/${this.repository.name}/${path}`;
  }

  private async request(method: string, path: string, body?: object): Promise<string> {
    const { host } = this.repository;
    const flags = [...(host ? ['--hostname', host] : []), ...(body ? ['--input', '-'] : [])];
    const args = ['api', '--include', '--method', method, ...flags, path];
    try {
      return splitResponse(await runGh(args, this.call, body && JSON.stringify(body))).body;
    } catch (error) {
      throw error instanceof NetworkError ? new GitHubError(error) : error;
    }
  }

  private patiently<Value>(read: () => Promise<Value>): Promise<Value> {
    return retryUntil(this.deadline, read);
  }
}

/** Tries a read a few times, waiting as a rate limit asks, but starts no try after `deadline`. */
export async function retryUntil<Value>(deadline: number, read: () => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof GitHubError) || !error.isPassing) throw error;
      const waitMs = error.waitMs ?? FIRST_PAUSE_MS * 2 ** (tries - 1);
      const mayTry = error.isRateLimit || tries < MAX_TRIES;
      if (!mayTry || performance.now() + waitMs > deadline) throw error;
      await sleep(waitMs);
    }
  }
}

/** All nodes of a connection. Part of a list would read as if the rest had been closed, so too long a one is an error. */
export async function allPages<Node>(
  what: string,
  read: (endCursor: string | null) => Promise<Page<Node>>,
  first?: Page<Node>,
): Promise<Node[]> {
  let page = first ?? (await read(null));
  const nodes = [...page.nodes];
  for (let pages = 1; page.pageInfo?.hasNextPage && page.pageInfo.endCursor; pages++) {
    if (pages === MAX_PAGES) throw new NetworkError(`there are more than ${MAX_PAGES} pages of ${what}`);
    page = await read(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

function splitResponse(output: string): { head: string; body: string } {
  const gap = output.startsWith('HTTP/') ? /\r?\n\r?(?:\n|$)/.exec(output) : null;
  return gap
    ? { head: output.slice(0, gap.index), body: output.slice(gap.index + gap[0].length) }
    : { head: '', body: output };
}

/** The error quotes nothing of the answer, which may hold a stranger's words. */
function parse<Value>(schema: z.ZodType<Value>, body: string): Value {
  try {
    return schema.parse(JSON.parse(body));
  } catch (error) {
    const where =
      error instanceof z.ZodError ? `at ${error.issues[0]?.path.join('.') || 'its top'}` : 'as JSON';
    throw new NetworkError(`GitHub's answer could not be read ${where}`);
  }
}
