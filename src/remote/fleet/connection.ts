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
import { connectTo, exitSoon } from '../load-transport.js';
import { invitationQueue } from '../protocol.js';
import { Fleet } from './fleet.js';
import { requireFilesUnderLimit } from './job-spec.js';
import { markProject, Transfer } from './transfer.js';

/** A supervisor's connection to Temporal and to the git remote. */
export interface FleetConnection {
  remote: Policy['remote'];
  hostsFor(context: RunContext): Hosts;
  close(): Promise<void>;
}

/** Throws unless Temporal and the git remote both answer. Call it before anything is journalled. */
export async function connectFleet(
  { repository, paths }: Project,
  { address, repo }: RemoteSettings,
  env: Record<string, string>,
): Promise<FleetConnection> {
  const transferRemote = await TransferRemote.find(gitAsJob(repository.git, paths), repo);
  const project = await markProject(repository, transferRemote).catch((error: unknown) => {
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
    remote: { address, repo: transferRemote?.url ?? repository.root },
    hostsFor(context) {
      requireFilesUnderLimit(context);
      const transfer = new Transfer(repository.git, transferRemote, context.recorder.state.run.id);
      return new Fleet(context, caller, transfer, invitationQueue(project));
    },
    close: () => caller.close().catch(exitSoon),
  };
}
