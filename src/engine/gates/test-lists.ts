import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { TestList } from '../../core/blame/vanished-tests.js';
import {
  lostTests,
  reportLostTests,
  testListSchema,
  withPartialRun,
} from '../../core/blame/vanished-tests.js';
import type { Stored } from '../../core/define-event.js';
import type { GreenResult } from '../../core/gates/events.js';
import { isGreen } from '../../core/gates/queries.js';
import type { Point } from '../../core/green-line/events.js';
import type { RunContext } from '../context.js';

const runSchema = z.object({
  lists: z.array(testListSchema),
  /** Gates that did not run, and gates that may have run only some of their tests. */
  skipped: z.array(z.string()),
  partial: z.array(z.string()),
});

const lineSchema = z.object({
  /** The run and its gates. Another's lists are not comparable. */
  owner: z.string(),
  key: z.string(),
  landings: z.number(),
  /** Set while the lists are pieced together from partial runs: the landings when they were last whole. */
  wholeAt: z.number().optional(),
  lists: z.array(testListSchema),
});
type LineTests = Stored<typeof lineSchema>;

const LINE_FILE = 'line';

/**
 * Keeps what the test runners said they ran, for the green line's tip and for the green trees that may land, and
 * reports the tests that a landing loses. The lists are too long for the journal, so they are files beside it.
 */
export class TestLists {
  private readonly folder: string;
  private line: LineTests | undefined;

  constructor(private readonly context: RunContext) {
    this.folder = join(context.paths.store, 'tests');
    const stored = this.read(LINE_FILE, lineSchema);
    this.line = stored?.owner === this.owner() ? stored : undefined;
  }

  /** Without `lists`, only the counts are known. */
  save({ key }: Point, result: GreenResult, lists: readonly TestList[] = result.counts ?? []): void {
    const { skipped = [], partial = [] } = result;
    if (lists.length > 0 || this.line) this.write(key, { lists, skipped, partial });
  }

  passedOnLine(gate: string): Set<string> {
    const tests = this.line?.lists.find((list) => list.gate === gate)?.tests ?? [];
    return new Set(tests.filter(({ status }) => status === 'passed').map(({ name }) => name));
  }

  /** To be called whenever the green line may have a new green tip. */
  followLine(): void {
    const { recorder, settings } = this.context;
    const { state } = recorder;
    const { key, landings } = state.line;
    const before = this.line;
    const isNewTip = before?.key !== key;
    const mayTellMore = isNewTip || before.wholeAt !== undefined;
    const run = mayTellMore && isGreen(state, state.line) ? this.read(key, runSchema) : undefined;
    if (!run || (!isNewTip && run.partial.length > 0)) return;

    const listOfGate = (gate: string): TestList | undefined => run.lists.find((list) => list.gate === gate);
    const ran = (before?.lists ?? []).filter(({ gate }) => !run.skipped.includes(gate));
    const losses = ran.flatMap((list) =>
      lostTests(list, listOfGate(list.gate), run.partial.includes(list.gate)),
    );
    if (before && losses.length > 0) {
      // A partial run does not show that a whole file is gone, so the loss may be older than the last landing.
      const since = run.partial.length > 0 ? before.landings : (before.wholeAt ?? before.landings);
      const landed = [...state.plan.items.values()].filter((each) => (each.landed?.order ?? 0) > since);
      recorder.record(...reportLostTests(state, losses, landed, settings.allow));
    }

    const kept = (before?.lists ?? []).filter(({ gate }) => run.skipped.includes(gate));
    const merged = (before?.lists ?? [])
      .filter(({ gate }) => run.partial.includes(gate))
      .map((list) => withPartialRun(list, listOfGate(list.gate)));
    const whole = run.lists.filter(({ gate }) => !merged.some((list) => list.gate === gate));
    const wholeAt = merged.length > 0 ? (before?.wholeAt ?? before?.landings) : undefined;
    this.line = { owner: this.owner(), key, landings, wholeAt, lists: [...kept, ...merged, ...whole] };
    this.write(LINE_FILE, this.line);
    const wanted = new Set([LINE_FILE, ...state.queue.chain.map((candidate) => candidate.key)].map(fileName));
    for (const name of readdirSync(this.folder)) if (!wanted.has(name)) rmSync(join(this.folder, name));
  }

  private owner(): string {
    const { run, policy } = this.context.recorder.state;
    return `${run.id} ${policy.gatesDigest}`;
  }

  private read<Schema extends z.ZodType>(name: string, schema: Schema): z.infer<Schema> | undefined {
    try {
      return schema.parse(JSON.parse(readFileSync(join(this.folder, fileName(name)), 'utf8')));
    } catch {
      // Missing, or cut short by a crash. The next green run makes a new list.
      return undefined;
    }
  }

  private write(name: string, value: unknown): void {
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, fileName(name)), JSON.stringify(value));
  }
}

function fileName(name: string): string {
  return `${encodeURIComponent(name)}.json`;
}
