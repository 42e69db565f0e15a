import type { IndexedPlan, ItemName } from './indexed-plan.js';
import { applySplices, toSplices } from './text-edits.js';

/** From the byte offset `at` of the parsed version on, the text lies `by` bytes further along. */
interface Shift {
  at: number;
  by: number;
}

/** A parsed version of a plan, with some of its items ticked since. One more tick copies the bytes, and parses nothing. */
export class TickedPlan {
  private constructor(
    private readonly parsed: IndexedPlan,
    readonly bytes: Uint8Array,
    /** A flag for each entry of the parsed version. */
    private readonly isTicked: Uint8Array,
    private readonly shifts: readonly Shift[],
  ) {}

  static from(parsed: IndexedPlan): TickedPlan {
    return new TickedPlan(parsed, parsed.bytes, new Uint8Array(parsed.plan.entries.length), []);
  }

  withTicks(names: readonly ItemName[]): TickedPlan {
    const { parsed } = this;
    const entries = [...new Set(names.flatMap((name) => parsed.find(name) ?? []))].filter(
      (entry) => !entry.fields.done && !this.isTicked[parsed.placeOf(entry)],
    );
    if (entries.length === 0) return this;

    const isTicked = this.isTicked.slice();
    for (const entry of entries) isTicked[parsed.placeOf(entry)] = 1;
    // A mark is ASCII and the file's own indentation, so any encoding can hold it.
    const splices = toSplices(
      parsed.plan.file,
      entries.flatMap((entry) => entry.mark(true)),
    );
    const shifted = splices.map(({ start, end, insert }) => {
      const by = this.shiftAt(start);
      return { start: start + by, end: end + by, insert };
    });
    const shifts = splices
      .map(({ start, end, insert }) => ({ at: end, by: insert.length - (end - start) }))
      .filter(({ by }) => by !== 0);
    return new TickedPlan(parsed, applySplices(this.bytes, shifted), isTicked, this.shifts.concat(shifts));
  }

  private shiftAt(offset: number): number {
    let total = 0;
    for (const { at, by } of this.shifts) if (at <= offset) total += by;
    return total;
  }
}
