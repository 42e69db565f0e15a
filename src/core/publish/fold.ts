import { joinLine } from '../green-line/fold.js';
import type { Policy } from '../policy.js';
import type { Reducers } from '../reducers.js';
import { noteOthersReverts } from '../repair/fold.js';
import type { MutableState } from '../state.js';
import { reportedStateOf } from './queries.js';
import { beginTry, endTry } from './retry.js';
import { newRemoteState } from './state.js';

export const publishReducers = {
  'sync-started': ({ remote }, { push, isLast = false, at }) => beginTry(remote.sync, { push }, isLast, at),

  'remote-seen': ({ remote }, { commit, relation }) => {
    if (commit !== remote.commit || relation !== 'ahead') remote.conflicts = undefined;
    if (relation !== 'ahead') remote.resolution = undefined;
    if (relation === 'on-line' && commit !== null) remote.accepted = commit;
    Object.assign(remote, { commit, relation, isSeen: true });
  },

  pushed: ({ remote }, { commit }) => {
    Object.assign(remote, { commit, accepted: commit });
  },

  'sync-ended': ({ remote }, { trouble, at }) => {
    if (!trouble && remote.sync.running?.push === remote.due) remote.due = undefined;
    endTry(remote.sync, trouble, at);
  },

  'remote-join-started': ({ line }) => {
    line.move = { kind: 'join' };
  },

  'remote-joined': (state, { commit, point, reverted }) => {
    const { remote } = state;
    state.line.move = undefined;
    if (point) joinLine(state, point);
    noteOthersReverts(state, reverted);
    Object.assign(remote, { accepted: commit, resolution: undefined, due: undefined });
    if (remote.commit === commit) remote.relation = 'on-line';
  },

  'remote-conflicted': ({ line, remote }, { files }) => {
    line.move = undefined;
    remote.resolution = undefined;
    remote.conflicts = files;
  },

  'remote-resolved': ({ remote }, { offer }) => {
    remote.conflicts = undefined;
    remote.resolution = offer;
  },

  'pr-update-started': (state, { end, isLast = false, at }) =>
    beginTry(state.remote.update, reportedStateOf(state, end), isLast, at),

  'pr-seen': ({ remote }, { pullRequest }) => {
    remote.pullRequest = pullRequest;
  },

  'pr-update-ended': ({ remote }, { trouble, at }) => {
    if (!trouble) remote.reported = remote.update.running;
    endTry(remote.update, trouble, at);
  },
} satisfies Partial<Reducers>;

/** A new supervisor fetches again, and starts with no back-off. */
export function reopenRemote(state: MutableState, { push }: Policy): void {
  const before = state.policy.push;
  const isAnother = push && before && push.remote !== before.remote;
  const kept = isAnother ? newRemoteState() : state.remote;
  state.remote = { ...kept, isSeen: false, sync: {}, update: {}, reported: undefined };
}
