import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Tracker } from './github-tracker.js';
import type { Project } from './project.js';
import type { Remote } from './remote.js';

const HOST = 'github.localhost';
const TOKEN = 'dummy-token-for-tests';
const MAX_BODY_CHARACTERS = 65_536;

interface HttpResponse {
  status: number;
  headers?: Record<string, string>;
  body: unknown;
}

/** As GitHub refuses a GraphQL call once the hour's points are spent. */
export const rateLimit = (seconds: number): HttpResponse => ({
  status: 200,
  headers: {
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + seconds),
  },
  body: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded for user ID 1.' }] },
});

export const secondaryLimit = (seconds: number): HttpResponse => ({
  status: 403,
  headers: { 'retry-after': String(seconds) },
  body: { message: 'You have exceeded a secondary rate limit.' },
});

export const OUTAGE: HttpResponse = { status: 502, body: { message: 'Server Error' } };

/** As much of GitHub's API as the real `gh` needs for pull requests and issues. All of gh's traffic goes to its socket. */
export class GitHub {
  readonly pulls = [];
  /** The names of the operations so far. */
  readonly calls: string[] = [];
  /** Operations that get this error instead of an answer. */
  readonly errors: Record<string, string> = {};
  /** The owner of the repository that `team/project` is a fork of. */
  parent: string | undefined;
  readonly tracker: Tracker;
  /** Hears each call before it is carried out. A response that it returns is sent instead. */
  before: (name: string, variables) => HttpResponse | undefined = () => undefined;
  /** Hears each call once it has taken effect, and before `gh` is answered. */
  after: (name: string) => HttpResponse | undefined | Promise<undefined> = () => undefined;
  private readonly config: string;

  private constructor(
    project: Project,
    private readonly remote: Remote,
  ) {
    this.config = join(project.scratch, 'gh');
    this.tracker = new Tracker(this.pulls, remote);
  }

  static async serve(project: Project, remote: Remote) {
    const github = new GitHub(project, remote);
    const socket = join(project.scratch, 'github.sock');
    const server = createServer(async (request, response) => {
      const input = JSON.parse((await text(request)) || '{}');
      const isKnown = request.headers.authorization === `token ${TOKEN}`;
      const { status, headers, body }: HttpResponse = isKnown
        ? await github.answer(request, input)
        : { status: 401, body: { message: 'Bad credentials' } };
      const isText = typeof body === 'string';
      response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
      response.end(isText ? body : JSON.stringify(body));
    });
    await once(server.listen(socket), 'listening');
    onTestFinished(() => void server.close());

    mkdirSync(github.config);
    writeFileSync(join(github.config, 'config.yml'), `http_unix_socket: ${socket}\n`);
    github.logIn(TOKEN);
    Object.assign(project.env, { GH_CONFIG_DIR: github.config, GH_HOST: HOST, GH_NO_UPDATE_NOTIFIER: '1' });
    project.provide('gh');
    remote.overSsh(`git@${HOST}:team/project.git`);
    return github;
  }

  /** With no token, it logs out. */
  logIn(token?: string) {
    const hosts = token ? `${HOST}:\n  user: tester\n  oauth_token: ${token}\n` : '';
    writeFileSync(join(this.config, 'hosts.yml'), hosts);
  }

  /** Squashes it onto its base, and deletes its branch. */
  merge(pull) {
    const { remote } = this;
    pull.headRefOid = remote.tip(pull.headRefName);
    remote.other('fetch', '--quiet');
    const oid = remote.other(
      'commit-tree',
      '-p',
      remote.tip(pull.baseRefName),
      '-m',
      pull.title,
      `${pull.headRefOid}^{tree}`,
    );
    remote.other(
      'push',
      '--quiet',
      'origin',
      `${oid}:refs/heads/${pull.baseRefName}`,
      `:${pull.headRefName}`,
    );
    Object.assign(pull, { state: 'MERGED', mergeCommit: { oid } });
  }

  /** A GraphQL call is named by its operation, and any other by its method. */
  private async answer({ method, url }, input): Promise<HttpResponse> {
    const name = /^\s*(?:query|mutation) (\w+)/m.exec(input.query)?.[1] ?? method;
    this.calls.push(name);
    const refusal = this.before(name, input.variables);
    if (refusal) return refusal;
    const response =
      input.query || url.includes('/pulls/')
        ? { status: 200, body: this.answerWithData(name, url, input) }
        : this.tracker.rest(method, url, input);
    return (await this.after(name)) ?? response;
  }

  private answerWithData(name: string, url: string, { query, variables, body }) {
    if (name === 'PATCH') return this.setBody(this.pulls[Number(url.split('/').at(-1)) - 1], body);
    try {
      if (this.errors[name]) throw new Error(this.errors[name]);
      return { data: this.tracker.resolve(name, query, variables) ?? this.resolve(name, variables) };
    } catch (error) {
      return { errors: [{ message: error.message }] };
    }
  }

  private resolve(name: string, variables) {
    const from = (head: string) =>
      this.pulls
        .filter((pull) => pull.headRefName === head && pull.url.includes(`/${variables.owner}/`))
        .reverse();
    const page = (nodes) => ({
      repository: { pullRequests: { totalCount: nodes.length, nodes, pageInfo: {} } },
    });
    switch (name) {
      case 'RepositoryInfo':
        return {
          repository: {
            id: variables.owner,
            name: 'project',
            owner: { login: variables.owner },
            url: `https://${HOST}/${variables.owner}/project`,
            parent:
              this.parent && variables.owner === 'team'
                ? { name: 'project', owner: { login: this.parent } }
                : null,
            viewerPermission: 'WRITE',
            defaultBranchRef: { name: 'main' },
          },
        };
      case 'PullRequestList':
        return page(from(variables.headBranch));
      case 'PullRequestForBranch':
        return page(from(variables.headRefName));
      case 'PullRequestByNumber':
        return { repository: { pullRequest: this.pulls[variables.pr_number - 1] } };
      case 'PullRequestProjectItems':
        return { repository: { pullRequest: { projectItems: { nodes: [], pageInfo: {} } } } };
      case 'PullRequestCreate':
        return { createPullRequest: { pullRequest: this.create(variables.input) } };
      case 'PullRequestUpdate':
        this.setBody(
          this.pulls.find(({ id }) => id === variables.input.pullRequestId),
          variables.input.body,
        );
        return { updatePullRequest: { __typename: 'UpdatePullRequestPayload' } };
      default:
        throw new Error(`the stand-in does not know ${name}`);
    }
  }

  /** Unlike GitHub it allows a second one from the same branch, so that a test would see it. */
  private create({ repositoryId: owner, headRefName: head, baseRefName, title, body }) {
    const { remote } = this;
    const [headRefName, headOwner = owner] = head.split(':').reverse();
    if (headOwner !== 'team') throw new Error('Head ref must be a branch');
    const origin = { isCrossRepository: owner !== headOwner, headRepositoryOwner: { login: headOwner } };
    if (!remote.tip(headRefName) || !remote.tip(baseRefName))
      throw new Error('Head and base ref must be branches');
    if (!remote.git('rev-list', `${baseRefName}..${headRefName}`))
      throw new Error('No commits between the branches');
    const number = this.pulls.length + 1;
    const url = `https://${HOST}/${owner}/project/pull/${number}`;
    const pull = this.setBody(
      { id: `PR${number}`, number, url, state: 'OPEN', headRefName, baseRefName, title, ...origin },
      body,
    );
    this.pulls.push(pull);
    return pull;
  }

  private setBody(pull, body: string) {
    if (body.length > MAX_BODY_CHARACTERS) throw new Error('Body is too long');
    return Object.assign(pull, { body });
  }
}
