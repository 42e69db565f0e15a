import { flakeRows, knownFailureRows } from '../../../core/views/tests.js';
import { shortId } from '../../figures.js';
import type { Section } from '../document.js';
import { tableSection } from '../document.js';
import type { History } from '../history.js';

export function flakes({ state }: History): Section | undefined {
  return tableSection(
    'Flaky gates and tests',
    [{ title: 'Passed and failed on the same tree' }, { title: 'Rate' }, { title: 'Last seen' }],
    flakeRows(state).map(({ name, rate, isInThisRun }) => [
      { code: name },
      rate,
      isInThisRun ? 'in this run' : 'in an earlier run',
    ]),
  );
}

export function knownFailures({ state }: History): Section | undefined {
  return tableSection(
    'Known failures',
    [{ title: 'Failed at the start' }, { title: 'Now' }],
    knownFailureRows(state).map(({ name, isFixed }) => [
      { code: name },
      isFixed ? 'no longer fails' : 'still fails',
    ]),
  );
}

export function skippedGates({ state, gateSpans }: History): Section | undefined {
  const skips = [...gateSpans.values()].flatMap(
    ({ result }) => (result?.verdict === 'green' && result.skipped) || [],
  );
  return tableSection(
    'Skipped gates',
    [
      { title: 'Nothing under its paths had changed' },
      { title: 'Times', isFigure: true },
      { title: 'Last ran on' },
    ],
    [...new Set(skips)].map((gate) => [
      { code: gate },
      String(skips.filter((each) => each === gate).length),
      { code: shortId(state.gates.skippedSince.get(gate) ?? state.line.commit) },
    ]),
  );
}
