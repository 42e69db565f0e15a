import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { requireAgent } from '../../agents/probe.js';
import { checkPrompts } from '../../agents/prompts/check.js';
import { UserError } from '../../base/user-error.js';
import { addUsage, NO_USAGE, type Usage } from '../../core/run/usage.js';
import { findCopies } from '../../git/copies.js';
import { emptyTree } from '../../git/preflight.js';
import { askUntilValid, type ValidatedQuestion } from '../agents/ask-until-valid.js';
import type { AgentContext } from '../agents/context.js';
import { outsideARun } from '../startup/outside-a-run.js';
import type { Project } from '../startup/project.js';
import { LogFile } from '../storage/log-file.js';
import { Pool } from '../worktrees/pool.js';
import { openReadOnlyCheckout, type ReadOnlyCheckout } from '../worktrees/read-only-checkout.js';

export interface StandaloneRequest<Value> {
  reason: 'plan' | 'reverse';
  env: Record<string, string>;
  self: string[];
  signal: AbortSignal;
  warn(text: string): void;
  question(checkout: ReadOnlyCheckout): Pick<ValidatedQuestion<Value>, 'schema' | 'prompt' | 'take'>;
}

/** Asks the scheduler outside any run, as contained as it would be in one. The result is absent if it was interrupted. */
export async function askSchedulerStandalone<Value>(
  project: Project,
  request: StandaloneRequest<Value>,
): Promise<{ result?: Value; usage: Usage }> {
  const { repository, settings, paths } = project;
  const spec = settings.roles.scheduler;
  if (!spec)
    throw new UserError(
      'the scheduler is off',
      'Name an agent for it in supervise.yaml: roles: {scheduler: claude}',
    );
  requireAgent(spec, request.env);
  checkPrompts(join(repository.root, settings.prompts));

  let usage = NO_USAGE;
  const recorder: AgentContext['recorder'] = {
    warn: request.warn,
    record(...events) {
      for (const event of events) if (event.type === 'usage-reported') usage = addUsage(usage, event.usage);
    },
  };
  const { env, self, signal, reason } = request;
  const copies = new Set(await findCopies(repository, settings.copy));
  return outsideARun(project, { env, self, copies, recorder }, async (context) => {
    const logPath = join(paths.store, 'plan.log');
    rmSync(logPath, { force: true });
    const log = new LogFile(logPath, settings.limits.logBytes);
    try {
      const job = { env: { SUPERVISE_REASON: reason }, log, signal };
      const checkout = await openReadOnlyCheckout(
        context,
        new Pool(context),
        await commitToRead(project),
        job,
      );
      const answer = await askUntilValid(context, {
        ...checkout,
        ...request.question(checkout),
        role: 'scheduler',
        spec,
      });
      if (answer.ok) return { result: answer.value, usage };
      if (answer.error.kind === 'interrupted') return { usage };
      throw new UserError(answer.error.reason, `What it printed is in ${logPath}`);
    } finally {
      log.close();
    }
  });
}

/** The target, or an empty commit in a repository that has none yet. */
async function commitToRead({ repository: { git }, settings }: Project): Promise<string> {
  const commit = await git.commitOf(settings.target === undefined ? 'HEAD' : `refs/heads/${settings.target}`);
  const identity = ['-c', 'user.name=supervise', '-c', 'user.email=supervise@localhost'];
  return (
    commit ??
    git.run([...identity, 'commit-tree', '--no-gpg-sign', '-m', 'Nothing yet', await emptyTree(git)])
  );
}
