import { listOf, plural } from '../../base/text.js';
import { isRegressionSuspected } from '../gates/queries.js';
import { lineFailure, nextTargetCommit } from '../green-line/queries.js';
import { futileRounds } from '../mission/same-failure.js';
import { countByStatus } from '../plan/queries.js';
import { openReset } from '../repair/queries.js';
import type { State } from '../state.js';
import type { End } from './events.js';
import { itemCommand, type Remedy, remedyOf, START_RUN } from './remedy.js';

/** Why an idle run is not achieved, or undefined if it is. */
export function whyNotAchieved(state: State): End | undefined {
  const targetBlocker = whyTargetIsBlocked(state);
  if (targetBlocker) return targetBlocker;

  const reset = openReset(state);
  if (reset?.parked) {
    const { id } = reset.item;
    const verb = reset.conflict ? 'resolve' : 'retry';
    return unmet(
      `all else waits for a reset that did not land: ${reset.parked.reason}`,
      remedyOf([itemCommand(verb, id), START_RUN], (line) => `${line} (or drop it: supervise skip ${id})`),
    );
  }

  const open = state.drift.noticed.find(({ status }) => status === 'asking' || status === 'pending');
  if (open)
    return unmet(
      `drift awaits a response: ${open.reason}`,
      remedyOf([['supervise', 'approve'], START_RUN], (line) => `${line} (or: supervise dismiss)`),
      open.evidence,
    );

  const red = lineFailure(state);
  if (red) return unmet(`the green line is red: ${red.reason}`, undefined, red.evidence);

  if (isRegressionSuspected(state)) return unmet('the regression check failed, and has not been run again');

  const { parked, waiting, running, queued } = countByStatus(state);
  const held = [...state.plan.backlog].filter((itemState) => itemState.parked?.kind === 'held').length;
  if (held > 0 && held === parked) return unmet(`${plural(held, 'item')} held for you to accept or reject`);
  if (parked > 0) return unmet(`${plural(parked, 'item')} parked`);
  if (waiting + running + queued > 0) return unmet(`${plural(waiting + running + queued, 'item')} left`);

  const failure = state.gates.goal?.key === state.line.key ? state.gates.goal.failure : undefined;
  const rounds = futileRounds(state);
  if (failure && rounds !== undefined)
    return unmet(
      `the goal is not met, and ${plural(rounds, 'round')} did not change how its check fails: ${failure.reason}`,
      remedyOf(
        [START_RUN],
        (line) =>
          `See that the check can pass, and that it prints what is missing. For more rounds, run: ${line}`,
      ),
      failure.evidence,
    );
  if (state.mission?.kind === 'task') return unmet('the task has not landed');
  if (state.mission)
    return unmet(`the goal is not met${failure ? `: ${failure.reason}` : ''}`, undefined, failure?.evidence);
  if (failure) {
    const remedy = remedyOf(
      [START_RUN],
      (line) => `Add items for what is missing to the plan, then run: ${line}`,
    );
    return unmet(`the plan is done, but ${failure.reason}`, remedy, failure.evidence);
  }
  return undefined;
}

/** Why the target cannot follow the green line without the user. */
export function whyTargetIsBlocked(state: State): End | undefined {
  const { name, relation, accepted, conflicts, held } = state.target;
  if (relation === 'rewritten') {
    return unmet(
      `${name} no longer holds ${accepted?.slice(0, 7)}, so landing more would bring back what was dropped`,
      remedyOf(
        [START_RUN],
        (line) =>
          `Put that commit back and run ${line}, or start again from ${name} as it is: supervise --new`,
      ),
    );
  }
  if (conflicts) {
    return unmet(
      `the new commits on ${name} conflict with the green line in ${listOf(conflicts)}`,
      remedyOf([['supervise', 'resolve', name], START_RUN]),
    );
  }
  if (held && nextTargetCommit(state)) {
    return unmet(
      `${name} could not follow the green line: ${held.reason}`,
      remedyOf([START_RUN], (line) => `Clear the way, then run: ${line}`),
    );
  }
  return undefined;
}

export function unmet(reason: string, remedy?: Remedy, evidence?: string): End {
  return { state: 'unmet', reason, ...remedy, evidence };
}
