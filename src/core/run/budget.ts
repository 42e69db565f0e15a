import { formatDuration } from '../../base/text.js';
import type { Policy } from '../policy.js';
import type { State } from '../state.js';
import { aliveMs } from './clock.js';
import type { End } from './events.js';
import { remedyOf, START_RUN } from './remedy.js';
import { countedTokens } from './usage.js';

const DEFAULT_RUN_ATTEMPTS = 500;
const DEFAULT_ATTEMPTS_PER_ITEM = 3;

/** A limit that running agents would go on spending, so reaching it stops them. */
export function spentBudget(state: State, now: number): End | undefined {
  const [first] = spentBudgets(state, now);
  return first && limited(...first);
}

/** The limits on the whole run that leave it no room to go on, by their names in the settings. */
export function reachedLimits(state: State): string[] {
  const budgets = spentBudgets(state, state.run.lastEventAt).map(([setting]) => setting);
  return spentAttempts(state) ? [...budgets, 'runAttempts'] : budgets;
}

function spentBudgets(state: State, now: number): [setting: string, amount: string][] {
  const { tokens, costUsd, runTimeMs } = state.policy.limits;
  const spent: [string, string][] = [];
  if (tokens !== undefined && countedTokens(state.run.usage) >= tokens)
    spent.push(['tokens', `${tokens.toLocaleString('en-US')} tokens`]);
  if (costUsd !== undefined && (state.run.usage.costUsd ?? 0) >= costUsd) spent.push(['cost', `$${costUsd}`]);
  if (aliveMs(state, now) >= runTimeMs) spent.push(['runTime', formatDuration(runTimeMs)]);
  return spent;
}

export function runAttemptLimit(state: State): number {
  return runAttemptsFor(state.policy.limits, state.plan.items.size);
}

export function runAttemptsFor({ runAttempts }: Policy['limits'], itemCount: number): number {
  return runAttempts ?? Math.max(DEFAULT_RUN_ATTEMPTS, DEFAULT_ATTEMPTS_PER_ITEM * itemCount);
}

/** Attempts that have begun may finish: they are already counted. */
export function spentAttempts(state: State): End | undefined {
  const limit = runAttemptLimit(state);
  return state.attempts.counted >= limit ? limited('runAttempts', `${limit} attempts`) : undefined;
}

function limited(setting: string, amount: string): End {
  return {
    state: 'budget-limited',
    reason: `the run reached its limit of ${amount}`,
    ...remedyOf(
      [START_RUN],
      (line) => `Raise limits.${setting} in supervise.yaml, or its flag, then run: ${line}`,
    ),
  };
}
