import { listOf } from '../../base/text.js';
import { passesEveryGate } from '../gates/queries.js';
import { countByStatus } from '../plan/queries.js';
import { unmet } from '../run/blockers.js';
import type { End } from '../run/events.js';
import { remedyOf, START_RUN } from '../run/remedy.js';
import type { State } from '../state.js';
import type { PublishError } from './events.js';
import type { ReportedState } from './state.js';

/** Fewer failures in a row than this are shown, but send no notification. */
export const FAILURES_BEFORE_ALERT = 3;

/** As git names it: `origin/main`. */
export function remoteBranch({ policy, target }: State): string {
  return `${policy.push?.remote}/${target.name}`;
}

/** The commit of the target that may be pushed now. Its tree has passed the gates. */
export function nextPushCommit(state: State): string | undefined {
  const { line, target, remote } = state;
  if (target.relation === 'rewritten' || remote.relation !== 'on-line' || !hasAnythingToPublish(state))
    return undefined;
  const commit = target.commit === line.commit && passesEveryGate(state) ? line.commit : remote.due;
  return commit === remote.commit ? undefined : commit;
}

/** GitHub refuses a pull request with no commits. */
export function hasAnythingToPublish({ policy, target }: State): boolean {
  return policy.push !== undefined && target.commit !== null && target.commit !== policy.push.pr?.fork;
}

export function isPublished(state: State): boolean {
  const { remote, target } = state;
  return !hasAnythingToPublish(state) || remote.commit === target.commit || isMerged(state);
}

/**
 * Whether the pull request was merged with all of the target. Its remote branch may be deleted by now, which is no
 * fault.
 */
function isMerged({ remote: { pullRequest }, target }: State): boolean {
  return pullRequest?.status === 'merged' && pullRequest.head === target.commit;
}

export function reportedStateOf(state: State, end?: End): ReportedState {
  return { commit: state.remote.commit, parked: countByStatus(state).parked, end: end?.state };
}

/** Why the target cannot be published without the user. Landing goes on all the same. */
export function whyPushIsBlocked(state: State): End | undefined {
  const { push } = state.policy;
  if (!push || isMerged(state)) return undefined;
  const { commit, relation, conflicts, pullRequest } = state.remote;
  const branch = remoteBranch(state);
  const target = state.target.name;
  const pushTarget = ['git', 'push', push.remote, target];
  if (push.pr && pullRequest?.status === 'closed') {
    return unmet(
      `the pull request ${pullRequest.url} was closed`,
      remedyOf(
        [['gh', 'pr', 'reopen', pullRequest.url], START_RUN],
        (line) => `${line} (or start over: supervise --new)`,
      ),
    );
  }
  if (push.pr && pullRequest?.status === 'merged') {
    return unmet(
      `the pull request ${pullRequest.url} was merged before the last work on ${target}`,
      remedyOf([pushTarget, ['gh', 'pr', 'create', '--base', push.pr.base, '--head', target], START_RUN]),
    );
  }
  if (relation === 'unrelated')
    return unmet(`${branch} shares no history with ${target}`, {
      remedy: 'Name another remote with --push.',
      commands: [],
    });
  if (relation === 'dropped-here') {
    return unmet(
      `${branch} still holds commits that were dropped from ${target}, so a merge would bring them back`,
      remedyOf(
        [['git', 'pull', '--no-rebase', push.remote, target], START_RUN],
        (line) => `Drop them there yourself, or take them back: ${line}`,
      ),
    );
  }
  if (relation === 'rewritten' && commit === null) {
    return unmet(
      `${branch} was deleted, so a push would bring back what was dropped`,
      remedyOf([pushTarget, START_RUN], (line) => `If it should exist again: ${line}`),
    );
  }
  if (relation === 'rewritten') {
    return unmet(
      `${branch} was rewritten, so a push would bring back what was dropped`,
      remedyOf(
        [
          ['git', 'rebase', '--fork-point', branch, target],
          ['supervise', '--new'],
        ],
        (line) => `To drop it here too: ${line} (to bring it back, merge and push by hand)`,
      ),
    );
  }
  if (!conflicts) return undefined;
  return unmet(
    `the new commits on ${branch} conflict with the green line in ${listOf(conflicts)}`,
    remedyOf([['supervise', 'resolve', branch], START_RUN]),
  );
}

/** A failed push, fetch or pull request update. With `willRetry`, the remedy asks for no command. */
export function describePublishError(
  state: State,
  { kind, reason }: PublishError,
  { willRetry = false } = {},
): End {
  const remote = state.policy.push?.remote;
  const [what, until] = {
    gh: ['the pull request is not up to date', 'gh works'],
    refused: [`${remote} refused the push`, `${remote} takes it`],
    unreachable: [`${remote} could not be reached`, `${remote} answers`],
  }[kind];
  return unmet(
    `${what}: ${reason}`,
    willRetry
      ? { remedy: `Once ${until}, the run catches up by itself`, commands: [] }
      : remedyOf([START_RUN], (line) => `Once ${until}, run: ${line}`),
  );
}

/** All that the user must fix before the target is published. */
export function publishingBlockers(state: State): End[] {
  const blocker = whyPushIsBlocked(state);
  if (blocker || !state.policy.push) return blocker ? [blocker] : [];
  const { sync, update } = state.remote;
  return [isPublished(state) ? undefined : sync.lastError, update.lastError].flatMap((lastError) => {
    if (!lastError) return [];
    if (state.run.ended) return describePublishError(state, lastError);
    return lastError.failures >= FAILURES_BEFORE_ALERT
      ? describePublishError(state, lastError, { willRetry: true })
      : [];
  });
}

/** Checked again after the fetch that comes before each push. */
export function mayPush({ remote, target }: State, commit: string): boolean {
  return remote.relation === 'on-line' && remote.commit !== commit && target.relation !== 'rewritten';
}
