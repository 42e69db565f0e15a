import { oneLine } from '../../base/text.js';
import { driftNoticed, mayReplan } from '../drift/signals.js';
import type { Event } from '../events.js';
import type { GateFailure } from '../gates/events.js';
import { isGreen } from '../gates/queries.js';
import { freeId, type Item, newItem } from '../plan/item.js';
import type { ItemState } from '../plan/state.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import type { Culprit } from './events.js';
import { openFix, openReset } from './queries.js';

/** A red green line gets one fix item, which is told the commit that broke it. If the fix fails, that commit may be reverted. */
export function decideRedLine(state: State, failure: GateFailure): Event[] {
  const { line, policy } = state;
  const { search } = state.repair;
  if (state.run.ending || search?.isRunning || openReset(state)) return [];
  const fix = openFix(state);
  if (fix) return revertCulprit(state, fix, failure);

  const isRegression = isGreen(state, line);
  // Commits from the remote are not on the user's branch yet, so a failure in them is not a red baseline.
  const hasBegun =
    state.attempts.lastId > 0 || (policy.push !== undefined && state.repair.lastGreenCommit !== undefined);
  if (!isRegression && !((line.isJoin || state.gates.disagreement) && hasBegun)) {
    return policy.fixBaseline && !failure.inSetup
      ? [{ type: 'items-added', origin: 'fix', items: [fixItem(state, failure)] }]
      : [{ type: 'run-ending', end: redBaseline(failure, hasBegun) }];
  }
  const lastGreen =
    state.gates.disagreement?.key === line.key
      ? (state.gates.lastFreshCommit ?? state.run.base)
      : state.repair.lastGreenCommit;
  const good = isRegression ? state.gates.regression.passedAt : lastGreen;
  if (good !== undefined && good !== line.commit && search?.bad !== line.commit) {
    return state.gates.running.size > 0
      ? []
      : [{ type: 'search-started', good, bad: line.commit, isRegression }];
  }
  const culprit = search?.bad === line.commit ? search.culprit : undefined;
  const item = {
    ...fixItem(state, failure, culprit),
    verify: isRegression ? policy.regression?.run : undefined,
  };
  const reason = `the green line is red${culprit ? ` since ${nameOf(culprit)}` : ''}: ${failure.reason}`;
  return [
    driftNoticed(
      state,
      { signal: 'redLine', response: 'fix', reason, evidence: failure.evidence, items: [item.id] },
      'handled',
    ),
    { type: 'items-added', origin: 'fix', items: [item] },
  ];
}

function revertCulprit(state: State, fix: ItemState, { evidence }: GateFailure): Event[] {
  const culprit = state.repair.search?.culprit;
  const item = culprit?.item ?? '';
  const landed = state.plan.items.get(item)?.landed;
  if (fix.status !== 'parked' || !culprit || !landed || !mayReplan(state)) return [];
  const isProposed = state.drift.noticed.some(
    (drift) =>
      drift.signal === 'redLine' &&
      drift.response === 'reset' &&
      drift.items.includes(item) &&
      drift.at >= landed.at,
  );
  if (isProposed) return [];
  const reason = `${nameOf(culprit)} made the green line red, and ${fix.item.id} could not mend it`;
  return [driftNoticed(state, { signal: 'redLine', response: 'reset', reason, evidence, items: [item] })];
}

export function fixItem(state: State, failure: GateFailure, culprit?: Culprit): Item {
  return newItem({
    id: freeId('fix-gates', state.plan.items),
    title: 'Make the gates pass',
    detail: [
      'The checks fail on the tree that you start from, and all other items wait for them. Mend the cause, or',
      'create the least that they need if the project is new. Do not weaken a gate or a test.',
      ...(culprit
        ? ['', `They have failed since the commit ${nameOf(culprit)}. Keep what it was meant to do.`]
        : []),
      '',
      `${failure.reason}:`,
      failure.evidence ?? '',
    ].join('\n'),
  });
}

function nameOf({ commit, subject }: Culprit): string {
  return `${commit.slice(0, 7)} (${oneLine(subject, 80)})`;
}

function redBaseline(
  { reason, evidence, remedy, inSetup, isOutside, tests }: GateFailure,
  hasBegun: boolean,
): End {
  const fix = 'Commit a fix, or have the fleet make them green first: supervise --fix-baseline';
  // The gate's own remedy says why its failing tests could not be taken as known.
  const offer =
    remedy ?? (tests && 'Or let these tests go on failing, and no other: supervise --known-failures');
  return {
    state: 'stopped',
    cannotRun: true,
    evidence,
    ...(inSetup
      ? {
          reason,
          remedy: remedy ?? 'Mend `setup` in supervise.yaml, or list the files that it lacks under `copy`.',
        }
      : {
          reason: `the gates are red ${hasBegun ? 'on what has landed so far' : 'before any work'}: ${reason}`,
          remedy: isOutside ? remedy : [fix, offer].filter(Boolean).join('\n'),
        }),
  };
}
