import { z } from 'zod';
import { allPages, type GitHubApi, GitHubError, pageOf } from './api.js';
import {
  COMMENT_FIELDS,
  type Comment,
  commentSchema,
  PAGE_FIELDS,
  readComments,
  vetComments,
} from './comments.js';
import { ACTOR_FIELDS, AUTHORSHIP_FIELDS, actorSchema, authorshipSchema, type Trust } from './trust.js';

/** An issue that another waits for: one that blocks it, or one of its sub-issues. */
export interface Link {
  number: number;
  /** As `owner/name`, if it is not the plan's. */
  repository?: string;
  isOpen: boolean;
}

/** An open issue with the plan's label. */
export interface Issue {
  number: number;
  /** Its words, or else why they are not trusted. */
  text: { title: string; body: string } | { doubt: string };
  comments: Comment[];
  links: Link[];
  /** When it was last reopened, or 0. */
  reopenedAt: number;
}

export interface IssueList {
  issues: Issue[];
  warnings: string[];
}

export const ISSUES_PER_PAGE = 100;

// An issue has at most 100 sub-issues and 50 blockers, so these need no paging.
const LINK = 'nodes { number state repository { nameWithOwner } }';
const LINK_FIELDS = {
  subIssues: `subIssues(first: 100) { ${LINK} }`,
  blockedBy: `blockedBy(first: 50) { ${LINK} }`,
};

const linksSchema = pageOf(
  z.object({
    number: z.number(),
    state: z.string(),
    repository: z.object({ nameWithOwner: z.string() }).nullish(),
  }),
).nullish();

const issueSchema = authorshipSchema.extend({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  comments: pageOf(commentSchema).nullish(),
  timelineItems: pageOf(z.object({ actor: actorSchema })).nullish(),
  reopenings: pageOf(z.object({ createdAt: z.string().nullish() })).nullish(),
  subIssues: linksSchema,
  blockedBy: linksSchema,
});
type RawIssue = z.infer<typeof issueSchema>;

/** The open issues with this label, oldest first. */
export async function readIssues(api: GitHubApi, trust: Trust, label: string): Promise<IssueList> {
  const { raw, warnings } = await listIssues(api, label, Object.entries(LINK_FIELDS));
  const issues: Issue[] = [];
  // An issue that is labelled while the pages are read may move another onto a second page.
  for (const issue of new Map(raw.map((each) => [each.number, each])).values())
    issues.push(await vetIssue(api, trust, issue));
  return { issues: issues.sort((a, b) => a.number - b.number), warnings };
}

/** Whether any issue has the label, be it closed. */
export async function isLabelInUse(api: GitHubApi, label: string): Promise<boolean> {
  const query = `query LabelInUse($owner: String!, $name: String!, $label: String!) {
    repository(owner: $owner, name: $name) {
      issues(first: 1, labels: [$label], states: [OPEN, CLOSED]) { nodes { number } } } }`;
  const schema = z.object({ repository: z.object({ issues: pageOf(z.object({})) }) });
  return (await api.query(schema, query, { label })).repository.issues.nodes.length > 0;
}

/** Whether the issue is closed as done, rather than open or dropped. */
export async function isCompleted(api: GitHubApi, number: number): Promise<boolean> {
  const schema = z.object({ state: z.string(), state_reason: z.string().nullish() });
  const { state, state_reason: reason } = await api.get(schema, `issues/${number}`);
  return state === 'closed' && (reason ?? 'completed') === 'completed';
}

/** An older Enterprise server lacks one kind of link, or both. */
async function listIssues(
  api: GitHubApi,
  label: string,
  links: [name: string, fields: string][],
): Promise<{ raw: RawIssue[]; warnings: string[] }> {
  const query = `query Issues($owner: String!, $name: String!, $label: String!, $endCursor: String) {
    repository(owner: $owner, name: $name) {
      issues(first: ${ISSUES_PER_PAGE}, after: $endCursor, labels: [$label], states: OPEN, orderBy: {field: CREATED_AT, direction: ASC}) {
        ${PAGE_FIELDS}
        nodes {
          number title body ${AUTHORSHIP_FIELDS}
          comments(first: 20) { ${PAGE_FIELDS} nodes { ${COMMENT_FIELDS} } }
          timelineItems(last: 1, itemTypes: [RENAMED_TITLE_EVENT]) {
            nodes { ... on RenamedTitleEvent { actor ${ACTOR_FIELDS} } } }
          reopenings: timelineItems(last: 1, itemTypes: [REOPENED_EVENT]) {
            nodes { ... on ReopenedEvent { createdAt } } }
          ${links.map(([, fields]) => fields).join('\n')} } } } }`;
  const schema = z.object({ repository: z.object({ issues: pageOf(issueSchema) }) });
  try {
    const raw = await allPages(
      `issues with the label ${label}`,
      async (endCursor) => (await api.query(schema, query, { label, endCursor })).repository.issues,
    );
    return { raw, warnings: [] };
  } catch (error) {
    const [unknown] =
      links.find(
        ([name]) => error instanceof GitHubError && error.message.includes(`'${name}' doesn't exist`),
      ) ?? [];
    if (unknown === undefined) throw error;
    const rest = links.filter(([name]) => name !== unknown);
    const { raw, warnings } = await listIssues(api, label, rest);
    return {
      raw,
      warnings: [`This GitHub server has no ${unknown} links, so they give no order`, ...warnings],
    };
  }
}

async function vetIssue(api: GitHubApi, trust: Trust, issue: RawIssue): Promise<Issue> {
  const { number, title, body, comments, timelineItems, reopenings, subIssues, blockedBy } = issue;
  const renaming = timelineItems?.nodes.at(-1);
  const doubt =
    (await trust.doubtText(api, issue)) ??
    (renaming && (await trust.doubt(api, renaming.actor, 'last renamed')));
  const own = `${api.repository.owner}/${api.repository.name}`.toLowerCase();
  const links = [...(subIssues?.nodes ?? []), ...(blockedBy?.nodes ?? [])].map(
    ({ number, state, repository }): Link => ({
      number,
      repository: repository?.nameWithOwner.toLowerCase() === own ? undefined : repository?.nameWithOwner,
      isOpen: state === 'OPEN',
    }),
  );
  return {
    number,
    text: doubt === undefined ? { title, body: body ?? '' } : { doubt },
    comments: await vetComments(
      api,
      trust,
      await readComments(api, 'issue', number, comments ?? { nodes: [] }),
    ),
    links,
    reopenedAt: Date.parse(reopenings?.nodes.at(-1)?.createdAt ?? '') || 0,
  };
}
