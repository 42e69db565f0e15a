import type { Item } from '../../core/plan/item.js';
import { sameBytes } from '../../git/blobs.js';
import type { Plan } from '../../plan/read.js';

/** The parsed version with the first `count` of these ticks. */
interface Ticked {
  bytes: Uint8Array;
  ticks: readonly Item[];
  count: number;
}

/** The last version of a plan file that was parsed. Most later ones are this with the run's ticks, and need no parse. */
export class ParsedVersion {
  private ticked: Ticked | undefined;

  constructor(
    readonly bytes: Uint8Array,
    readonly plan: Plan,
    private readonly tick: (bytes: Uint8Array, ticks: readonly Item[]) => Uint8Array,
  ) {}

  /** `bytes` with the ticks, if they are this version with none of them, those of the last call, or all. */
  tickIfKnown(bytes: Uint8Array, ticks: readonly Item[]): Uint8Array | undefined {
    // A list of ticks only grows at its end, so only the new ones are to be made.
    const earlier = this.ticked?.ticks === ticks ? this.ticked : { bytes: this.bytes, count: 0 };
    const added = ticks.slice(earlier.count);
    const now = added.length > 0 ? this.tick(earlier.bytes, added) : earlier.bytes;
    this.ticked = { bytes: now, ticks, count: ticks.length };
    return [now, earlier.bytes, this.bytes].some((known) => sameBytes(bytes, known)) ? now : undefined;
  }

  /** For when the same ticks may name other items of the file. */
  forgetTicks(): void {
    this.ticked = undefined;
  }
}
