import { mkdirSync } from 'node:fs';
import type { CheckResult, JobSandbox } from '../../checks/check.js';
import type { AgentContext } from '../agents/context.js';
import type { Install } from '../installs/install.js';
import type { Installs } from '../installs/installs.js';
import type { Redirect } from '../redirect/redirect.js';
import { isDiskFull } from '../storage/disk.js';
import { type Cleaned, clean } from './clean.js';
import { runSetup } from './setup.js';
import type { SetupRecord } from './setup-record.js';
import { Keep } from './untracked.js';

export const PASSED: CheckResult = { verdict: 'passed', slotWaitMs: 0 };

interface SetupJob {
  line: string;
  sandbox: JobSandbox;
  redirect: Redirect;
  installs: Installs;
  /** Run it, even if another worktree has. */
  isFresh?: boolean;
  keepsCopies?: boolean;
}

/** Sets a worktree up with a copy of another's install, or else runs the set-up there, for the others to copy. */
export async function provideSetup(
  context: AgentContext,
  cleaned: Cleaned,
  job: SetupJob,
): Promise<{ result: CheckResult; record?: SetupRecord; isCopy?: true }> {
  const { line, sandbox, redirect, installs } = job;
  const { worktree, kept, stale } = cleaned;
  const claim = job.isFresh ? undefined : await installs.claim(cleaned, sandbox.signal);
  try {
    const copied = claim?.install && (await copyInstall(context, cleaned, claim.install, job));
    if (copied) return { result: PASSED, record: copied, isCopy: true };

    if (stale) sandbox.log(`The set-up runs again, as ${stale.reason}\n`);
    const startedAt = Date.now();
    const earlierReads = kept.length > 0 ? stale?.reads : undefined;
    const { result, record } = await runSetup(context, cleaned, {
      line,
      site: sandbox,
      redirect,
      earlierReads,
    });
    const port = Number(sandbox.env.SUPERVISE_PORT);
    if (record?.facts.isReusable)
      await installs.save(cleaned, { worktree, facts: record.facts, port, startedAt });
    return { result, record };
  } finally {
    claim?.release();
  }
}

/** Undefined, with the worktree clean again, if something is in the way, such as a file that this commit tracks. */
async function copyInstall(
  context: AgentContext,
  cleaned: Cleaned,
  install: Install,
  { sandbox, keepsCopies }: SetupJob,
): Promise<SetupRecord | undefined> {
  const { worktree, commit } = cleaned;
  try {
    const record = await install.restore(cleaned, new Keep(context.settings.keep));
    sandbox.log(`The set-up's output is copied from its run on ${record.facts.commit.slice(0, 7)}\n`);
    return record;
  } catch (error) {
    if (isDiskFull(error) || !(error instanceof Error && 'syscall' in error)) throw error;
    sandbox.log(`The set-up's output could not be copied: ${error.message}\n`);
    await clean(context, { worktree, commit, keepsCopies, untracked: await worktree.checkOut(commit) });
    if (sandbox.top) mkdirSync(sandbox.cwd, { recursive: true });
    return undefined;
  }
}
