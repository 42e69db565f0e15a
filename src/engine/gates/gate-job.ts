import { z } from 'zod';
import type { Stored } from '../../core/define-event.js';
import type { GatePurpose } from '../../core/gates/events.js';
import { checksOf, excusedGates, needsFreshCheckout } from '../../core/gates/rules.js';
import { gatesInGoalCheck } from '../../core/mission/goal.js';
import type { RunContext } from '../context.js';
import type { GateRequest } from '../run/runner.js';

export const gateJobSchema = z.object({
  id: z.number(),
  commit: z.string(),
  checks: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      run: z.string(),
      slot: z.string(),
      timeoutMs: z.number(),
    }),
  ),
  /** The names of the checks that may fail. */
  excused: z.array(z.string()),
  /** With no gates, the line is still set up once, so that a broken set-up shows before any agent starts. */
  triesSetup: z.boolean(),
  /** In a brand-new checkout, with no cache and no earlier set-up. */
  isFresh: z.boolean().optional(),
});

/** All that a gate run needs to know of the run, as plain data. */
export type GateJob = Stored<typeof gateJobSchema>;

export function gateJobFor(context: RunContext, gate: GateRequest): GateJob {
  const { state } = context.recorder;
  const checks = checksFor(context, gate.purpose);
  return {
    id: gate.id,
    commit: gate.point.commit,
    checks,
    excused: excusedGates(
      state,
      gate.purpose,
      checks.map(({ name }) => name),
    ),
    triesSetup: context.settings.setup !== undefined && gate.items.length === 0,
    isFresh: needsFreshCheckout(state, gate),
  };
}

function checksFor({ settings, recorder }: RunContext, purpose: GatePurpose): GateJob['checks'] {
  const { gates, goal, regression, limits } = settings;
  const slow = (name: string, run: string | undefined, timeoutMs = limits.gateTimeMs): GateJob['checks'] =>
    run === undefined ? [] : [{ name, title: name, run, slot: 'test', timeoutMs }];
  const all = gates.map((gate) => ({ ...gate, title: `gate ${gate.name}` }));
  switch (checksOf(recorder.state, purpose)) {
    case 'gates':
      return all;
    case 'goal': {
      const names = gatesInGoalCheck(
        recorder.state,
        gates.map(({ name }) => name),
      );
      return [...slow('goal.until', goal?.until), ...all.filter(({ name }) => names.includes(name))];
    }
    case 'regression':
      return slow('regression', regression?.run, regression?.timeout);
  }
}
