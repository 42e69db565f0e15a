import { fleetSize } from '../../../src/core/hosts/placement.js';
import type { Supervisor } from './supervisor.js';

/** Machines come and go. A run that has no worker anywhere is soon lent one. */
export function lendAndWithdraw(it: Supervisor): void {
  const { world, state } = it;
  const { dice } = world;
  if (!state.policy.remote) return;
  const host = dice.pick(['x', 'y']);
  if (world.strikes('hosts', 0.2)) it.record({ type: 'host-left', host, reason: 'its heartbeats stopped' });
  else if (world.strikes('hosts', 0.5) || fleetSize(state) === 0) {
    const [workers, gateWidth] = [dice.between(0, 3), dice.between(1, 2)];
    it.record({ type: 'host-joined', host, call: host, workers, gateWidth, isMetered: false });
  }
}

/** A host that has left may still finish what it had. */
export function isLost({ world, state }: Supervisor, host: string | undefined): boolean {
  return state.hosts.get(host ?? '')?.absence !== undefined && world.dice.chance(0.7);
}
