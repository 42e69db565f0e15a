import { oneLine, shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { LIMITS_WITH_FLAGS } from '../../config/limit-table.js';
import { reachedLimits } from '../../core/run/budget.js';
import type { State } from '../../core/state.js';
import { MASK } from '../../engine/secrets/redactor.js';
import type { RunFlags } from './flags.js';

/**
 * The flags that the run was last started with, and that `given` neither repeats nor overrides. `--temporal` is not
 * kept, so that a run can always go on without its server. Nor is a limit that ended the run, and would end it again.
 */
export function rememberedFlags(state: State, given: RunFlags): RunFlags {
  if (given.forgetFlags) return {};
  const { run } = state;
  const reached = run.ended?.state === 'budget-limited' ? reachedLimits(state) : [];
  const { gate, noGates, knownFailures, config } = run.gateFlags ?? {};
  const { workers, agent, agentCommand, hold } = run.keptFlags ?? {};
  const flags: RunFlags = {
    ...Object.fromEntries(Object.entries(run.limitFlags ?? {}).filter(([name]) => !reached.includes(name))),
    ...(given.agent === undefined && given.agentCommand === undefined && { agent, agentCommand }),
    ...(given.gate === undefined && given.gates !== false && { gate, gates: noGates ? false : undefined }),
    workers: Number(workers) === 0 ? undefined : workers,
    knownFailures,
    config,
    hold,
  };
  const isMissing = (name: keyof RunFlags): boolean => name === 'gates' || given[name] === undefined;
  const kept = Object.entries(flags).filter(
    ([name, value]) => value !== undefined && isMissing(name as keyof RunFlags),
  );
  const redacted = kept.find(([, value]) => String(value).includes(MASK));
  if (redacted)
    throw new UserError(
      `the unfinished run's ${flagOf(redacted[0])} held a secret, which was not stored`,
      'Give that flag again, or pass --forget-flags.',
    );
  return Object.fromEntries(kept);
}

/** As the user would type them. */
export function describeFlags(flags: RunFlags): string {
  const words = Object.entries(flags).flatMap(([name, value]) => {
    if (typeof value === 'boolean') return value ? flagOf(name) : flagOf(name).replace('--', '--no-');
    return [value].flat().map((each) => `${flagOf(name)} ${shellQuote(oneLine(String(each), 60))}`);
  });
  return words.join(' ');
}

export function flagOf(name: string): string {
  const limit = LIMITS_WITH_FLAGS.find(({ setting }) => setting === name);
  return limit?.flag ?? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
