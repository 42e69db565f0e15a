import { isDeepStrictEqual } from 'node:util';
import { landedComment } from '../../core/github/comments.js';
import type { Feedback } from '../../core/github/events.js';
import { feedbackRoom, openQuestions, replyKey, unrepliedItems } from '../../core/github/queries.js';
import { isLanding } from '../../core/green-line/queries.js';
import type { Item } from '../../core/plan/item.js';
import type { State } from '../../core/state.js';
import { type CallOptions, NetworkError } from '../../git/network.js';
import type { RunContext } from '../context.js';
import type { Recorder } from '../journal/recorder.js';
import { parsePullUrl } from '../publish/gh.js';
import { GitHubApi } from './api.js';
import { type Check, digestCheck, groupChecks, readChecks } from './checks.js';
import {
  ask,
  type Conversation,
  conversationUnder,
  settleComment,
  takeAnswer,
  textOf,
} from './conversation.js';
import { idOfCheck, idOfThread, itemOfCheck, itemOfThread } from './feedback-items.js';
import { type Landed, LandingLog } from './landings.js';
import type { SyncSteps } from './sync-steps.js';
import { readThreads, replyInThread, type Thread } from './threads.js';
import type { Trust } from './trust.js';

/** After this many failed syncs in a row, a failed check becomes an item without its log. */
const LOG_TRIES = 3;

/** What one sync knows of the pull request. */
interface Look {
  api: GitHubApi;
  recorder: Recorder;
  threads: Thread[];
  /** By item: the work on the pushed commit, and on the green line. */
  pushed: Map<string, Landed>;
  landed: Map<string, Landed>;
}

/** Replies to the threads whose work is pushed, and makes items of new threads and failed checks. */
export async function syncPullRequest(
  { recorder, repository }: RunContext,
  { url, commit }: { url: string; commit: string | undefined },
  { trust, call, steps }: { trust: Trust; call: CallOptions; steps: SyncSteps },
): Promise<void> {
  const { state } = recorder;
  const pull = parsePullUrl(url);
  if (!pull) throw new NetworkError(`${url} is not the address of a pull request`);
  const api = new GitHubApi(pull.repository, call);
  const { status, head, threads } = await readThreads(api, trust, pull.number);
  if (status !== state.remote.pullRequest?.status)
    recorder.record({ type: 'pr-seen', pullRequest: { url, status, head } });

  const log = new LandingLog(repository.git, state.policy.push?.pr?.fork);
  // A merge may delete the branch, and the last commit that was seen on it is then what was pushed.
  const pushedTip = commit ?? state.remote.accepted;
  const pushed = pushedTip === undefined ? new Map<string, Landed>() : await log.at(pushedTip);
  const look: Look = { api, recorder, threads, pushed, landed: await log.at(state.line.commit) };

  await replyToThreads(look, steps);
  for (const question of openQuestions(state)) {
    const { place, key } = question;
    if ('issue' in place) continue;
    const conversation =
      'thread' in place
        ? conversationIn(look, place.thread)
        : conversationUnder(api, trust, 'pullRequest', pull.number);
    await steps.run(async () => {
      if (!state.github.settled.has(key)) await ask(recorder, conversation, question);
      takeAnswer(recorder, question, (await conversation?.read()) ?? []);
    });
  }
  followThreads(look);
  if (status !== 'open' || commit === undefined || state.run.ending) return;
  const overLimit = takeThreads(look);
  await steps.run(async () => {
    const checks = await readChecks(api, commit);
    noteReview(look, commit, checks, overLimit + (await takeChecks(look, commit, checks)));
  });
}

function conversationIn({ api, threads }: Look, id: string | undefined): Conversation | undefined {
  const thread = threads.find((each) => each.id === id);
  return (
    thread && { read: async () => thread.comments, write: (body) => replyInThread(api, thread.id, body) }
  );
}

/** Also for an open thread whose work an earlier run pushed, and never told it of. */
async function replyToThreads(look: Look, steps: SyncSteps): Promise<void> {
  const { recorder, threads, pushed } = look;
  const { github, plan } = recorder.state;
  const owed = new Map(
    unrepliedItems(recorder.state).map((item) => [item, github.feedback.get(item)?.thread]),
  );
  for (const thread of threads)
    if (!thread.isResolved && !hasReply(thread)) owed.set(idOfThread(thread), thread.id);
  for (const [item, thread] of owed) {
    const key = replyKey(item);
    const commit = pushed.get(item)?.commit;
    if (commit === undefined || github.settled.has(key)) continue;
    const body = landedComment(commit, plan.items.get(item));
    await steps.run(() => settleComment(recorder, conversationIn(look, thread), { key, item, body }));
  }
}

function hasReply(thread: Thread): boolean {
  return thread.comments.some(({ key }) => key === replyKey(idOfThread(thread)));
}

/** Withdraws the items whose threads were resolved or deleted, and passes new comments on to the others. */
function followThreads({ recorder, threads }: Look): void {
  const { state } = recorder;
  for (const { item, thread: id } of state.github.feedback.values()) {
    if (id === undefined || !isOpen(state, item)) continue;
    const thread = threads.find((each) => each.id === id);
    if (!thread || thread.isResolved) {
      const reason = `its thread was ${thread ? 'resolved' : 'deleted'}`;
      recorder.record({ type: 'item-withdrawn', item, reason });
      continue;
    }
    const news = thread.comments.filter(({ id, key }) => key === undefined && !state.github.taken.has(id));
    if (news.length === 0) continue;
    recorder.record(
      { type: 'comments-taken', comments: news.map(({ id }) => id) },
      { type: 'item-told', item, text: textOf(news) },
    );
  }
}

/** Returns how many there was no room for. */
function takeThreads({ recorder, threads, landed }: Look): number {
  const { state } = recorder;
  const wanted = threads.filter((thread) => {
    const id = idOfThread(thread);
    const isNew = !state.github.feedback.has(id) && !landed.has(id) && !hasReply(thread);
    return isNew && !thread.isResolved && thread.comments.some(({ key }) => key === undefined);
  });
  const taken = wanted.slice(0, feedbackRoom(state));
  for (const thread of taken) {
    const comments = thread.comments.map(({ id }) => id);
    addItem(recorder, itemOfThread(thread), { thread: thread.id }, comments);
  }
  return wanted.length - taken.length;
}

/** Returns how many there was no room for. */
async function takeChecks(look: Look, commit: string, checks: Check[]): Promise<number> {
  const { api, recorder, landed } = look;
  const { state } = recorder;
  const groups = groupChecks(checks);
  for (const { item, check: name } of state.github.feedback.values()) {
    const jobs = name === undefined ? undefined : groups.get(name);
    if (jobs?.every(({ result }) => result === 'passed') && isOpen(state, item))
      recorder.record({ type: 'item-withdrawn', item, reason: 'its check passes now' });
  }
  // Someone else's commit has yet to join the green line, so an agent would not see what failed.
  if (state.remote.relation !== 'on-line') return 0;
  let overLimit = 0;
  for (const [name, jobs] of groups) {
    const id = idOfCheck(name, commit);
    const [failed, ...others] = jobs.filter(({ result }) => result === 'failed');
    if (!failed || state.github.feedback.has(id) || landed.has(id) || isSeenTo(look, name)) continue;
    const earlierFixes = [...state.github.feedback.values()].filter(({ check }) => check === name).length;
    if (feedbackRoom(state) === 0 || earlierFixes >= state.policy.limits.attempts) {
      overLimit += 1;
      continue;
    }
    const digest = await digestCheck(api, failed, (state.github.sync.lastError?.failures ?? 0) < LOG_TRIES);
    const item = itemOfCheck({ name, commit, jobs: [failed, ...others], digest, earlierFixes });
    addItem(recorder, item, { check: name });
  }
  return overLimit;
}

/** A check fails on every push until its fix is in one. After "no change", another item would find the same. */
function isSeenTo({ recorder: { state }, pushed }: Look, name: string): boolean {
  const last = [...state.github.feedback.values()].findLast(({ check }) => check === name);
  const itemState = last && state.plan.items.get(last.item);
  if (!itemState) return false;
  return !pushed.has(itemState.item.id) || itemState.attempts.at(-1)?.outcome?.kind === 'no-change';
}

function noteReview({ recorder, threads }: Look, commit: string, checks: Check[], overLimit: number): void {
  const count = (wanted: Check['result']): number => checks.filter(({ result }) => result === wanted).length;
  const review = {
    commit,
    passed: count('passed'),
    pending: count('pending'),
    waiting: count('waiting'),
    failed: count('failed'),
    threads: threads.filter(({ isResolved }) => !isResolved).length,
    overLimit,
  };
  if (!isDeepStrictEqual(review, recorder.state.github.review))
    recorder.record({ type: 'review-seen', review });
}

function addItem(
  recorder: Recorder,
  item: Item,
  from: Omit<Feedback, 'item'>,
  comments: string[] = [],
): void {
  recorder.record(
    { type: 'feedback-taken', feedback: [{ item: item.id, ...from }] },
    { type: 'comments-taken', comments },
    { type: 'items-added', origin: 'feedback', items: [item] },
  );
}

/** Work that the user has in hand is theirs to drop. */
function isOpen(state: State, id: string): boolean {
  const itemState = state.plan.items.get(id);
  if (!itemState || itemState.isWithdrawn || itemState.isTaken) return false;
  return itemState.status !== 'landed' && !isLanding(state, id);
}
