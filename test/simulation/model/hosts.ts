import { fleetSize } from '../../../src/core/hosts/placement.js';
import type { Supervisor } from './supervisor.js';

/** Machines come and go. A run that has no worker anywhere is soon lent one. */
export function addAndRemoveHosts(supervisor: Supervisor): void {
  const { world, state } = supervisor;
  const { random } = world;
  if (!state.policy.remote) return;
  const host = random.pick(['x', 'y']);
  if (world.injects('hosts', 0.2))
    supervisor.record({ type: 'host-left', host, reason: 'its heartbeats stopped' });
  else if (world.injects('hosts', 0.5) || fleetSize(state) === 0) {
    const [workers, gateWidth] = [random.between(0, 3), random.between(1, 2)];
    supervisor.record({ type: 'host-joined', host, call: host, workers, gateWidth, isMetered: false });
  }
}

/** A host that has left may still finish what it had. */
export function isLostWithHost({ world, state }: Supervisor, host: string | undefined): boolean {
  return state.hosts.get(host ?? '')?.absence !== undefined && world.random.chance(0.7);
}
