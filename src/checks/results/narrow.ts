import { groupBy } from '../../base/group-by.js';
import { commandsOf, programsIn, stepsOf } from './command/steps.js';
import { lineUpTo } from './narrowing/line-up-to.js';
import { narrowCommand, type Target } from './narrowing/narrow-command.js';
import { fillTemplate } from './narrowing/template.js';
import { parseSelector } from './selector.js';
import type { TestCase } from './test-results.js';

export { type NarrowOutcome, outcomeOfNarrowRun } from './narrowing/outcome.js';

export interface NarrowRequest {
  cwd: string;
  /** The gate's own line. */
  line: string;
  /** The user's template, such as `npm test -- {files}`. */
  only?: string;
  /** `TestResults.runner`. Each test's selector names its own, so this is not needed. */
  runner?: string;
  /** Tests that failed in a run of the gate. */
  tests: readonly TestCase[];
}

export interface NarrowRun {
  line: string;
  env: Record<string, string>;
}

/** Linux refuses an argument of more than 128 KiB, and the line is one. */
const MAX_LINE_BYTES = 100_000;

/** A line that runs little more than these tests. Read its output with this line, not the gate's. */
export async function narrowRun({ cwd, line, only, tests }: NarrowRequest): Promise<NarrowRun | undefined> {
  if (tests.length === 0) return undefined;
  const narrow = only === undefined ? narrowLine(cwd, line, tests) : fillTemplate(only, tests);
  if (narrow === undefined || narrow.includes('\0') || Buffer.byteLength(narrow) > MAX_LINE_BYTES)
    return undefined;
  return { line: narrow, env: {} };
}

function narrowLine(cwd: string, line: string, tests: readonly TestCase[]): string | undefined {
  const targets: Target[] = [];
  for (const { selector, file } of tests) {
    const parsed = parseSelector(selector);
    if (!parsed) return undefined;
    targets.push({ ...parsed, file });
  }
  const steps = stepsOf(line, cwd);
  const programs = programsIn(steps);
  const byProgram = groupBy(targets, ({ runner, folder, nth }) => commandsOf(programs, runner, folder)[nth]);
  const lines: string[] = [];
  for (const [program, own] of byProgram) {
    const command = program && narrowCommand(program, own);
    const narrow = command && lineUpTo(steps, program, command);
    if (!narrow) return undefined;
    lines.push(narrow);
  }
  if (lines.length === 1) return lines[0];
  return `failed=0; ${lines.map((each) => `( ${each} ) || failed=1`).join('; ')}; exit $failed`;
}
