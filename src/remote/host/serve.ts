import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { NetworkError } from '../../git/network.js';
import { connectTo, exitSoon } from '../load-transport.js';
import { pause } from '../pause.js';
import { invitationQueue, invitationSchema, PROJECT_REF } from '../protocol.js';
import type { IncomingCall } from '../transport.js';
import { openClone } from './clone.js';
import { applyJobSpec, openHostContext } from './host-context.js';
import { runAttemptJob } from './jobs.js';
import { type HostProcess, Membership } from './membership.js';
import type { HostOptions } from './options.js';
import { readJobSpec } from './transfer.js';
import { UnsentReports } from './unsent-reports.js';

const MAX_POLL_MS = 5000;

/** Works for one run after another, until `ending` is aborted. Throws if that was for an error. */
export async function serveAsHost(options: HostOptions, ending: AbortController): Promise<void> {
  const { address, env, say } = options;
  try {
    const callee = await connectTo(address, (transport) => transport.openCallee(address, env));
    const clone = await openClone(options, ending.signal);
    const unsentReports = new UnsentReports(join(clone.folder, 'attempts'));
    const host: HostProcess = { options, clone, callee, unsentReports, process: randomUUID(), ending };
    try {
      say(`Its clone and worktrees are in ${clone.folder}`);
      await sendUnsentReports(host);
      say('Waiting for a run');
      const project = await awaitProject(host);
      if (project)
        await callee.serve(invitationQueue(project), 1, ending.signal, (call) => accept(host, call));
      // If `ending` is not aborted yet, `serve` returned because Temporal refused this machine.
      ending.abort(
        new UserError(
          `Temporal at ${address} has turned this machine away`,
          'Check the API key and the namespace, then run the same command.',
        ),
      );
    } finally {
      await clone.close();
    }
  } catch (error) {
    // A first clone that Ctrl-C cut short is no fault of --repo.
    if (!ending.signal.aborted || !(error instanceof UserError)) throw error;
  } finally {
    exitSoon();
  }
  if (ending.signal.reason instanceof Error && ending.signal.reason.name !== 'AbortError')
    throw ending.signal.reason;
}

async function accept(host: HostProcess, call: IncomingCall): Promise<void> {
  const { data: invitation } = invitationSchema.safeParse(call.input);
  try {
    if (!invitation)
      throw new UserError(
        'the supervisor runs another version of supervise',
        'Install the same version on every machine.',
      );
    await sendUnsentReports(host);
    await new Membership(host, invitation).serve(call);
  } catch (error) {
    host.ending.abort(error);
    throw error;
  }
}

/**
 * Saves and pushes what a killed process, or an outage of the remote, left behind, before any worktree is used again.
 */
async function sendUnsentReports({ options, clone, unsentReports }: HostProcess): Promise<void> {
  for (const unsent of unsentReports.all()) {
    const { ticket: jobRef } = unsent;
    const jobSpec = await readJobSpec(clone, jobRef);
    if (jobSpec?.task.kind !== 'attempt') continue;
    const hostContext = await openHostContext(options, clone, jobSpec);
    applyJobSpec(hostContext, options, jobSpec);
    const job = {
      clone,
      hostContext,
      unsentReports,
      jobRef,
      signal: AbortSignal.abort(),
      sendHeartbeats: () => {},
      say: options.say,
    };
    try {
      await runAttemptJob(job, jobSpec.task, unsent);
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      options.say(`Warning: ${error.message}`);
    } finally {
      await hostContext.context.auditor.close();
    }
  }
}

async function awaitProject({ options, clone, ending }: HostProcess): Promise<string | undefined> {
  let lastError: string | undefined;
  for (let pauseMs = 250; !ending.signal.aborted; pauseMs = Math.min(1.2 * pauseMs, MAX_POLL_MS)) {
    try {
      const project = await clone.transferRemote.lookUp(PROJECT_REF);
      if (project) return project;
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      if (error.message !== lastError) options.say(`Warning: ${error.message}`);
      lastError = error.message;
    }
    await pause(pauseMs, ending.signal);
  }
  return undefined;
}
