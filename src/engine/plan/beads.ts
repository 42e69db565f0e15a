import { execa } from 'execa';
import { oneLine } from '../../base/text.js';
import type { Amendments } from '../../core/plan/amendments.js';
import { beadsCommands } from '../../plan/beads-commands.js';
import { findProgram } from '../../process/find-program.js';
import type { ApplyContext } from './source.js';

const TIMEOUT_MS = 30_000;

/** A beads plan is only an export. Where `bd` is installed it is updated too, or its next export would undo our ticks. */
export class Beads {
  private readonly closed = new Set<string>();
  private readonly sentChanges = new Set<string>();

  async update(
    { changes: landed, ticks }: Amendments,
    cwd: string,
    { env, warn }: ApplyContext,
  ): Promise<void> {
    const bd = findProgram('bd', env.PATH ?? '');
    if (bd === undefined) return;
    const changes = landed.filter(({ id }) => !this.sentChanges.has(id));
    for (const { id } of changes) this.sentChanges.add(id);
    const untick = changes.flatMap((change) => change.untick);
    for (const { id } of untick) this.closed.delete(id);
    const tick = ticks.filter(({ id }) => !this.closed.has(id));
    for (const { id } of tick) this.closed.add(id);

    for (const args of beadsCommands({ tick, untick, remove: changes.flatMap((change) => change.remove) })) {
      const result = await execa(bd, args, {
        cwd,
        env,
        extendEnv: false,
        stdin: 'ignore',
        timeout: TIMEOUT_MS,
        reject: false,
      });
      if (result.failed)
        warn(`bd could not ${args[0]} ${args.at(-1)}: ${oneLine(result.stderr || 'it failed')}`);
    }
  }
}
