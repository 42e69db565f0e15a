import { lacksAgent, wouldProbe } from '../agents/availability.js';
import type { DownAgent } from '../agents/health.js';
import { downAgents, mayTry } from '../agents/health.js';
import type { Event } from '../events.js';
import { isHealthy, isLanding } from '../green-line/queries.js';
import type { WorkerPlace } from '../hosts/placement.js';
import { canRunRemotely, FreeWorkers, presentHosts } from '../hosts/placement.js';
import { modeOf } from '../mission/modes.js';
import { isServiceUnsettled } from '../outage/services.js';
import { overlaps } from '../plan/path-overlap.js';
import { awaitsOrder, currentStage, neededByStage, stageOf, unlandedPrerequisites } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { itemOf } from '../queue/queries.js';
import { exclusiveItem } from '../repair/queries.js';
import { runAttemptLimit } from '../run/budget.js';
import type { State } from '../state.js';

/** Hands each free worker the first item that is ready. */
export function dispatch(state: State, now: number): Event[] {
  // Wait for a join to finish: the user's commits may hold a prerequisite that they ticked.
  if (
    state.line.move?.kind === 'join' ||
    state.run.ending ||
    state.run.paused ||
    isServiceUnsettled(state) ||
    now < (state.agents.holdOff?.until ?? 0)
  )
    return [];
  const freeWorkers = new FreeWorkers(state);
  const room = Math.min(
    freeWorkers.count,
    modeOf(state).isSerial ? 1 - state.attempts.running.size : Number.POSITIVE_INFINITY,
    (state.agents.throttle?.workers ?? Number.POSITIVE_INFINITY) - state.attempts.running.size,
    runAttemptLimit(state) - state.attempts.counted,
  );
  if (room <= 0) return [];

  const down = downAgents(state.agents);
  for (const agent of down) {
    const itemState = probeItem(state, agent, now);
    const place = itemState && freeWorkers.take(itemState, (host) => host === agent.host);
    if (place) return [start(state, itemState, place, 0)];
  }

  const actions: Event[] = [];
  for (const itemState of readyItems(state, now)) {
    const place = freeWorkers.take(itemState, (host) =>
      host === undefined
        ? !lacksAgent(state, itemState, now) &&
          !down.some((agent) => agent.host === undefined && wouldProbe(state, agent, itemState, now))
        : !down.some((agent) => agent.host === host),
    );
    if (!place) continue;
    actions.push(start(state, itemState, place, actions.length));
    if (actions.length === room) break;
  }
  return actions;
}

function start(state: State, { item, next, reset }: ItemState, place: WorkerPlace, earlier: number): Event {
  return {
    type: 'attempt-started',
    attempt: state.attempts.lastId + earlier + 1,
    item: item.id,
    kind: reset ? 'revert' : (next?.kind ?? 'work'),
    ...place,
    base:
      next?.kind === 'check'
        ? next.offer.base
        : next?.kind === 'submit'
          ? next.submission.base
          : state.line.commit,
  };
}

/** The item to try an agent that is down with: the least tried, since the failures may be the other items' own. */
function probeItem(state: State, down: DownAgent, now: number): ItemState | undefined {
  if (!mayTry(down.outage, now)) return undefined;
  let best: ItemState | undefined;
  for (const itemState of readyItems(state, now)) {
    if (!wouldProbe(state, down, itemState, now)) continue;
    if (down.host === undefined && lacksAgent(state, itemState, now)) continue;
    if (!best || itemState.attempts.length < best.attempts.length) best = itemState;
    if (best.attempts.length === 0) break;
  }
  return best;
}

/** The items that could start together at `now`, best first. */
export function* readyItems(state: State, now: number): Generator<ItemState> {
  if (state.target.relation === 'rewritten') return;
  const exclusive = exclusiveItem(state);
  if (exclusive || !isHealthy(state) || state.policy.isResetOnly) {
    const isWanted = exclusive?.reset !== undefined || !state.policy.isResetOnly;
    // A landing that is under way may add to what a reset takes back.
    if (isWanted && !state.line.move && exclusive?.status === 'waiting' && isDue(state, exclusive, now))
      yield exclusive;
    return;
  }
  const { mission } = state;
  const { lastStep } = state.missionProgress;
  if (mission?.kind === 'loop' && lastStep && now < lastStep.startedAt + (mission.everyMs ?? 0)) return;
  const stage = currentStage(state);
  let needed: Set<ItemState> | undefined;
  let claimed: string[] | undefined;
  let inFlight: ItemState[] | undefined;
  for (const itemState of state.plan.index.unblocked) {
    if (
      itemState.status !== 'waiting' ||
      !isDue(state, itemState, now) ||
      isLanding(state, itemState.item.id)
    )
      continue;
    if ((stageOf(itemState) ?? stage) > stage) {
      needed ??= neededByStage(state, stage);
      if (!needed.has(itemState)) continue;
    }
    if (
      state.scheduler.splits.has(itemState.item.id) ||
      awaitsOrder(state, itemState) ||
      unlandedPrerequisites(state, itemState).length > 0
    )
      continue;
    inFlight ??= unlandedWork(state);
    if (inFlight.some(mustRunAlone)) return;
    if (mustRunAlone(itemState)) {
      if (inFlight.length === 0) yield itemState;
      return;
    }
    if (clashingItem(itemState, inFlight)) continue;
    const paths = claimedPaths(itemState);
    if (paths.length > 0) {
      claimed ??= inFlight.flatMap(claimedPaths);
      if (overlaps(paths, claimed)) continue;
      claimed.push(...paths);
    }
    inFlight.push(itemState);
    yield itemState;
  }
}

function isDue(state: State, itemState: ItemState, now: number): boolean {
  if (itemState.notBefore > now) return false;
  // A usage limit here does not stop a remote host, which has a login of its own.
  return (
    now === Number.POSITIVE_INFINITY ||
    !lacksAgent(state, itemState, now) ||
    (canRunRemotely(state, itemState) && presentHosts(state).length > 0)
  );
}

/** The running and queued items. An item that starts before a queued one lands would not have its changes. */
export function unlandedWork({ attempts, queue, plan }: State): ItemState[] {
  const entries = [...queue.chain.map(({ entry }) => entry), ...queue.waiting];
  const ids = new Set([
    ...[...attempts.running.values()].map(({ item }) => item),
    ...entries.flatMap((entry) => itemOf(entry) ?? []),
  ]);
  return [...ids]
    .flatMap((id) => plan.items.get(id) ?? [])
    .filter(({ status }) => status === 'running' || status === 'queued');
}

/** Work that has twice failed only once merged is redone on a green line that nothing else moves. */
export function mustRunAlone({ clashes }: ItemState): boolean {
  return clashes.length > 1;
}

/** One of `others` that has failed, once merged, in the same way as this item. The two would most likely clash. */
export function clashingItem({ clashes }: ItemState, others: readonly ItemState[]): ItemState | undefined {
  return clashes.length === 0
    ? undefined
    : others.find((other) => other.clashes.some((clash) => clashes.includes(clash)));
}

export function claimedPaths(itemState: ItemState): string[] {
  return [...itemState.item.touches, ...(itemState.inferred?.touches ?? []), ...itemState.contested];
}
