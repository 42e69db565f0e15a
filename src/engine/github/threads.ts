import { z } from 'zod';
import type { PullRequest } from '../../core/publish/events.js';
import { STATUSES } from '../publish/gh.js';
import { allPages, type GitHubApi, type Page, pageOf } from './api.js';
import {
  COMMENT_FIELDS,
  type Comment,
  commentSchema,
  PAGE_FIELDS,
  type RawComment,
  vetComments,
} from './comments.js';
import type { Trust } from './trust.js';

export interface Thread {
  id: string;
  isResolved: boolean;
  path: string;
  line: number | undefined;
  /** The lines of the pull request that it is about. */
  hunk: string;
  comments: Comment[];
  /** Some of its comments are not trusted, and are not in `comments`. */
  isPartial: boolean;
}

const COMMENTS = `${PAGE_FIELDS} nodes { ${COMMENT_FIELDS} state diffHunk }`;

const THREADS = `query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    state headRefOid
    reviewThreads(first: 100, after: $endCursor) {
      ${PAGE_FIELDS} nodes { id isResolved path line originalLine comments(first: 50) { ${COMMENTS} } } } } } }`;

const MORE_COMMENTS = `query ThreadComments($id: ID!, $endCursor: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $endCursor) { ${COMMENTS} } } } }`;

const REPLY = `mutation ThreadReply($input: AddPullRequestReviewThreadReplyInput!) {
  addPullRequestReviewThreadReply(input: $input) { comment { url } } }`;

const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string().nullish(),
  line: z.number().nullish(),
  originalLine: z.number().nullish(),
  comments: pageOf(commentSchema),
});

const pullRequestSchema = z.object({
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  headRefOid: z.string().nullish(),
  reviewThreads: pageOf(threadSchema),
});

/** A pull request's review threads, oldest first, and how it stands. */
export async function readThreads(
  api: GitHubApi,
  trust: Trust,
  number: number,
): Promise<Omit<PullRequest, 'url'> & { threads: Thread[] }> {
  const schema = z.object({ repository: z.object({ pullRequest: pullRequestSchema }) });
  const read = async (endCursor: string | null): Promise<z.infer<typeof pullRequestSchema>> =>
    (await api.query(schema, THREADS, { number, endCursor })).repository.pullRequest;
  const { state, headRefOid, reviewThreads } = await read(null);
  const all = await allPages(
    'review threads',
    async (cursor) => (await read(cursor)).reviewThreads,
    reviewThreads,
  );
  const threads: Thread[] = [];
  for (const { id, isResolved, path, line, originalLine, comments: first } of all) {
    const raw = await allPages('comments in a thread', (cursor) => moreComments(api, id, cursor), first);
    const comments = await vetComments(api, trust, raw);
    threads.push({
      id,
      isResolved,
      path: path ?? '',
      line: line ?? originalLine ?? undefined,
      hunk: raw[0]?.diffHunk ?? '',
      comments,
      isPartial: comments.length < raw.length,
    });
  }
  return { status: STATUSES[state], head: headRefOid ?? undefined, threads };
}

/** Returns the reply's URL. */
export async function replyInThread(
  api: GitHubApi,
  thread: string,
  body: string,
): Promise<string | undefined> {
  const reply = z.object({ comment: z.object({ url: z.string().nullish() }).nullish() });
  const schema = z.object({ addPullRequestReviewThreadReply: reply });
  const answer = await api.graphql(schema, REPLY, { input: { pullRequestReviewThreadId: thread, body } });
  return answer.addPullRequestReviewThreadReply.comment?.url ?? undefined;
}

async function moreComments(api: GitHubApi, id: string, endCursor: string | null): Promise<Page<RawComment>> {
  const schema = z.object({ node: z.object({ comments: pageOf(commentSchema) }) });
  return (await api.graphql(schema, MORE_COMMENTS, { id, endCursor })).node.comments;
}
