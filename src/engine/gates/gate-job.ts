import { z } from 'zod';
import type { GateSpec } from '../../checks/gates/spec.js';
import { gateSpecSchema, prerequisitesOf } from '../../checks/gates/spec.js';
import type { Stored } from '../../core/define-event.js';
import type { GatePurpose, TestSelection } from '../../core/gates/events.js';
import { baseOfGate, checksOf, needsFreshCheckout } from '../../core/gates/rules.js';
import { toleranceOf } from '../../core/gates/tolerance.js';
import { gatesInGoalCheck } from '../../core/mission/goal.js';
import type { RunContext } from '../context.js';
import type { GateRequest } from '../run/runner.js';
import { hangLimitOf } from './hang-limits.js';

export const gateJobSchema = z.object({
  id: z.number(),
  commit: z.string(),
  checks: z.array(gateSpecSchema),
  /** With no gates, the line is still set up once, so that a broken set-up shows before any agent starts. */
  triesSetup: z.boolean(),
  /** Nothing has passed yet, so a failure may be for want of something that only the user's checkout has. */
  isBaseline: z.boolean().optional(),
  /** In a brand-new checkout, with no cache and no earlier set-up. */
  isFresh: z.boolean().optional(),
});

/** All that a gate run needs to know of the run, as plain data. */
export type GateJob = Stored<typeof gateJobSchema>;

export function gateJobFor(context: RunContext, run: GateRequest): GateJob {
  const { state } = context.recorder;
  const { setup, services } = context.settings;
  const isFresh = needsFreshCheckout(state, run);
  const checks = checksFor(context, run.purpose).map((check) => ({
    ...check,
    ...toleranceOf(state, run.purpose, check.name),
    base: baseOfGate(state, run, check.name),
    // With no cache, a gate may take far longer than it has so far.
    hang: isFresh ? undefined : hangLimitOf(context, [check]),
  }));
  return {
    id: run.id,
    commit: run.point.commit,
    checks,
    triesSetup: (setup !== undefined || services.length > 0) && run.items.length === 0,
    isBaseline: state.gates.passedAt === undefined && run.items.length === 0 && run.purpose !== 'goal',
    isFresh,
  };
}

/** If such a gate does build something after all, the narrow run shows no test, and whole runs take over. */
const LINTER_NAME = /\b(\w*lint|vet|fmt|format|clippy|typecheck)\b/;

/** Its last check is the gate whose tests are run. Those before it may build what the tests need. */
export function narrowJobFor(context: RunContext, run: GateRequest, { gate: name }: TestSelection): GateJob {
  const job = gateJobFor(context, run);
  const gate = job.checks.find((check) => check.name === name);
  const { testGates } = context.recorder.state.gates;
  const isNeeded = (check: GateSpec): boolean =>
    gate?.needs !== undefined || !(testGates.has(check.name) || LINTER_NAME.test(check.name));
  return { ...job, checks: gate ? [...prerequisitesOf(job.checks, gate).filter(isNeeded), gate] : [] };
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
