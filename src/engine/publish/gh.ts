import { z } from 'zod';
import type { PullRequest } from '../../core/publish/events.js';
import { type CallOptions, NetworkError, runNetworkCommand } from '../../git/network.js';
import type { RemoteUrls } from '../../git/remote.js';

const TIMEOUT_MS = 30_000;
const QUIET = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '0',
  GH_FORCE_TTY: '',
  GH_DEBUG: '0',
};
const FIELDS = 'url,state,body,headRefOid,isCrossRepository,headRepositoryOwner,mergeCommit';
export const STATUSES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const;
const PULL_URL = /^https?:\/\/([^/\s]+)\/(\S+)\/pull\/(\d+)$/m;

const ownerSchema = z.object({ login: z.string() });
const namedSchema = z.object({ name: z.string(), owner: ownerSchema });
const repositorySchema = namedSchema.extend({ url: z.string().optional(), parent: namedSchema.nullish() });

const listingSchema = z.array(
  z.object({
    url: z.string(),
    state: z.enum(['OPEN', 'CLOSED', 'MERGED']).default('OPEN'),
    body: z.string().default(''),
    headRefOid: z.string().optional(),
    isCrossRepository: z.boolean().optional(),
    headRepositoryOwner: ownerSchema.nullish(),
    mergeCommit: z.object({ oid: z.string() }).nullish(),
  }),
);

export interface FoundPullRequest extends PullRequest {
  body: string;
  mergeCommit?: string;
}

export interface GitHubRepository {
  /** Absent: gh's default. */
  host?: string;
  owner: string;
  name: string;
}

/** Where a fork's pull requests go. */
interface Upstream {
  flags: string[];
  forkOwner: string;
}

/** GitHub's command, for the repository behind one remote. Whatever goes wrong is a NetworkError. */
export class Gh {
  private readonly repository: string | undefined;
  private upstream: Promise<Upstream | undefined> | undefined;

  /** `chosen` is from `chosenRepository`. Without it, a fork's pull requests go to its parent. */
  constructor(
    private readonly urls: RemoteUrls,
    private readonly chosen: string | undefined,
    private readonly call: CallOptions,
  ) {
    // Name the repository only where gh may pick another. Otherwise let gh find it, since it also resolves ssh aliases.
    const isAmbiguous = urls.isOneOfMany || (chosen !== undefined && chosen !== 'own');
    this.repository = isAmbiguous ? repositoryOf(urls.push) : undefined;
  }

  /** Newest first, upstream and then in the repository itself. Those from other forks' branches are left out. */
  async pullRequestsFrom(branch: string): Promise<FoundPullRequest[]> {
    const own = (await this.list(this.ownFlags(), branch)).filter(
      ({ isCrossRepository }) => !isCrossRepository,
    );
    const upstream = await this.findUpstream();
    const sent = (upstream ? await this.list(upstream.flags, branch) : []).filter(
      ({ isCrossRepository, headRepositoryOwner }) =>
        isCrossRepository && headRepositoryOwner?.login === upstream?.forkOwner,
    );
    return [...sent, ...own].map(({ url, state, body, headRefOid, mergeCommit }) => ({
      url,
      status: STATUSES[state],
      body,
      head: headRefOid,
      mergeCommit: mergeCommit?.oid,
    }));
  }

  /** Returns the pull request's URL. */
  async create(branch: string, base: string, title: string, body: string): Promise<string> {
    const upstream = await this.findUpstream();
    const head = upstream ? `${upstream.forkOwner}:${branch}` : branch;
    const options = ['--head', head, '--base', base, '--title', title, '--body-file', '-'];
    const output = await this.run(
      ['pr', 'create', ...(upstream?.flags ?? this.ownFlags()), ...options],
      body,
    );
    const url = PULL_URL.exec(output)?.[0];
    if (url === undefined) throw new NetworkError('gh pr create printed no URL');
    return url;
  }

  async edit(url: string, body: string): Promise<void> {
    try {
      await this.run(['pr', 'edit', url, '--body-file', '-'], body);
    } catch (error) {
      // `pr edit` also reads projects and reviewers, which a server or a narrow token may refuse.
      const [, host, repository, number] = PULL_URL.exec(url) ?? [];
      if (!(error instanceof NetworkError) || !error.message.includes('GraphQL') || !host) throw error;
      const path = `repos/${repository}/pulls/${number}`;
      await this.run(
        ['api', '--hostname', host, '--method', 'PATCH', path, '--input', '-'],
        JSON.stringify({ body }),
      );
    }
  }

  /** The repository that pull requests go to. */
  async homeRepository(): Promise<GitHubRepository> {
    const { host, own, base } = await this.view();
    const [owner = '', name = ''] = (this.chosen === 'own' ? own : base).split('/');
    return { host, owner, name };
  }

  private ownFlags(): string[] {
    return this.repository === undefined ? [] : ['--repo', this.repository];
  }

  private async list(flags: string[], branch: string): Promise<z.infer<typeof listingSchema>> {
    const filter = ['--head', branch, '--state', 'all', '--limit', '100'];
    const output = await this.run(['pr', 'list', ...flags, ...filter, '--json', FIELDS]);
    return parseOutput(listingSchema, output || '[]', 'gh pr list printed no list of pull requests');
  }

  private findUpstream(): Promise<Upstream | undefined> {
    this.upstream ??= this.chosen === 'own' ? Promise.resolve(undefined) : this.askForUpstream();
    return this.upstream;
  }

  private async askForUpstream(): Promise<Upstream | undefined> {
    const { host, own, base } = await this.view();
    if (base.toLowerCase() === own.toLowerCase()) return undefined;
    return { flags: ['--repo', host ? `${host}/${base}` : base], forkOwner: own.split('/')[0] ?? '' };
  }

  /** The repository itself and the one that its pull requests go to, each as `owner/name`. */
  private async view(): Promise<{ host: string | undefined; own: string; base: string }> {
    const named = this.repository === undefined ? [] : [this.repository];
    const output = await this.run(['repo', 'view', ...named, '--json', 'name,owner,parent,url']);
    const { name, owner, parent, url } = parseOutput(
      repositorySchema,
      output,
      'gh repo view printed no repository',
    );
    const own = `${owner.login}/${name}`;
    const base = parent ? (this.chosen ?? `${parent.owner.login}/${parent.name}`) : own;
    return { host: repositoryOf(url || this.urls.push)?.split('/')[0], own, base };
  }

  private run(args: string[], input?: string): Promise<string> {
    return runGh(args, this.call, input);
  }
}

export function runGh(args: string[], call: CallOptions, input?: string): Promise<string> {
  return runNetworkCommand('gh', args, {
    ...call,
    input,
    env: { ...call.env, ...QUIET },
    timeoutMs: Math.min(call.timeoutMs, TIMEOUT_MS),
  });
}

export function parsePullUrl(url: string): { repository: GitHubRepository; number: number } | undefined {
  const [, host, path = '', number] = PULL_URL.exec(url) ?? [];
  const [owner, name] = path.split('/');
  return owner && name ? { repository: { host, owner, name }, number: Number(number) } : undefined;
}

/** `host/owner/name`, from a URL or from scp's form. */
export function repositoryOf(url: string): string | undefined {
  const [, host, path] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?([\w-][\w.-]*)(?::\d+\/|[:/])\/?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url) ??
    [];
  return host && url.includes(':') ? `${host}/${path}` : undefined;
}

function parseOutput<Value>(schema: z.ZodType<Value>, output: string, problem: string): Value {
  try {
    return schema.parse(JSON.parse(output));
  } catch {
    throw new NetworkError(`${problem}: ${output}`);
  }
}
