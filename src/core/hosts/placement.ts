import { firstFree } from '../../base/first-free.js';
import type { GatePurpose } from '../gates/events.js';
import { modeOf } from '../mission/modes.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Host } from './state.js';

/** A worker on a host, or with no host on the supervisor's own machine. Each machine counts its workers from 1. */
export interface WorkerPlace {
  host?: string;
  worker: number;
}

export function onHost(name: string, host: string | undefined): string {
  return host === undefined ? name : `${name} on ${host}`;
}

/** A gate run's label as the holder of a slot. */
export function nameOfGateRun({ id, host }: { id: number; host?: string }): string {
  return onHost(`gate ${id}`, host);
}

export function nameOfWorker({ worker, host }: WorkerPlace): string {
  return onHost(`worker ${worker}`, host);
}

/** This machine's workers first, then each host's. */
export function byPlace(a: WorkerPlace, b: WorkerPlace): number {
  return (a.host ?? '').localeCompare(b.host ?? '') || a.worker - b.worker;
}

export function presentHosts({ hosts }: State): Host[] {
  return [...hosts.values()].filter(({ absence }) => absence === undefined);
}

export function fleetSize(state: State): number {
  return presentHosts(state).reduce((sum, { workers }) => sum + workers, state.policy.workers);
}

/** How many gate runs all the machines' slots allow at once. */
export function fleetGateWidth(state: State): number {
  return presentHosts(state).reduce((sum, { gateWidth }) => sum + gateWidth, state.policy.gateWidth);
}

/** Resolutions, resets and the fix for a red green line stay on the machine that has the merge queue. */
export function canRunRemotely(state: State, { reset, next, origin }: ItemState): boolean {
  return !reset && !next && origin !== 'fix' && modeOf(state).runsRemotely;
}

/** The free workers, from which a dispatch takes one after another. */
export class FreeWorkers {
  private readonly busy = new Map<string | undefined, Set<number>>();

  constructor(private readonly state: State) {
    for (const { host, worker } of state.attempts.running.values()) this.busyOn(host).add(worker);
  }

  /** At most this many, since not every item may go to every machine. */
  get count(): number {
    const free = (size: number, host?: string): number => Math.max(0, size - this.busyOn(host).size);
    return presentHosts(this.state).reduce(
      (sum, { name, workers }) => sum + free(workers, name),
      free(Math.max(1, this.state.policy.workers)),
    );
  }

  /** On the least loaded machine that may have it. A tie goes to a host, which spares the supervisor's machine. */
  take(itemState: ItemState, isOpen: (host: string | undefined) => boolean): WorkerPlace | undefined {
    const { state } = this;
    const isPortable = canRunRemotely(state, itemState);
    const hosts = isPortable
      ? presentHosts(state).map(({ name, workers }) => ({ host: name, size: isOpen(name) ? workers : 0 }))
      : [];
    // With `--workers 0` this machine still runs one attempt that no host may.
    const here = { size: isOpen(undefined) ? Math.max(state.policy.workers, isPortable ? 0 : 1) : 0 };
    const machine = leastLoaded([...hosts, here], (host) => this.busyOn(host).size);
    if (!machine) return undefined;
    const busy = this.busyOn(machine.host);
    const worker = firstFree(busy);
    busy.add(worker);
    return { ...machine, worker };
  }

  private busyOn(host: string | undefined): Set<number> {
    const busy = this.busy.get(host) ?? new Set();
    this.busy.set(host, busy);
    return busy;
  }
}

/**
 * Where a gate run has room, if anywhere. Only the queue's probes travel. The second red, which alone refuses work,
 * always comes from the supervisor's own machine.
 */
export function placeGate(state: State, purpose: GatePurpose): { host?: string } | undefined {
  const isPortable = purpose === 'batch' || purpose === 'bisect';
  const hosts = isPortable
    ? presentHosts(state).map(({ name, gateWidth }) => ({ host: name, size: gateWidth }))
    : [];
  const load = (host: string | undefined): number =>
    [...state.gates.running.values()].filter((gate) => gate.host === host).length;
  return leastLoaded([...hosts, { size: state.policy.gateWidth }], load);
}

function leastLoaded(
  machines: { host?: string; size: number }[],
  load: (host: string | undefined) => number,
): { host?: string } | undefined {
  const [best] = machines
    .map(({ host, size }) => ({ host, share: load(host) / size }))
    .filter(({ share }) => share < 1)
    .sort((a, b) => a.share - b.share);
  return best && (best.host === undefined ? {} : { host: best.host });
}
