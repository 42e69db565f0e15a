import { z } from 'zod';
import { listOf } from '../../base/text.js';
import type { Stored } from '../define-event.js';
import { identifier } from '../strings.js';

const certaintySchema = z.enum(['yes', 'maybe', 'no']);

/** Whether an agent reports what it spends. A limit binds only on what is reported. */
export const reportingSchema = z.object({
  agent: identifier,
  tokens: certaintySchema,
  cost: certaintySchema,
});
export type Reporting = Stored<typeof reportingSchema>;

export type Measure = 'tokens' | 'cost';

/** Whether a limit is known to bind on some of the run. Older journals do not say who reports. */
export function doesBind(agents: readonly Reporting[] | undefined, measure: Measure, spent = 0): boolean {
  return spent > 0 || (agents?.some((agent) => agent[measure] === 'yes') ?? true);
}

/** The agents that a limit misses, or with `maybe`, those that it may miss. */
export function uncounted(
  agents: readonly Reporting[] | undefined,
  measure: Measure,
  certainty: 'no' | 'maybe',
): string[] {
  return (agents ?? []).filter((agent) => agent[measure] === certainty).map(({ agent }) => agent);
}

/** Why a limit on cost misses some agents, if it does. */
export function describeUnpriced(agents: readonly Reporting[] | undefined): string | undefined {
  const names = uncounted(agents, 'cost', 'no');
  if (names.length === 0) return undefined;
  return `${listOf(names)} ${names.length === 1 ? 'reports no cost and has' : 'report no cost and have'} no \`prices\``;
}
