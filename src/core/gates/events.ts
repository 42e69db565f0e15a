import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { pointSchema } from '../green-line/events.js';
import { freeText, identifier } from '../strings.js';

/**
 * `bisect` narrows down a red batch in the queue, and `search` the commit that made the green line red. `suspect`
 * gates one item's work by itself, `control` a commit that has passed before, and `narrow` runs only some tests.
 */
const purposeSchema = z.enum([
  'line',
  'batch',
  'bisect',
  'retest',
  'goal',
  'regression',
  'fresh',
  'search',
  'suspect',
  'control',
  'regression-control',
  'narrow',
]);
export type GatePurpose = Stored<typeof purposeSchema>;

/** A failure that has more names only the first, and the rest are counted. */
export const MAX_FAILED_TESTS = 50;

/** The name of a failure that came before any gate. */
export const SETUP = 'set-up';

const failedTestSchema = z.object({
  name: freeText,
  file: identifier.optional(),
  message: freeText.optional(),
  /** The project's files that its message or stack names. */
  mentions: z.array(freeText).optional(),
  /** What picks it out for the runner. */
  selector: freeText.optional(),
});
export type FailedTest = Stored<typeof failedTestSchema>;

export const gateFailureSchema = failureSchema.extend({
  /** The gate's. */
  name: identifier,
  inSetup: z.boolean(),
  /** The cause is in no commit: a service, or a file that a worktree lacks. The remedy says more. */
  isOutside: z.boolean().optional(),
  /** Absent where the output could not be read. Known failures are left out. */
  tests: z.array(failedTestSchema).optional(),
  /** The runner got to its end, and `tests` is all that failed. */
  isComplete: z.boolean().optional(),
  /** Set where these tests can be run by themselves. */
  runner: identifier.optional(),
});
export type GateFailure = Stored<typeof gateFailureSchema>;

export const gateResultSchema = z.discriminatedUnion('verdict', [
  z.object({
    verdict: z.literal('green'),
    /** Gates that failed, and that a goal has yet to make pass. */
    excused: z.array(identifier).optional(),
    /** What its checkout had kept from earlier trees: paths under `keep`, and REUSED_SETUP. */
    reused: z.array(identifier).optional(),
    /** Gates that did not run, as nothing under their `paths` had changed. */
    skipped: z.array(identifier).optional(),
    /** Gates that were free to run only the tests that the changes affect. */
    partial: z.array(identifier).optional(),
    /** The tests that failed and were allowed to. */
    failing: z.array(z.object({ gate: identifier, tests: z.array(freeText) })).optional(),
    /** For each gate whose output could be read. */
    counts: z.array(z.object({ gate: identifier, passed: z.number(), skipped: z.number() })).optional(),
    /** How long each gate ran, without its wait for a slot. */
    times: z.array(z.object({ gate: identifier, ms: z.number() })).optional(),
  }),
  z.object({ verdict: z.literal('red'), failure: gateFailureSchema }),
  z.object({ verdict: z.literal('cancelled') }),
]);
export type GateResult = Stored<typeof gateResultSchema>;

export type GreenResult = Extract<GateResult, { verdict: 'green' }>;

export const selectionSchema = z.object({
  gate: identifier,
  runner: identifier,
  tests: z.array(failedTestSchema),
});

/** The tests of a narrow run. */
export type TestSelection = Stored<typeof selectionSchema>;

const narrowResultSchema = z.object({ passed: z.array(freeText), failure: gateFailureSchema.optional() });

/** A selected test that neither passed nor is among the failure's did not run. */
export type NarrowResult = Stored<typeof narrowResultSchema>;

const gate = z.number();

/** The queue entry of the suspect that a run is for. */
const suspect = identifier.optional();

export const gateEvents = [
  event('gate-started', {
    gate,
    purpose: purposeSchema,
    point: pointSchema,
    items: z.array(identifier),
    host: identifier.optional(),
    suspect,
  }),
  event('gate-cancelled', { gate }),
  event('gate-ended', { gate, result: gateResultSchema }),
  /** It takes a slot and a number as a gate run does, but gives no verdict. */
  event('narrow-run-started', {
    gate,
    point: pointSchema,
    items: z.array(identifier),
    only: selectionSchema,
    suspect,
  }),
  /** No `result` means that it was cancelled. */
  event('narrow-run-ended', { gate, result: narrowResultSchema.optional() }),
] as const;

export function testNames({ tests }: Pick<GateFailure, 'tests'>): string[] | undefined {
  return tests?.map(({ name }) => name);
}

/** Undefined where the failure's tests cannot be run by themselves. */
export function selectionOf({ name: gate, runner, tests }: GateFailure): TestSelection | undefined {
  if (runner === undefined || !tests) return undefined;
  return { gate, runner, tests: tests.map(({ name, file, selector }) => ({ name, file, selector })) };
}

export function isControl(purpose: GatePurpose): boolean {
  return purpose === 'control' || purpose === 'regression-control';
}
