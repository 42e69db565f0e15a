import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentContext } from '../agents/context.js';
import { specFiles } from '../plan/specs.js';
import { copyInto } from './copies.js';
import { locateWorktree, type WorktreeLease } from './lease.js';
import type { PreparedWorktree, Provisioner } from './provisioner.js';

export interface ReadOnlyCheckout extends PreparedWorktree {
  /** Where the specs are, if there are any. */
  specs: string | undefined;
  reset(): Promise<unknown>;
}

/** A worktree for an agent that only reads. It gets no set-up and no secrets, and the specs as the user has them now. */
export async function openReadOnlyCheckout(
  context: AgentContext,
  provisioner: Provisioner,
  commit: string,
  job: Pick<WorktreeLease, 'env' | 'log' | 'signal'>,
): Promise<ReadOnlyCheckout> {
  const { paths, repository, settings } = context;
  const lease = { ...job, ...locateWorktree(paths, { kind: 'scheduler' }), label: 'scheduler' };
  const reset = async (): Promise<PreparedWorktree> => {
    const prepared = await provisioner.checkOut(lease, commit);
    await copyInto(repository.root, lease.path, await specFiles(context));
    return prepared;
  };
  const prepared = await reset();
  return {
    ...prepared,
    specs: existsSync(join(lease.path, settings.specs)) ? settings.specs : undefined,
    reset,
  };
}
