import { oneLine, plural, shellQuote } from '../base/text.js';
import type { Recorded } from '../core/events.js';
import { fleetSize } from '../core/hosts/placement.js';
import type { Policy } from '../core/policy.js';
import type { State } from '../core/state.js';

export interface HostReport {
  name: string;
  workers: number;
  busy: number;
  /** Why it takes no work now. */
  absence?: string;
}

export function hostReports({ hosts, attempts }: State): HostReport[] {
  return [...hosts.values()].map(({ name, workers, absence }) => ({
    name,
    workers,
    busy: [...attempts.running.values()].filter(({ host }) => host === name).length,
    absence,
  }));
}

export function hostLine({ name, workers, busy, absence }: HostReport): string {
  return oneLine(`${name}: ${absence ?? `${busy} of ${plural(workers, 'worker')} busy`}`, 400);
}

export function workerCommand({ address, repo }: NonNullable<Policy['remote']>): string {
  return `supervise worker --temporal ${shellQuote(address)} --repo ${shellQuote(repo)}`;
}

export function describeLackOfWorkers(state: State): string | undefined {
  const { remote } = state.policy;
  return remote && fleetSize(state) === 0
    ? `No remote worker is here. Start one: ${workerCommand(remote)}`
    : undefined;
}

export function describeHostEvent(event: Recorded, state: State): string | undefined {
  switch (event.type) {
    case 'host-joined':
      return `${event.host} joined, with ${plural(event.workers, 'worker')}`;
    case 'host-left':
      return `${event.host} takes no work: ${event.reason}`;
    case 'result-refused': {
      const { item, number, host } = state.attempts.byId.get(event.attempt) ?? {};
      const kept = event.ref === undefined ? '' : `. Its work is kept as ${event.ref}`;
      return `${item}: the result of attempt ${number} came from ${host} too late, and is refused${kept}`;
    }
    default:
      return undefined;
  }
}
