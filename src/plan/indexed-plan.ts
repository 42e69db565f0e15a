import { plural } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { PlanEntry, TextEdit } from './format.js';
import { type ItemName, NameIndex } from './name-index.js';
import { type ParsedPlan, parsePlan } from './parse.js';
import { applyEdits } from './text-edits.js';

/** One version of a plan file, parsed, with its items indexed by id and by title. */
export class IndexedPlan extends NameIndex<PlanEntry> {
  readonly plan: ParsedPlan;

  constructor(
    readonly bytes: Uint8Array,
    private readonly path: string,
  ) {
    const plan = parsePlan(bytes, path);
    super(plan.entries, (entry) => entry.fields.title);
    this.plan = plan;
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

  /** The open item to rewrite or remove. Never matches an item that has the same title but another explicit id. */
  findOpen(name: ItemName): PlanEntry | undefined {
    const entry = this.find(name);
    return entry && !entry.fields.done && (entry.explicitId ?? name.id) === name.id ? entry : undefined;
  }
}
