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
const FIELDS = 'url,state,body,headRefOid,isCrossRepository,mergeCommit';
const STATUSES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const;
const PULL_URL = /^https?:\/\/([^/\s]+)\/(\S+)\/pull\/(\d+)$/m;

const listingSchema = z.array(
  z.object({
    url: z.string(),
    state: z.enum(['OPEN', 'CLOSED', 'MERGED']).default('OPEN'),
    body: z.string().default(''),
    headRefOid: z.string().optional(),
    isCrossRepository: z.boolean().optional(),
    mergeCommit: z.object({ oid: z.string() }).nullish(),
  }),
);

export interface FoundPullRequest extends PullRequest {
  body: string;
  mergeCommit?: string;
}

/** GitHub's command, for the repository behind one remote. Whatever goes wrong is a NetworkError. */
export class Gh {
  private readonly repositoryFlags: string[];

  constructor(
    urls: RemoteUrls,
    private readonly call: CallOptions,
  ) {
    // Name the repository only among several remotes, where gh may pick the wrong one. Otherwise let gh find it,
    // since it also resolves ssh aliases.
    const repository = urls.isOneOfMany ? repositoryOf(urls.push) : undefined;
    this.repositoryFlags = repository === undefined ? [] : ['--repo', repository];
  }

  /** Newest first. Pull requests from a fork's branch of the same name are left out. */
  async pullRequestsFrom(branch: string): Promise<FoundPullRequest[]> {
    const output = await this.run([
      'pr',
      'list',
      ...this.repositoryFlags,
      '--head',
      branch,
      '--state',
      'all',
      '--json',
      FIELDS,
    ]);
    return parseListing(output)
      .filter(({ isCrossRepository }) => !isCrossRepository)
      .map(({ url, state, body, headRefOid, mergeCommit }) => ({
        url,
        status: STATUSES[state],
        body,
        head: headRefOid,
        mergeCommit: mergeCommit?.oid,
      }));
  }

  /** Returns the pull request's URL. */
  async create(head: string, base: string, title: string, body: string): Promise<string> {
    const options = ['--head', head, '--base', base, '--title', title, '--body-file', '-'];
    const url = PULL_URL.exec(
      await this.run(['pr', 'create', ...this.repositoryFlags, ...options], body),
    )?.[0];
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

  private run(args: string[], input?: string): Promise<string> {
    const { env, timeoutMs } = this.call;
    return runNetworkCommand('gh', args, {
      ...this.call,
      input,
      env: { ...env, ...QUIET },
      timeoutMs: Math.min(timeoutMs, TIMEOUT_MS),
    });
  }
}

/** `host/owner/name`, from a URL or from scp's form. */
export function repositoryOf(url: string): string | undefined {
  const [, host, path] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?([\w-][\w.-]*)(?::\d+\/|[:/])\/?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url) ??
    [];
  return host && url.includes(':') ? `${host}/${path}` : undefined;
}

function parseListing(output: string): z.infer<typeof listingSchema> {
  try {
    return listingSchema.parse(JSON.parse(output || '[]'));
  } catch {
    throw new NetworkError(`gh pr list printed no list of pull requests: ${output}`);
  }
}
