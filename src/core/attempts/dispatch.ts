import { limitHolding } from '../agents/availability.js';
import type { Event } from '../events.js';
import { isHealthy, isLanding } from '../green-line/queries.js';
import { mayTravel, presentHosts, Vacancies } from '../hosts/placement.js';
import { overlaps } from '../plan/path-overlap.js';
import { awaited, awaitsOrder, currentStage, neededByStage, stageOf } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { exclusiveItem } from '../repair/queries.js';
import { runAttemptLimit } from '../run/budget.js';
import type { State } from '../state.js';

/** Hands each free worker the first item that is ready. */
export function dispatch(state: State, now: number): Event[] {
  // A person's new commits may hold a prerequisite that they ticked, so they join first.
  if (state.line.move?.kind === 'join' || state.ending || state.paused || now < (state.holdOff?.until ?? 0))
    return [];
  const vacancies = new Vacancies(state);
  const room = Math.min(
    vacancies.count,
    (state.throttle?.workers ?? Number.POSITIVE_INFINITY) - state.running.size,
    runAttemptLimit(state) - state.countedAttempts,
  );
  if (room <= 0) return [];

  const actions: Event[] = [];

  for (const known of readyItems(state, now)) {
    const place = vacancies.take(known, limitHolding(state, known, now) !== undefined);
    if (!place) continue;
    const attempt = state.lastAttempt + actions.length + 1;
    const { item, next } = known;
    const base = next?.kind === 'check' ? next.offer.base : state.line.commit;
    actions.push({
      type: 'attempt-started',
      attempt,
      item: item.id,
      kind: known.reset ? 'revert' : (next?.kind ?? 'work'),
      ...place,
      base,
    });
    if (actions.length === room) break;
  }
  return actions;
}

/** The items that could start together at `now`, best first. */
export function* readyItems(state: State, now: number): Generator<ItemState> {
  if (state.target.relation === 'rewritten') return;
  const exclusive = exclusiveItem(state);
  if (exclusive || !isHealthy(state) || state.rules.isResetOnly) {
    const isWanted = exclusive?.reset !== undefined || !state.rules.isResetOnly;
    // A landing that is under way may add to what a reset takes back.
    if (isWanted && !state.line.move && exclusive?.status === 'waiting' && isDue(state, exclusive, now))
      yield exclusive;
    return;
  }
  const { mission, lastStep } = state;
  if (mission?.kind === 'loop' && lastStep && now < lastStep.startedAt + (mission.everyMs ?? 0)) return;
  const stage = currentStage(state);
  let needed: Set<ItemState> | undefined;
  let claimed: string[] | undefined;
  for (const known of state.backlog) {
    if (known.status !== 'waiting' || !isDue(state, known, now) || isLanding(state, known.item.id)) continue;
    if ((stageOf(known) ?? stage) > stage) {
      needed ??= neededByStage(state, stage);
      if (!needed.has(known)) continue;
    }
    if (state.splits.has(known.item.id) || awaitsOrder(state, known) || awaited(state, known).length > 0)
      continue;
    const paths = footprint(known);
    if (paths.length > 0) {
      claimed ??= unlandedWork(state).flatMap(footprint);
      if (overlaps(paths, claimed)) continue;
      claimed.push(...paths);
    }
    yield known;
  }
}

function isDue(state: State, known: ItemState, now: number): boolean {
  if (known.notBefore > now) return false;
  // A host has a login of its own.
  return (
    limitHolding(state, known, now) === undefined ||
    (mayTravel(state, known) && presentHosts(state).length > 0)
  );
}

/** Queued work counts too: an item started before it lands would start from a tree without it. */
export function unlandedWork(state: State): ItemState[] {
  return [...state.backlog].filter(({ status }) => status === 'running' || status === 'queued');
}

export function footprint(known: ItemState): string[] {
  return [...known.item.touches, ...(known.inferred?.touches ?? []), ...known.contested];
}
