import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { requireAgent } from '../../agents/probe.js';
import { checkPrompts } from '../../agents/prompts/worker.js';
import { UserError } from '../../base/user-error.js';
import { addUsage, NO_USAGE, type Usage } from '../../core/run/usage.js';
import { findCopies } from '../../git/copies.js';
import { emptyTree } from '../../git/preflight.js';
import { askUntilValid, type ValidatedQuestion } from '../agents/ask-until-valid.js';
import type { AgentContext } from '../context.js';
import { acquireLock } from '../control/lock.js';
import { secretValues } from '../secrets/find-secrets.js';
import { Redactor, redacting } from '../secrets/redactor.js';
import { launcherFor, makeFolders } from '../startup/open-run.js';
import { cleanUpPreviousSupervisor } from '../startup/previous-supervisor.js';
import type { Project } from '../startup/project.js';
import { LogFile } from '../storage/log-file.js';
import { Pool } from '../worktrees/pool.js';
import { openReadOnlyCheckout, type ReadOnlyCheckout } from '../worktrees/read-only-checkout.js';

export interface StandaloneRequest<Result> {
  reason: 'plan' | 'reverse';
  env: Record<string, string>;
  self: string[];
  signal: AbortSignal;
  warn(text: string): void;
  question(checkout: ReadOnlyCheckout): Pick<ValidatedQuestion<Result>, 'schema' | 'prompt' | 'take'>;
}

/** Asks the scheduler outside any run, as contained as it would be in one. The result is absent if it was interrupted. */
export async function askSchedulerStandalone<Result>(
  project: Project,
  request: StandaloneRequest<Result>,
): Promise<{ result?: Result; usage: Usage }> {
  const { repository, settings, paths } = project;
  const spec = settings.roles.scheduler;
  if (!spec)
    throw new UserError(
      'the scheduler is off',
      'Name an agent for it in supervise.yaml: roles: {scheduler: claude}',
    );
  requireAgent(spec, request.env);
  checkPrompts(join(repository.root, settings.prompts));

  const lock = acquireLock(paths.store);
  const logPath = join(paths.store, 'plan.log');
  rmSync(logPath, { force: true });
  const log = new LogFile(logPath, settings.limits.logBytes);
  let usage = NO_USAGE;
  try {
    await Promise.all([cleanUpPreviousSupervisor(repository, paths), makeFolders(project)]);
    const secrets = secretValues({
      root: repository.root,
      settings,
      env: request.env,
      copies: await findCopies(repository, settings.copy),
    });
    const context: AgentContext = {
      ...project,
      env: request.env,
      launcher: redacting(await launcherFor(settings, paths.jobs, request.self), new Redactor(secrets)),
      secrets,
      planFiles: { checkout: undefined },
      copies: new Set(),
      activity: new Map(),
      recorder: {
        warn: request.warn,
        record(...events) {
          for (const event of events)
            if (event.type === 'usage-reported') usage = addUsage(usage, event.usage);
        },
      },
    };
    const lease = { env: { SUPERVISE_REASON: request.reason }, log, signal: request.signal };
    const checkout = await openReadOnlyCheckout(
      context,
      new Pool(context),
      await commitToRead(project),
      lease,
    );
    const ending = await askUntilValid(context, {
      ...checkout,
      ...request.question(checkout),
      role: 'scheduler',
      spec,
    });
    if (!('kind' in ending)) return { result: ending.result, usage };
    if (ending.kind === 'interrupted') return { usage };
    throw new UserError(
      'reason' in ending ? ending.reason : 'the scheduler failed',
      `What it printed is in ${logPath}`,
    );
  } finally {
    log.close();
    lock.release();
  }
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
