import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { NetworkError } from '../../git/network.js';
import { connectTo, letProcessEnd } from '../load-transport.js';
import { pause } from '../pause.js';
import { invitationQueue, invitationSchema, PROJECT_REF } from '../protocol.js';
import type { Taken } from '../transport.js';
import { openClone } from './clone.js';
import { follow, openHostContext } from './host-context.js';
import { doAttempt } from './jobs.js';
import { type HostProcess, Membership } from './membership.js';
import type { HostOptions } from './options.js';
import { readOrder } from './transfer.js';
import { Notes } from './unsent-reports.js';

const MAX_LOOK_MS = 5000;

/** Works for one run after another, until `ending` is aborted. Throws if that was for an error. */
export async function serveAsHost(loan: HostOptions, ending: AbortController): Promise<void> {
  const { address, env, say } = loan;
  try {
    const callee = await connectTo(address, (transport) => transport.openCallee(address, env));
    const clone = await openClone(loan, ending.signal);
    const notes = new Notes(join(clone.folder, 'attempts'));
    const host: HostProcess = { loan, clone, callee, notes, process: randomUUID(), ending };
    try {
      say(`Its clone and worktrees are in ${clone.folder}`);
      await handInLeftovers(host);
      say('Waiting for a run');
      const project = await awaitProject(host);
      if (project)
        await callee.serve(invitationQueue(project), 1, ending.signal, (call) => accept(host, call));
      // This counts only if nothing else has ended it.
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
    letProcessEnd();
  }
  if (ending.signal.reason instanceof Error && ending.signal.reason.name !== 'AbortError')
    throw ending.signal.reason;
}

async function accept(host: HostProcess, call: Taken): Promise<void> {
  const { data: invitation } = invitationSchema.safeParse(call.input);
  try {
    if (!invitation)
      throw new UserError(
        'the supervisor runs another version of supervise',
        'Install the same version on every machine.',
      );
    await handInLeftovers(host);
    await new Membership(host, invitation).keep(call);
  } catch (error) {
    host.ending.abort(error);
    throw error;
  }
}

/** Saves and pushes what a killed process, or an outage of the remote, left behind, before any seat is used again. */
async function handInLeftovers({ loan, clone, notes }: HostProcess): Promise<void> {
  for (const note of notes.all()) {
    const { ticket } = note;
    const order = await readOrder(clone, ticket);
    if (order?.task.kind !== 'attempt') continue;
    const premises = await openHostContext(loan, clone, order);
    follow(premises, loan, order);
    const errand = {
      clone,
      premises,
      notes,
      ticket,
      signal: AbortSignal.abort(),
      beatWith: () => {},
      say: loan.say,
    };
    try {
      await doAttempt(errand, order.task, note);
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      loan.say(`Warning: ${error.message}`);
    } finally {
      await premises.context.auditor.close();
    }
  }
}

async function awaitProject({ loan, clone, ending }: HostProcess): Promise<string | undefined> {
  let lastFault: string | undefined;
  for (let pauseMs = 250; !ending.signal.aborted; pauseMs = Math.min(1.2 * pauseMs, MAX_LOOK_MS)) {
    try {
      const project = await clone.exchange.lookUp(PROJECT_REF);
      if (project) return project;
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      if (error.message !== lastFault) loan.say(`Warning: ${error.message}`);
      lastFault = error.message;
    }
    await pause(pauseMs, ending.signal);
  }
  return undefined;
}
