import { listOf } from '../../base/text.js';
import { unlessEmpty } from '../../base/unless-empty.js';
import type { TestList } from '../../core/blame/vanished-tests.js';
import type { GateFailure, GateResult, GreenResult } from '../../core/gates/events.js';
import type { JobSandbox } from '../check.js';
import { Excerpt } from '../check.js';
import type { TestResults } from '../results/test-results.js';
import { judgeFailedGate } from './judge.js';
import { narrowLineFor } from './narrow-line.js';
import type { ReadingTools } from './run-and-read.js';
import { runAndRead } from './run-and-read.js';
import type { GateSpec } from './spec.js';
import { prerequisitesOf } from './spec.js';

export interface GateOptions extends ReadingTools {
  /** The variables that tell a gate what has changed. */
  envFor(gate: GateSpec): Record<string, string>;
  /** The tests of this gate that pass on the green line, as far as they are known. */
  passedBefore(gate: string): ReadonlySet<string>;
  /** Puts back the tracked files that were changed, and returns them. */
  undoEdits(): Promise<string[]>;
  onEdits(gate: string, files: string[]): void;
}

export interface GatesOutcome {
  result: GateResult;
  /** Of a green run. */
  lists: TestList[];
}

type Ended =
  { verdict: 'cancelled' } | { verdict: 'red'; failure: GateFailure } | ({ verdict: 'green' } & PassedGate);

export interface PassedGate {
  gate: Pick<GateSpec, 'name' | 'isExcused'>;
  ms: number;
  results?: TestResults;
  tolerated?: { failing?: string[] };
}

/** Runs the gates, each on the commit's own files, and stops at the first failure that is not tolerated. */
export async function runGates(
  sandbox: JobSandbox,
  gates: readonly GateSpec[],
  options: GateOptions,
): Promise<GatesOutcome> {
  const passed: PassedGate[] = [];
  const edits: string[] = [];
  const stages = stagesOf(gates);
  for (let stage = stages.shift(); stage; stage = stages.shift()) {
    const [first, second] = stage;
    if (!first) continue;
    const ended = second
      ? await runTogether(sandbox, stage, options)
      : [await runGate(sandbox, first, options)];
    const isLast = stages.length === 0 || ended.some(({ verdict }) => verdict !== 'green');
    const files = (isLast && !second) || sandbox.signal.aborted ? [] : await options.undoEdits();
    if (second && files.length > 0) {
      sandbox.log(`One of these changed ${listOf(files)} while the others ran, so they run again in turn.\n`);
      stages.unshift(...stage.map((gate) => [gate]));
      continue;
    }
    for (const each of ended) {
      if (each.verdict === 'cancelled') return { result: each, lists: [] };
      if (each.verdict === 'green') passed.push(each);
      else {
        const evidence = [...edits, each.failure.evidence].join('\n');
        return { result: { verdict: 'red', failure: { ...each.failure, evidence } }, lists: [] };
      }
    }
    if (files.length === 0) continue;
    options.onEdits(first.name, files);
    edits.push(
      `${describeEdits(first.name, files)}. Run \`${first.run}\` yourself, and keep what it writes.`,
    );
    sandbox.log(`${edits.at(-1)}\n`);
  }
  return greenOutcome(passed);
}

export function describeEdits(gate: string, files: string[]): string {
  return `gate ${gate} changed ${listOf(files)}. That was undone, because the next gate must judge the commit as it is`;
}

/** Groups of neighbouring gates in which none needs another. */
function stagesOf(gates: readonly GateSpec[]): GateSpec[][] {
  const stages: GateSpec[][] = [];
  for (const gate of gates) {
    const stage = stages.at(-1);
    if (stage && !prerequisitesOf(gates, gate).some((other) => stage.includes(other))) stage.push(gate);
    else stages.push([gate]);
  }
  return stages;
}

/** A failure stops only the gates after it, so the failure that is reported does not depend on timing. */
async function runTogether(sandbox: JobSandbox, stage: GateSpec[], options: GateOptions): Promise<Ended[]> {
  const stops = stage.map(() => new AbortController());
  return Promise.all(
    stage.map(async (gate, index) => {
      const log = new Excerpt();
      const signal = AbortSignal.any([sandbox.signal, ...stops.slice(0, index).map((stop) => stop.signal)]);
      const ended = await runGate(
        { ...sandbox, signal, log: (text) => log.add(Buffer.from(text)) },
        gate,
        options,
      );
      if (ended.verdict === 'red') stops[index]?.abort();
      sandbox.log(log.text());
      return ended;
    }),
  );
}

async function runGate(sandbox: JobSandbox, gate: GateSpec, options: GateOptions): Promise<Ended> {
  const startMs = performance.now();
  const { result, results } = await runAndRead(sandbox, { ...gate, env: options.envFor(gate) }, options);
  const ms = Math.max(0, Math.round(performance.now() - startMs - result.slotWaitMs));
  if (result.verdict === 'cancelled') return { verdict: 'cancelled' };
  if (result.verdict === 'passed') return { verdict: 'green', gate, ms, results };
  const judgement = judgeFailedGate(gate, result.failure, results, () => options.passedBefore(gate.name));
  if (judgement.isTolerated) return { verdict: 'green', gate, ms, results, tolerated: judgement };
  const { failure } = judgement;
  const canNarrow = (await narrowLineFor(sandbox, gate, failure.tests)) !== undefined;
  return { verdict: 'red', failure: canNarrow ? { ...failure, runner: results?.runner } : failure };
}

export function greenOutcome(passed: PassedGate[]): GatesOutcome {
  const lists = passed.flatMap(({ gate, results }): TestList[] => {
    if (!results) return [];
    const tests = results.namesAll
      ? results.tests.map(({ name, file, status }) => ({ name, file, status }))
      : undefined;
    return [{ gate: gate.name, passed: results.counts.passed, skipped: results.counts.skipped, tests }];
  });
  const result: GreenResult = {
    verdict: 'green',
    excused: unlessEmpty(
      passed.filter(({ gate, tolerated }) => gate.isExcused && tolerated).map(({ gate }) => gate.name),
    ),
    failing: unlessEmpty(
      passed.flatMap(({ gate, tolerated }) =>
        tolerated?.failing ? { gate: gate.name, tests: tolerated.failing } : [],
      ),
    ),
    // A gate that a goal has yet to make pass may fail at once, which says nothing of how long it takes.
    times: unlessEmpty(
      passed.flatMap(({ gate, ms, tolerated }) =>
        gate.isExcused && tolerated ? [] : { gate: gate.name, ms },
      ),
    ),
    counts: unlessEmpty(lists.map(({ gate, passed, skipped }) => ({ gate, passed, skipped }))),
  };
  return { result, lists };
}
