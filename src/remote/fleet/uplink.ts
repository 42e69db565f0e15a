import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { RemoteSettings } from '../../config/remote.js';
import type { Policy } from '../../core/policy.js';
import type { RunContext } from '../../engine/context.js';
import { gitAsJob } from '../../engine/publish/network-git.js';
import type { Hosts } from '../../engine/run/runner.js';
import type { Project } from '../../engine/startup/project.js';
import { NetworkError } from '../../git/network.js';
import { TransferRemote } from '../../git/transfer-remote.js';
import { connectTo, letProcessEnd } from '../load-transport.js';
import { invitationQueue } from '../protocol.js';
import { Fleet } from './fleet.js';
import { requireFilesUnderLimit } from './job-spec.js';
import { markProject, Transfer } from './transfer.js';

/** A supervisor's connection to Temporal and to the git remote. */
export interface Uplink {
  remote: Policy['remote'];
  hostsFor(context: RunContext): Hosts;
  close(): Promise<void>;
}

/** Throws unless both answer, so that it can come before anything is on record. */
export async function openUplink(
  { repository, paths }: Project,
  { address, repo }: RemoteSettings,
  env: Record<string, string>,
): Promise<Uplink> {
  const exchange = await TransferRemote.find(gitAsJob(repository.git, paths), repo);
  const project = await markProject(repository, exchange).catch((error: unknown) => {
    if (!(error instanceof NetworkError)) throw error;
    throw new UserError(
      `code cannot travel to remote workers: ${error.message}`,
      'Name a git remote that this machine and theirs can push to without a prompt: --repo URL',
    );
  });
  const caller = await connectTo(address, (transport) =>
    transport.openCaller(address, env, join(paths.home, 'temporal')),
  );
  return {
    remote: { address, repo: exchange?.url ?? repository.root },
    hostsFor(context) {
      requireFilesUnderLimit(context);
      const post = new Transfer(repository.git, exchange, context.recorder.state.run.id);
      return new Fleet(context, caller, post, invitationQueue(project));
    },
    close: () => caller.close().catch(letProcessEnd),
  };
}
