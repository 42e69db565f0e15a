import { UserError } from '../../base/user-error.js';
import { findItem } from '../plan/find-item.js';
import { parkedConflict } from '../plan/queries.js';
import { remoteBranch } from '../publish/queries.js';
import type { State } from '../state.js';

/** A conflict that waits for the user. */
export interface PendingConflict {
  /** Whose commit conflicts with the green line. */
  kind: 'item' | 'target' | 'remote';
  /** The item's id, or the branch's name. */
  subject: string;
  title: string;
  /** Their side of the merge. */
  commit: string;
  /** Our side of the merge. Default: the green line. */
  ours?: string;
  files: readonly string[];
}

export function pendingConflicts(state: State): PendingConflict[] {
  const { plan, target, remote, policy } = state;
  const conflicts = [...plan.backlog].flatMap((itemState): PendingConflict[] => {
    const { id, title } = itemState.item;
    const conflict = parkedConflict(itemState);
    return conflict ? [{ ...conflict, kind: 'item', subject: id, title }] : [];
  });
  if (target.conflicts && target.commit !== null) {
    conflicts.push({
      kind: 'target',
      subject: target.name,
      title: 'your commits against the green line',
      commit: target.commit,
      files: target.conflicts,
    });
  }
  if (remote.conflicts && remote.commit && policy.push) {
    conflicts.push({
      kind: 'remote',
      subject: remoteBranch(state),
      title: "others' pushes against the green line",
      commit: remote.commit,
      files: remote.conflicts,
    });
  }
  return conflicts;
}

/** Throws a UserError unless the item or branch `name` has a pending conflict. */
export function findConflict(state: State, name: string): PendingConflict {
  const isBranch = name === state.target.name || name === remoteBranch(state);
  const subject = isBranch ? name : findItem(state, name).item.id;
  const conflict = pendingConflicts(state).find((pending) => pending.subject === subject);
  if (conflict) return conflict;
  throw new UserError(
    `${subject} has no conflict that waits for you`,
    'See what does with: supervise status',
  );
}
