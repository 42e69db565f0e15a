import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listOf, oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { Git } from './git.js';
import {
  type CallOptions,
  LS_REMOTE_TIMEOUT_MS,
  listedCommit,
  MINIMAL_FETCH,
  runNetworkGit,
  withoutCredentials,
} from './network.js';

/** Keeps what was last fetched safe from `git gc`. */
const FETCHED_REF = 'refs/supervise/remote';

/**
 * Refuses the push unless the remote branch is still at the commit that we fetched. Without the check, a branch
 * that was reset since then would get its dropped commits back as a fast-forward. The hook also uploads LFS files.
 */
const PRE_PUSH = `#!/bin/sh
read -r name ours ref theirs || exit 0
case $theirs in *[!0]*) found=$theirs ;; *) found= ;; esac
if [ "$2" = "$SUPERVISE_PUSH_URL" ] && [ "$found" != "$SUPERVISE_PUSH_ONTO" ]; then
  echo "$ref has just moved" >&2
  exit 1
fi
git grep --quiet filter=lfs "$ours" -- '*.gitattributes' && git lfs version >/dev/null 2>&1 || exit 0
echo "$name $ours $ref $theirs" | git lfs pre-push "$@"
`;

export interface RemoteUrls {
  fetch: string;
  push: string;
  /** The repository has other remotes too. */
  isOneOfMany: boolean;
}

/** Throws unless the repository has a remote of that name. */
export async function findRemote(git: Git, name: string): Promise<RemoteUrls> {
  const names = (await git.run(['remote'])).split('\n').filter(Boolean);
  if (!names.includes(name)) {
    throw new UserError(
      `there is no remote named "${oneLine(withoutCredentials(name), 80)}" to push to`,
      `${names.length > 0 ? `Name one of ${listOf(names, 10)}, or add it` : 'Add one'}: git remote add NAME URL`,
    );
  }
  const [fetch, push] = await Promise.all([
    git.run(['remote', 'get-url', '--', name]),
    git.run(['remote', 'get-url', '--push', '--', name]),
  ]);
  return { fetch, push, isOneOfMany: names.length > 1 };
}

/** One branch of a remote. Every failure to reach it is a NetworkError. */
export class RemoteBranch {
  private readonly ref: string;
  /** Fetches use the push URL, which may differ from the remote's fetch URL. */
  private readonly source: string;

  constructor(
    private readonly remote: string,
    private readonly urls: RemoteUrls,
    branch: string,
    private readonly call: CallOptions,
  ) {
    this.ref = `refs/heads/${branch}`;
    this.source = urls.push === urls.fetch ? remote : urls.push;
  }

  /** Null if there is no such branch. */
  async tip(): Promise<string | null> {
    const call = { ...this.call, timeoutMs: Math.min(this.call.timeoutMs, LS_REMOTE_TIMEOUT_MS) };
    const listing = await runNetworkGit(['ls-remote', '--heads', '--', this.source, this.ref], call);
    return listedCommit(listing, this.ref) ?? null;
  }

  /** Returns the fetched commit, which may be newer than the last `tip`. */
  async fetch(git: Git): Promise<string> {
    await runNetworkGit([...MINIMAL_FETCH, '--', this.source, `+${this.ref}:${FETCHED_REF}`], this.call);
    return git.run(['rev-parse', FETCHED_REF]);
  }

  /** Fast-forwards the branch from exactly `onto`, or fails. `hooks` is a temporary folder for the `PRE_PUSH` hook. */
  async push(commit: string, onto: string | null, hooks: string): Promise<void> {
    mkdirSync(hooks, { recursive: true });
    writeFileSync(join(hooks, 'pre-push'), PRE_PUSH, { mode: 0o700 });
    const settings = ['-c', `core.hooksPath=${hooks}`, '-c', `remote.${this.remote}.mirror=false`];
    const only = ['--quiet', '--no-follow-tags', '--recurse-submodules=no'];
    const env = { ...this.call.env, SUPERVISE_PUSH_URL: this.urls.push, SUPERVISE_PUSH_ONTO: onto ?? '' };
    await runNetworkGit([...settings, 'push', ...only, '--', this.remote, `${commit}:${this.ref}`], {
      ...this.call,
      env,
    }).finally(() => rmSync(hooks, { recursive: true, force: true }));
  }
}
