import { overdueAfterMs } from '../../core/gates/usual-time.js';
import type { JobLimits } from '../../process/types.js';
import type { AgentContext } from '../agents/context.js';

type Context = Pick<AgentContext, 'settings' | 'recorder'>;

/** When a check that should take no longer than these gates counts as hung. Undefined until they have been timed. */
export function hangLimitOf(
  { settings, recorder }: Context,
  gates: readonly { name: string }[] = settings.gates,
): JobLimits['hang'] {
  const afterMs = overdueAfterMs(recorder.state?.gates, gates);
  return afterMs === undefined ? undefined : { afterMs, stalledMs: settings.limits.commandMs };
}

/** How long an agent's command may hold a slot. Its output is out of sight, so time alone decides. */
export function holdLimitMs(context: Context): number | undefined {
  const hang = hangLimitOf(context);
  return hang && Math.max(hang.afterMs, hang.stalledMs);
}
