import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Git } from './git.js';
import {
  LS_REMOTE_TIMEOUT_MS,
  listedCommit,
  MINIMAL_FETCH,
  NetworkError,
  runNetworkGit,
  withoutCredentials,
} from './network.js';

/** The first push or clone carries the whole history. */
const TRANSFER_TIMEOUT_MS = 15 * 60_000;
const SHUTDOWN_TIMEOUT_MS = 20_000;

/** The git remote through which a supervisor and its hosts pass commits. Every failure is a NetworkError. */
export class TransferRemote {
  /** For display, with no credentials in it. */
  readonly url: string;
  private readonly stopping = new AbortController();

  constructor(
    private readonly git: Git,
    /** A name or a URL. */
    private readonly remote: string,
    url: string,
  ) {
    this.url = withoutCredentials(url);
    setMaxListeners(0, this.stopping.signal);
  }

  /** The remote that is `named`, or else origin. Undefined for a repository that has no origin. */
  static async find(git: Git, named: string | undefined): Promise<TransferRemote | undefined> {
    const remote = named ?? 'origin';
    const { exitCode, stdout } = await git.tryRun(['remote', 'get-url', '--', remote]);
    const url = exitCode === 0 ? stdout.toString().trim() : named;
    if (url === undefined) return undefined;
    // A relative path would mean nothing in the folder where a host is started.
    const path = resolve(git.cwd, url);
    return new TransferRemote(git, remote, existsSync(path) ? path : url);
  }

  /** Call when stopping: each running or later transfer is then aborted after `withinMs`. */
  shortenTimeouts(withinMs = SHUTDOWN_TIMEOUT_MS): void {
    this.stopping.abort(withinMs);
  }

  async clone(folder: string): Promise<void> {
    await this.call('clone', [
      'clone',
      '--quiet',
      '--no-checkout',
      '--origin',
      'origin',
      '--',
      this.remote,
      folder,
    ]);
  }

  async lookUp(ref: string): Promise<string | undefined> {
    const listing = await this.call('reach', ['ls-remote', '--', this.remote, ref], LS_REMOTE_TIMEOUT_MS);
    return listedCommit(listing, ref);
  }

  async fetch(refspecs: string[]): Promise<void> {
    await this.call('fetch from', [...MINIMAL_FETCH, '--', this.remote, ...refspecs]);
  }

  /** Adds refs under their own names, and deletes others. Nothing is forced. */
  async push(refs: string[], deletions: string[]): Promise<void> {
    const only = ['--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
    const refspecs = [...refs.map((ref) => `${ref}:${ref}`), ...deletions.map((ref) => `:${ref}`)];
    await this.call('push to', ['push', ...only, '--', this.remote, ...refspecs]);
  }

  /** Uploads the commits' LFS files. Git LFS would do this in its pre-push hook, but hooks are turned off. */
  async uploadLargeFiles(commits: string[]): Promise<void> {
    if (commits.length === 0) return;
    const usesLfs = await this.git.tryRun([
      'grep',
      '--quiet',
      'filter=lfs',
      ...commits,
      '--',
      '*.gitattributes',
    ]);
    if (usesLfs.exitCode !== 0 || (await this.git.tryRun(['lfs', 'version'])).exitCode !== 0) return;
    await this.call('upload large files to', ['lfs', 'push', this.remote, ...commits]);
  }

  private async call(verb: string, args: string[], timeoutMs = TRANSFER_TIMEOUT_MS): Promise<string> {
    const { cwd, env } = this.git;
    const { signal: stopping } = this.stopping;
    const cut = new AbortController();
    const countDown = (): void => void setTimeout(() => cut.abort(), stopping.reason).unref();
    if (stopping.aborted) countDown();
    else stopping.addEventListener('abort', countDown);
    try {
      return await runNetworkGit(args, { cwd, env, timeoutMs, signal: cut.signal });
    } catch (error) {
      throw error instanceof NetworkError
        ? new NetworkError(`git could not ${verb} ${this.url}: ${error.message}`)
        : error;
    } finally {
      stopping.removeEventListener('abort', countDown);
    }
  }
}
