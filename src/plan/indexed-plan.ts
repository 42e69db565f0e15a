import { groupBy } from '../base/group-by.js';
import { plural } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { PlanEntry, TextEdit } from './format.js';
import { type ParsedPlan, parsePlan } from './parse.js';
import { applyEdits } from './text-edits.js';

export interface ItemName {
  id: string;
  title: string;
}

/** One version of a plan file, parsed, with its items indexed by id and by title. */
export class IndexedPlan {
  readonly plan: ParsedPlan;
  readonly byId: Map<string, PlanEntry[]>;
  readonly byTitle: Map<string, PlanEntry[]>;
  private readonly places: Map<PlanEntry, number>;

  constructor(
    readonly bytes: Uint8Array,
    private readonly path: string,
  ) {
    this.plan = parsePlan(bytes, path);
    this.byId = groupBy(this.plan.entries, (entry) => entry.id);
    this.byTitle = groupBy(this.plan.entries, (entry) => entry.fields.title);
    this.places = new Map(this.plan.entries.map((entry, place) => [entry, place]));
  }

  placeOf(entry: PlanEntry): number {
    return this.places.get(entry) ?? -1;
  }

  withEdits(edits: TextEdit[]): IndexedPlan {
    if (edits.length === 0) return this;
    return new IndexedPlan(applyEdits(this.bytes, this.plan.file, edits), this.path);
  }

  /** Throws unless the plan has `count` items, which catches an edit that changes how the file is parsed. */
  requireItemCount(count: number): IndexedPlan {
    if (this.plan.entries.length === count) return this;
    throw new UserError(
      `${this.path}: after this edit the plan would read as ${plural(this.plan.entries.length, 'item')} and not ${count}, so it was not made`,
      'Close any open code fence or comment, and write all items in one way. "supervise plan show" says how it is read.',
    );
  }

  /**
   * Matches by title too, because a derived id moves to another item when one with the same title is added or
   * removed.
   */
  find({ id, title }: ItemName): PlanEntry | undefined {
    const sameId = this.byId.get(id) ?? [];
    return (
      sameId.find((entry) => entry.fields.title === title) ??
      soleEntry(sameId.filter((entry) => entry.explicitId !== undefined)) ??
      soleEntry(this.byTitle.get(title) ?? [])
    );
  }

  /** The open item to rewrite or remove. Never matches an item that has the same title but another explicit id. */
  findOpen(name: ItemName): PlanEntry | undefined {
    const entry = this.find(name);
    return entry && !entry.fields.done && (entry.explicitId ?? name.id) === name.id ? entry : undefined;
  }
}

function soleEntry(entries: PlanEntry[]): PlanEntry | undefined {
  return entries.length === 1 ? entries[0] : undefined;
}
