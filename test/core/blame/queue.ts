import { gateFailure } from '../../../src/checks/gates/failure.js';
import { concludeGate, concludeNarrowRun } from '../../../src/core/gates/conclude.js';
import { item, Run } from '../harness.js';

export interface Gates {
  /** The tests that fail on a tree that holds these items, in the run with this number. */
  failing(items: string[], run: number): string[];
  output?: 'unreadable' | 'named' | 'narrowable';
  /** The file of a test. By default it is named after the item that has the test's name. */
  fileOf?(test: string): string;
}

/** A run in which each item changes `src/<id>.js`. Unless `isNew`, its gates have a long record of not being flaky. */
export function queued(ids: string, { isNew = false, ...policy } = {}) {
  const run = new Run(
    [...ids].map((id) => item(id)),
    { workers: ids.length, batch: 32, ...policy },
  );
  if (!isNew) run.record({ type: 'flakiness-recalled', flakes: [], greenRuns: 100 });
  finishAttempts(run);
  return run;
}

export function finishAttempts(run: Run) {
  for (const { id, item, base } of run.state.attempts.running.values()) {
    const work = { commit: `${base} ${item}`, ref: 'ref', files: [`src/${item}.js`] };
    run.record({ type: 'work-saved', attempt: id, work, summary: '' });
  }
  run.endAttempts();
}

/** Ends gate runs until there are none, and returns them as `purpose items`. */
export function drain(
  run: Run,
  { failing, output = 'named', fileOf = (test) => `test/${test}.test.js` }: Gates,
) {
  const ended = [];
  for (let [gate] = run.gates; gate; [gate] = run.gates) {
    ended.push(`${gate.purpose} ${gate.items.join('')}`.trim());
    const selected = gate.only?.tests.map(({ name }) => name);
    const failed = failing(gate.point.commit.split(' '), gate.id).filter(
      (test) => selected?.includes(test) ?? true,
    );
    const tests =
      output === 'unreadable'
        ? []
        : failed.map((name) => ({ name, file: fileOf(name), status: 'failed' as const }));
    const failure =
      failed.length > 0 ? gateFailure('test', { reason: 'test failed' }, tests, true) : undefined;
    const runner = output === 'narrowable' ? 'runner' : undefined;
    const passed = selected?.filter((test) => !failed.includes(test));
    const result = failure ? { verdict: 'red', failure: { ...failure, runner } } : { verdict: 'green' };
    run.record(
      ...(selected
        ? concludeNarrowRun(run.state, gate.id, gate.isCancelled ? undefined : { passed, failure })
        : concludeGate(run.state, gate.id, gate.isCancelled ? { verdict: 'cancelled' } : result)),
    );
    run.land();
  }
  return ended;
}

/** Each of these items breaks the test with its name. */
export const broken = (bad: string) => (items: string[]) => [...bad].filter((id) => items.includes(id));

export const wholeRuns = (runs: string[]) => runs.filter((run) => !run.startsWith('narrow'));

export const eventsOf = (run: Run, type: string) => run.events.filter((event) => event.type === type);
