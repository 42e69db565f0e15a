import { z } from 'zod';
import type { Stored } from '../../core/define-event.js';
import type { GatePurpose } from '../../core/gates/events.js';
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

export function gateJobFor(context: RunContext, { id, purpose, point, items }: GateRequest): GateJob {
  const { mission } = context.recorder.state;
  const { excused, disagreement } = context.recorder.state.gates;
  const checks = checksFor(context, purpose);
  // A gate that was red when a goal began is part of its condition, so that partial progress can land.
  const isLenient = mission?.kind === 'goal' && purpose !== 'goal' && purpose !== 'regression';
  return {
    id,
    commit: point.commit,
    checks,
    excused: isLenient ? (excused ?? checks.map(({ name }) => name)) : [],
    triesSetup: context.settings.setup !== undefined && items.length === 0,
    // A red line stops all other work, so a stale cache must not be able to confirm one.
    isFresh:
      purpose === 'fresh' || disagreement !== undefined || (purpose === 'retest' && items.length === 0),
  };
}

function checksFor({ settings, recorder }: RunContext, purpose: GatePurpose): GateJob['checks'] {
  const { gates, goal, regression, limits } = settings;
  const slow = (name: string, run: string | undefined, timeoutMs = limits.gateTimeMs): GateJob['checks'] =>
    run === undefined ? [] : [{ name, title: name, run, slot: 'test', timeoutMs }];
  const all = gates.map((gate) => ({ ...gate, title: `gate ${gate.name}` }));
  const { excused } = recorder.state.gates;
  if (purpose === 'goal')
    return [...slow('goal.until', goal?.until), ...all.filter(({ name }) => excused?.includes(name))];
  if (purpose === 'regression') return slow('regression', regression?.run, regression?.timeout);
  return all;
}
