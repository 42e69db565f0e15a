import type { PlanEntry, TextEdit } from './format.js';
import { type ItemName, NameIndex } from './name-index.js';
import { parsePlan } from './parse.js';
import { applySplices, toSplices } from './text-edits.js';
import type { TextFile } from './text-file.js';

const REMEMBERED_VERSIONS = 4;

/** All that is kept of a parse. Syntax trees are large, and the more memory a process has, the slower it forks. */
interface Marks {
  file: TextFile;
  entries: NameIndex<Tickable>;
  /** The same ticks are made for a candidate, and again for the user's file once it has landed. */
  recent: TickedPlan[];
}

interface Tickable extends ItemName {
  explicitId?: string;
  place: number;
  /** Empty for an item that is done. */
  tick: TextEdit[];
}

/** From the byte offset `at` of the parsed version on, the text lies `by` bytes further along. */
interface Shift {
  at: number;
  by: number;
}

/** A parsed version of a plan, with some of its items ticked since. One more tick copies the bytes, and parses nothing. */
export class TickedPlan {
  private constructor(
    private readonly marks: Marks,
    readonly bytes: Uint8Array,
    /** A flag for each entry of the parsed version. */
    private readonly isTicked: Uint8Array,
    private readonly shifts: readonly Shift[],
  ) {}

  static parse(bytes: Uint8Array, path: string): TickedPlan {
    const { file, entries } = parsePlan(bytes, path);
    const marks = { file, entries: new NameIndex(entries.map(toTickable), titleOf), recent: [] };
    return new TickedPlan(marks, bytes, new Uint8Array(entries.length), []);
  }

  withTicks(names: readonly ItemName[]): TickedPlan {
    const { marks } = this;
    const entries = [...new Set(names.flatMap((name) => marks.entries.find(name) ?? []))].filter(
      ({ tick, place }) => tick.length > 0 && !this.isTicked[place],
    );
    if (entries.length === 0) return this;

    const isTicked = this.isTicked.slice();
    for (const { place } of entries) isTicked[place] = 1;
    const known = marks.recent.find((version) => Buffer.compare(version.isTicked, isTicked) === 0);
    if (known) return known;

    // A mark is ASCII and the file's own indentation, so the file's encoding can hold it.
    const splices = toSplices(
      marks.file,
      entries.flatMap(({ tick }) => tick),
    );
    const shifted = splices.map(({ start, end, insert }) => {
      const by = this.shiftAt(start);
      return { start: start + by, end: end + by, insert };
    });
    const shifts = splices
      .map(({ start, end, insert }) => ({ at: end, by: insert.length - (end - start) }))
      .filter(({ by }) => by !== 0);
    const next = new TickedPlan(
      marks,
      applySplices(this.bytes, shifted),
      isTicked,
      this.shifts.concat(shifts),
    );
    marks.recent = [next, ...marks.recent].slice(0, REMEMBERED_VERSIONS);
    return next;
  }

  private shiftAt(offset: number): number {
    let total = 0;
    for (const { at, by } of this.shifts) if (at <= offset) total += by;
    return total;
  }
}

function toTickable({ id, explicitId, fields, mark }: PlanEntry, place: number): Tickable {
  return { id, explicitId, title: fields.title, place, tick: fields.done ? [] : mark(true) };
}

function titleOf({ title }: Tickable): string {
  return title;
}
