import { join } from 'node:path';
import { isUnder } from '../../base/path-globs.js';
import { shellQuote } from '../../base/text.js';
import { type CheckResult, type JobSandbox, runCheck } from '../../checks/check.js';
import { canonical } from '../storage/paths.js';
import type { Entry } from '../worktrees/untracked.js';
import { linksIntoCheckout, locate } from './links.js';
import { PYTHON_FOLDER, PYTHON_PACKAGE, type Redirect } from './redirect.js';

const PYTHON_TIMEOUT_MS = 60_000;

const OWN_VIRTUALENV =
  'Give each worktree its own: `setup: python3 -m venv .venv && .venv/bin/pip install -e .`, with gates such as `.venv/bin/pytest`.';

/** Fails a set-up that has tied its worktree to the user's source, or to the other worktrees. */
export async function checkSetupStaysInside(
  redirect: Redirect,
  sandbox: JobSandbox,
  { tracked, outputs }: { tracked: string[]; outputs: Entry[] },
): Promise<CheckResult> {
  const link =
    redirect.hidden.length > 0
      ? undefined
      : await findLinkToSource(redirect, sandbox.top ?? sandbox.cwd, outputs);
  if (link !== undefined) {
    const failure = {
      reason: `set-up made ${link}, which leads to the source in your checkout, so the gates would test that`,
      remedy:
        'Have `setup` install it or `copy` bring it, rather than link it. With bubblewrap, the link works as it is.',
    };
    return { verdict: 'failed', failure, slotWaitMs: 0 };
  }
  return tracked.some((path) => PYTHON_PACKAGE.test(path))
    ? checkSharedInstalls(sandbox)
    : { verdict: 'passed', slotWaitMs: 0 };
}

/** The active virtualenv is read-only, and a set-up that installs into it fails. */
export function explainSetupFailure(result: CheckResult, { env, cwd, top = cwd }: JobSandbox): CheckResult {
  const virtualenv = env.VIRTUAL_ENV && !isUnder(env.VIRTUAL_ENV, top) ? env.VIRTUAL_ENV : undefined;
  if (result.verdict !== 'failed' || !virtualenv) return result;
  const { evidence = '' } = result.failure;
  if (!evidence.includes(virtualenv) || !/Errno 30|read-only/i.test(evidence)) return result;
  const remedy = `Jobs may not change your active virtualenv. ${OWN_VIRTUALENV}`;
  return { ...result, failure: { ...result.failure, remedy } };
}

async function findLinkToSource(
  { checkouts }: Redirect,
  worktree: string,
  outputs: Entry[],
): Promise<string | undefined> {
  for (const { path } of outputs.filter(({ stats }) => stats.isSymbolicLink())) {
    const found = locate(join(worktree, path), checkouts);
    if (!found || isUnder(canonical(join(worktree, path)), worktree)) continue;
    const tracked = await found.checkout.tracked();
    const isSource = (target: string): boolean => target === '' || tracked.has(target);
    if (isSource(found.target)) return path;
    // The user's `node_modules` holds links to their workspace's packages.
    const inner = linksIntoCheckout(join(worktree, path), checkouts).find(({ target }) => isSource(target));
    if (inner) return `${path}/${inner.name}`;
  }
  return undefined;
}

/** With `pip install -e .` into one environment, every worktree would import from the one that was set up last. */
async function checkSharedInstalls(sandbox: JobSandbox): Promise<CheckResult> {
  const script = shellQuote(join(PYTHON_FOLDER, 'shared_installs.py'));
  // Only exit code 3 tells of such an install. Any other means that there is no Python to ask.
  const run = `"$(command -v python3 || command -v python)" ${script}; [ $? != 3 ]`;
  const result = await runCheck(
    { ...sandbox, log: () => {} },
    { title: 'set-up', run, timeoutMs: PYTHON_TIMEOUT_MS },
  );
  if (result.verdict !== 'failed') return result;
  const failure = {
    reason: 'set-up installed the project into a Python environment that all worktrees share',
    evidence: result.failure.evidence?.replace(/^.*\n/, ''),
    remedy: `${OWN_VIRTUALENV} Then install your checkout into that environment again.`,
  };
  return { ...result, failure };
}
