import { createHash } from 'node:crypto';
import type { Settings } from '../../config/settings.js';
import { type Policy, policySchema } from '../../core/policy.js';
import type { Usage } from '../../core/run/usage.js';
import { countedTokens } from '../../core/run/usage.js';
import { roleAgentsOf } from '../agents/role-agents.js';

const METERED_DEFAULTS = { tokens: 200_000_000, costUsd: 100 };

export interface PolicyOptions {
  attended: boolean;
  fixBaseline: boolean;
  isResetOnly: boolean;
  /** Tokens are paid for one by one, rather than by a subscription with limits of its own. */
  isMetered: boolean;
  /** Set once a subscription has turned out to be metered: what the run had used by then. */
  usageBefore?: Usage;
  /** The plan is GitHub's issues. */
  hasIssues?: boolean;
  reporting?: Policy['reporting'];
  remote?: Policy['remote'];
}

export function policyFor(
  settings: Settings,
  { isMetered, usageBefore, hasIssues, ...options }: PolicyOptions,
): Policy {
  const { workers, batch, gates, goal, regression, push, pullRequest } = settings;
  return {
    workers,
    batch,
    gateWidth: gateWidthOf(settings),
    gatesDigest: digestOfGates(settings),
    hasKnownFailures: settings.knownFailures,
    holdsWork: settings.hold || undefined,
    isUngated: gates.length === 0,
    ...options,
    casting: roleAgentsOf(settings),
    hasScheduler: settings.roles.scheduler !== undefined,
    drift: { ...settings.drift, review: settings.roles.reviewer && settings.drift.review },
    regression: regression && { run: regression.run, every: regression.every },
    hasResolver: settings.roles.resolver !== undefined,
    conflicts: settings.conflicts,
    until: goal?.until,
    push:
      push === undefined || options.isResetOnly
        ? undefined
        : { remote: push, everyMs: settings.limits.pollMs, pr: pullRequest },
    github:
      hasIssues || pullRequest
        ? { everyMs: settings.limits.pollMs, feedback: settings.limits.feedback }
        : undefined,
    limits: limitsInForce(settings, isMetered, usageBefore),
  };
}

/** Settings that are not in use add nothing, so that a journal from before they existed keeps its verdicts. */
function digestOfGates({ setup, keep, gates, knownFailures }: Settings): string {
  const lines = gates.map(({ run, paths, results }) => (paths || results ? [run, paths, results] : run));
  const parts = [setup, keep, lines, ...(knownFailures ? ['known failures'] : [])];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

export function gateWidthOf({ gates, slots }: Settings): number {
  return gates.length === 0 ? 1 : Math.min(...gates.map(({ slot }) => slots[slot] ?? 1));
}

/** The limits that the core decides by. */
export function limitsInForce(
  { limits }: Settings,
  isMetered: boolean,
  usageBefore?: Usage,
): Policy['limits'] {
  // What a subscription has already paid for does not count against the defaults.
  const defaults = isMetered
    ? METERED_DEFAULTS
    : usageBefore && {
        tokens: METERED_DEFAULTS.tokens + countedTokens(usageBefore),
        costUsd: METERED_DEFAULTS.costUsd + Math.floor(usageBefore.costUsd ?? 0),
      };
  return policySchema.shape.limits.parse({
    ...limits,
    tokens: limits.tokens ?? defaults?.tokens,
    costUsd: limits.costUsd ?? defaults?.costUsd,
  });
}
