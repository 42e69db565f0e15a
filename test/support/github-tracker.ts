import type { Remote } from './remote.js';

/** The login that the tests' token belongs to. */
export const VIEWER = 'maintainer';
const URL = 'https://github.localhost/team/project';
/** Pull requests are numbered from 1, and share their numbers with issues. */
const FIRST_ISSUE = 101;
const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };

const actor = (login?: string) =>
  login && { __typename: login.endsWith('[bot]') ? 'Bot' : 'User', login: login.replace('[bot]', '') };

const authorship = ({ by = VIEWER, editor = undefined }) => ({
  author: actor(by),
  editor: actor(editor) ?? null,
  lastEditedAt: editor ? new Date().toISOString() : null,
});

function page(all, size: number, cursor?: string) {
  const start = Number(cursor ?? 0);
  const end = start + size;
  return {
    nodes: all.slice(start, end),
    pageInfo: { hasNextPage: end < all.length, endCursor: String(end) },
  };
}

/** The issues, comments, review threads and checks of the stand-in for GitHub. */
export class Tracker {
  readonly issues = [];
  readonly threads = [];
  /** The comments under the pull request. */
  readonly pull = { comments: [] };
  readonly permissions: Record<string, string> = { maintainer: 'admin', reviewer: 'write', stranger: 'read' };
  /** The check runs on a commit. One with a `log` is a job of Actions. */
  checksOn: (commit: string) => { name: string; conclusion: string | null; log?: string }[] = () => [];
  statusesOn: (commit: string) => object[] = () => [];
  private readonly logs: string[] = [];
  private lastComment = 0;
  private scanned: string | undefined;

  constructor(
    private readonly pulls,
    private readonly remote: Remote,
  ) {}

  /** `fields` may hold `by`, `editor`, `renamedBy`, `body`, `labels`, `state`, `subIssues` and `blockedBy`. */
  open(title: string, fields = {}) {
    const number = FIRST_ISSUE + this.issues.length;
    const defaults = {
      body: '',
      state: 'OPEN',
      labels: ['ready'],
      comments: [],
      subIssues: [],
      blockedBy: [],
    };
    const issue = { number, title, ...defaults, ...fields };
    this.issues.push(issue);
    return issue;
  }

  reopen(issue) {
    Object.assign(issue, { state: 'OPEN', reopenedAt: new Date().toISOString() });
  }

  /** On an issue, a thread or `pull`. */
  comment(subject, by: string, body: string, editor?: string) {
    const id = `C${++this.lastComment}`;
    const facts = {
      id,
      url: `${URL}#${id}`,
      createdAt: new Date().toISOString(),
      viewerDidAuthor: by === VIEWER,
    };
    subject.comments.push({ ...facts, body, diffHunk: '@@ -0,0 +1 @@\n+a', ...authorship({ by, editor }) });
    return subject.comments.at(-1);
  }

  review(by: string, body: string, path = 'a.txt') {
    const thread = { id: `T${this.threads.length + 1}`, isResolved: false, path, line: 1, comments: [] };
    this.comment(thread, by, body);
    this.threads.push(thread);
    return thread;
  }

  /** Closes the issues that new commits on the default branch name after a closing keyword, as a push does. */
  notePushes() {
    const tip = this.remote.tip();
    if (tip === this.scanned) return;
    const messages = this.remote.git('log', '--format=%B', this.scanned ? `${this.scanned}..${tip}` : tip);
    for (const [, number] of messages.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#(\d+)/gi))
      Object.assign(this.issue(number) ?? {}, { state: 'CLOSED' });
    this.scanned = tip;
  }

  /** Undefined for an operation that is not about these. */
  resolve(name: string, query: string, { label, number, endCursor, id, input }) {
    const labelled = this.issues.filter(({ labels }) => labels.includes(label));
    switch (name) {
      case 'Issues': {
        this.notePushes();
        const open = labelled.filter(({ state }) => state === 'OPEN');
        return {
          repository: {
            issues: page(
              open.map((issue) => this.node(issue)),
              100,
              endCursor,
            ),
          },
        };
      }
      case 'LabelInUse':
        return {
          repository: {
            issues: page(
              labelled.map(({ number }) => ({ number })),
              1,
            ),
          },
        };
      case 'Comments':
        if (query.includes('pullRequest('))
          return { repository: { pullRequest: { comments: page(this.pull.comments, 100, endCursor) } } };
        return { repository: { issue: { comments: page(this.issue(number).comments, 100, endCursor) } } };
      case 'ReviewThreads': {
        const { state, headRefName, headRefOid = this.remote.tip(headRefName) } = this.pulls[number - 1];
        const threads = this.threads.map((thread) => ({ ...thread, comments: page(thread.comments, 50) }));
        return {
          repository: { pullRequest: { state, headRefOid, reviewThreads: page(threads, 100, endCursor) } },
        };
      }
      case 'ThreadComments':
        return { node: { comments: page(this.thread(id).comments, 100, endCursor) } };
      case 'ThreadReply': {
        const comment = this.comment(this.thread(input.pullRequestReviewThreadId), VIEWER, input.body);
        return { addPullRequestReviewThreadReply: { comment } };
      }
      default:
        return undefined;
    }
  }

  rest(method: string, url: string, input) {
    const route = `${method} ${url.replace(/^.*\/repos\/team\/project\/|\?.*/g, '')}`;
    const [, name = ''] = route.split('/').slice(route.includes('actions') ? 1 : 0);
    const ok = (body: unknown) => ({ status: 200, body });
    if (/^GET collaborators\/.*\/permission$/.test(route))
      return name in this.permissions ? ok({ permission: this.permissions[name] }) : NOT_FOUND;
    if (/^GET commits\/\w+\/check-runs$/.test(route))
      return ok({ check_runs: this.checksOn(name).map((check) => this.checkRun(check)) });
    if (/^GET commits\/\w+\/status$/.test(route)) return ok({ statuses: this.statusesOn(name) });
    if (/^GET actions\/jobs\/\d+\/logs$/.test(route))
      return { status: 302, headers: { location: `/logs/${name}` }, body: '' };
    if (url.startsWith('/logs/')) return ok(this.logs[Number(url.split('/').at(-1))]);
    if (route === 'POST issues')
      return ok({ html_url: `${URL}/issues/${this.open(input.title, input).number}` });
    if (/^POST issues\/\d+\/comments$/.test(route))
      return ok({ html_url: this.comment(this.issue(name) ?? this.pull, VIEWER, input.body).url });
    if (/^PATCH issues\/\d+$/.test(route) && input.state === 'open') this.reopen(this.issue(name));
    if (/^(GET|PATCH) issues\/\d+$/.test(route)) return ok({ state: this.issue(name).state.toLowerCase() });
    return NOT_FOUND;
  }

  private issue(number: number | string) {
    return this.issues[Number(number) - FIRST_ISSUE];
  }

  private thread(id: string) {
    return this.threads.find((thread) => thread.id === id);
  }

  private checkRun({ name, conclusion, log = undefined }) {
    const id = this.logs.push(log ?? '') - 1;
    return {
      id,
      name,
      conclusion,
      app: { slug: log === undefined ? 'other-app' : 'github-actions' },
      output: {},
    };
  }

  private node(issue) {
    const { number, title, body, comments, renamedBy, reopenedAt, subIssues, blockedBy } = issue;
    const links = (others) => ({
      nodes: others.map(({ number, state, repository = 'team/project' }) => ({
        number,
        state,
        repository: { nameWithOwner: repository },
      })),
    });
    return {
      ...{ number, title, body, ...authorship(issue) },
      comments: page(comments, 20),
      timelineItems: { nodes: renamedBy ? [{ actor: actor(renamedBy) }] : [] },
      reopenings: { nodes: reopenedAt ? [{ createdAt: reopenedAt }] : [] },
      subIssues: links(subIssues),
      blockedBy: links(blockedBy),
    };
  }
}
