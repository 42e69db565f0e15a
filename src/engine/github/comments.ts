import { z } from 'zod';
import { stripControlCodes } from '../../base/text.js';
import { markerOf, withoutMarker } from '../../core/github/text.js';
import { allPages, type GitHubApi, type Page, pageOf } from './api.js';
import { AUTHORSHIP_FIELDS, authorshipSchema, loginOf, type Trust } from './trust.js';

const MAX_DISCUSSION_CHARACTERS = 20_000;

export const COMMENT_FIELDS = `id url body createdAt isMinimized viewerDidAuthor ${AUTHORSHIP_FIELDS}`;
export const PAGE_FIELDS = 'pageInfo { hasNextPage endCursor }';

export const commentSchema = authorshipSchema.extend({
  id: z.string(),
  url: z.string().nullish(),
  body: z.string(),
  createdAt: z.string().nullish(),
  isMinimized: z.boolean().nullish(),
  viewerDidAuthor: z.boolean().nullish(),
  /** Of a review comment: `PENDING` while it is a draft. */
  state: z.string().nullish(),
  diffHunk: z.string().nullish(),
});
export type RawComment = z.infer<typeof commentSchema>;

/** A comment by someone who is trusted, or by the fleet. No other gets this far. */
export interface Comment {
  id: string;
  url: string | undefined;
  author: string;
  /** Empty for one of the fleet's whose words are not trusted. */
  text: string;
  at: number;
  /** Set if the fleet wrote it. */
  key: string | undefined;
}

/** The comments under an issue or a pull request, oldest first. `first` is their first page, if that is at hand. */
export function readComments(
  api: GitHubApi,
  kind: 'issue' | 'pullRequest',
  number: number,
  first?: Page<RawComment>,
): Promise<RawComment[]> {
  const query = `query Comments($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
    repository(owner: $owner, name: $name) { ${kind}(number: $number) {
      comments(first: 100, after: $endCursor) { ${PAGE_FIELDS} nodes { ${COMMENT_FIELDS} } } } } }`;
  const subject = z.object({ comments: pageOf(commentSchema) });
  const schema = z.union([
    z.object({ issue: subject }).transform(({ issue }) => issue),
    z.object({ pullRequest: subject }).transform(({ pullRequest }) => pullRequest),
  ]);
  const read = async (endCursor: string | null): Promise<Page<RawComment>> =>
    (await api.query(z.object({ repository: schema }), query, { number, endCursor })).repository.comments;
  return allPages(`comments on #${number}`, read, first);
}

/** Drops all that strangers wrote or edited. A stranger can copy a marker, so that alone makes no comment the fleet's. */
export async function vetComments(api: GitHubApi, trust: Trust, comments: RawComment[]): Promise<Comment[]> {
  const vet = async (comment: RawComment): Promise<Comment[]> => {
    const { id, url, body, author, createdAt, isMinimized, viewerDidAuthor, state } = comment;
    const key = markerOf(body);
    const isTrusted = (await trust.doubtText(api, comment)) === undefined;
    const isShown = isTrusted && !isMinimized && state !== 'PENDING';
    const text = isShown ? stripControlCodes(withoutMarker(body)) : '';
    const isKept = key === undefined ? text !== '' : isTrusted || viewerDidAuthor;
    const at = Date.parse(createdAt ?? '');
    return isKept ? [{ id, url: url ?? undefined, author: loginOf(author), text, at, key }] : [];
  };
  return (await Promise.all(comments.map(vet))).flat();
}

/** For a prompt. One of the fleet's comments is kept only to explain the reply after it. The oldest go if it is long. */
export function discussionOf(comments: Comment[]): string {
  const parts = comments.flatMap(({ author, text, key }, index) => {
    if (key === undefined) return `${author} wrote:\n${text}`;
    const next = comments[index + 1];
    return text && next && next.key === undefined ? `An earlier run of the fleet wrote:\n${text}` : [];
  });
  let used = 0;
  const tooOld = parts.findLastIndex((part, index) => {
    used += part.length;
    return used > MAX_DISCUSSION_CHARACTERS && index < parts.length - 1;
  });
  return [...(tooOld >= 0 ? ['(Earlier comments are left out.)'] : []), ...parts.slice(tooOld + 1)].join(
    '\n\n',
  );
}
