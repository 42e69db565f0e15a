import { createHash } from 'node:crypto';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckResult, type JobSandbox, runCheck } from '../../checks/check.js';
import type { Worktree } from '../../git/worktree.js';
import type { AgentContext } from '../agents/context.js';
import type { Redirect } from '../redirect/redirect.js';
import { checkSetupStaysInside, explainSetupFailure } from '../redirect/setup-check.js';
import { withoutActiveVirtualenv } from '../redirect/virtualenv.js';
import { type Reads, watchReads } from './access-times.js';
import { isTrueCopy } from './copies.js';
import { changedInput } from './setup-inputs.js';
import type { SetupFacts } from './setup-record.js';
import { SetupRecord } from './setup-record.js';
import { Keep, listEntries, stampOf, statsOf } from './untracked.js';

/** A worktree that has just been checked out at `commit`. */
export interface Checkout {
  worktree: Worktree;
  commit: string;
  /** The files that it gets a copy of: those that the commit does not track. */
  copies: Set<string>;
}

/** Why the set-up on record does not serve this checkout, if it does not. Its outputs are checked apart. */
export async function whyStale(
  context: AgentContext,
  checkout: Checkout,
  facts: Omit<SetupFacts, 'outputs'>,
): Promise<string | undefined> {
  const { worktree, commit } = checkout;
  if (!facts.isReusable)
    return worktree.hasSubmodules() ? 'its last run failed, or changed a submodule' : 'its last run failed';
  if (facts.key !== keyOf(context, checkout)) return 'the settings, the copies or the PATH changed';
  const copy = facts.usedCopies.find(([path, stamp]) => stamp !== stampOfOriginal(context, path));
  return copy
    ? `${copy[0]}, which it used, changed`
    : changedInput(worktree, context.settings, facts, commit);
}

/** Runs the set-up in a worktree that holds nothing of its last run, and records what it read and what it made. */
export async function runSetup(
  context: AgentContext,
  checkout: Checkout,
  job: { line: string; site: JobSandbox; redirect: Redirect; earlierReads?: Reads },
): Promise<{ result: CheckResult; record?: SetupRecord }> {
  const { worktree, commit, copies } = checkout;
  const { settings, repository } = context;
  const key = keyOf(context, checkout);
  const originals = new Map([...copies].map((path) => [path, stampOfOriginal(context, path)]));
  const tracked = await worktree.listTracked();
  const readsSoFar = await watchReads(worktree.path, [...tracked, ...copies]);
  postdateIndex(worktree);

  const timeoutMs = Math.min(settings.limits.gateTimeMs, settings.limits.attemptTimeMs);
  const ran = await runCheck(withoutActiveVirtualenv(job.site, job.line), {
    title: 'set-up',
    run: job.line,
    timeoutMs,
  });
  if (ran.verdict === 'cancelled') return { result: ran };

  const reads = await readsSoFar();
  const edits = await worktree.listEdited();
  worktree.shareIndex();
  const untracked = { root: worktree.path, paths: await worktree.listUntracked() };
  const changedCopies = new Set(
    [...copies].filter((path) => !isTrueCopy(repository.root, worktree.path, path)),
  );
  const outputs = (await listEntries(untracked, new Keep(settings.keep))).filter(
    ({ path }) => !copies.has(path) || changedCopies.has(path),
  );
  const result =
    ran.verdict === 'passed'
      ? await checkSetupStaysInside(job.redirect, job.site, { tracked, outputs })
      : explainSetupFailure(ran, job.site);
  const filesRead = new Set(reads?.files ?? copies);
  const record = SetupRecord.write(worktree, {
    key,
    commit,
    isReusable:
      result.verdict === 'passed' && !edits.some((path) => statsOf(join(worktree.path, path))?.isDirectory()),
    reads: reads && joinReads(reads, job.earlierReads),
    outputs: outputs.map((entry) => [entry.path, stampOf(entry)]),
    edits,
    usedCopies: [...originals].filter(([path]) => filesRead.has(path) || changedCopies.has(path)),
    changedCopies: [...changedCopies],
  });
  return { result, record };
}

/** A set-up that finds its work done in a kept cache reads less than it depends on, so earlier reads still count. */
function joinReads(now: Reads, earlier: Reads | undefined): Reads {
  return {
    files: [...new Set([...now.files, ...(earlier?.files ?? [])])],
    folders: [...new Set([...now.folders, ...(earlier?.folders ?? [])])],
  };
}

/** `git status` reads each file that is as new as the index, and a set-up that asks for a version would read all. */
function postdateIndex({ jobGitDir }: Worktree): void {
  const soon = new Date(Date.now() + 1000);
  if (statsOf(join(jobGitDir, 'index'))) utimesSync(join(jobGitDir, 'index'), soon, soon);
}

function keyOf({ settings, env }: AgentContext, { worktree, copies }: Checkout): string {
  const { folder, setup, keep, ports, services } = settings;
  const gitConfig = readFileSync(join(worktree.jobGitDir, 'config'), 'utf8').replaceAll(worktree.path, '');
  return createHash('sha256')
    .update(
      JSON.stringify([
        folder,
        setup,
        keep,
        ports,
        services.map(({ env }) => env),
        [...copies].sort(),
        env.PATH,
        gitConfig,
      ]),
    )
    .digest('hex');
}

export function stampOfOriginal({ repository }: AgentContext, path: string): string {
  const stats = statsOf(join(repository.root, path));
  return stats ? `${stats.mode} ${stats.size} ${stats.mtimeMs}` : 'missing';
}
