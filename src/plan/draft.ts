import { groupBy } from '../base/group-by.js';
import { plural } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { Entry, TextEdit } from './format.js';
import { type ParsedPlan, parsePlan } from './parse.js';
import { applyEdits } from './text-edits.js';

export interface ItemName {
  id: string;
  title: string;
}

/** One version of a plan file, with its items indexed. */
export class Draft {
  readonly plan: ParsedPlan;
  readonly byId: Map<string, Entry[]>;
  readonly byTitle: Map<string, Entry[]>;

  constructor(
    readonly bytes: Uint8Array,
    private readonly path: string,
  ) {
    this.plan = parsePlan(bytes, path);
    this.byId = groupBy(this.plan.entries, (entry) => entry.id);
    this.byTitle = groupBy(this.plan.entries, (entry) => entry.fields.title);
  }

  edited(edits: TextEdit[]): Draft {
    if (edits.length === 0) return this;
    return new Draft(applyEdits(this.bytes, this.plan.file, edits).bytes, this.path);
  }

  /** Guards against an edit after which the file would be read in another way. */
  expecting(count: number): Draft {
    if (this.plan.entries.length === count) return this;
    throw new UserError(
      `${this.path}: after this edit the plan would read as ${plural(this.plan.entries.length, 'item')} and not ${count}, so it was not made`,
      'Close any open code fence or comment, and write all items in one way. "supervise plan show" says how it is read.',
    );
  }

  /** A derived id passes to another item when a namesake is added or removed, so it isn't trusted alone. */
  find({ id, title }: ItemName): Entry | undefined {
    const sameId = this.byId.get(id) ?? [];
    return (
      sameId.find((entry) => entry.fields.title === title) ??
      only(sameId.filter((entry) => entry.explicitId !== undefined)) ??
      only(this.byTitle.get(title) ?? [])
    );
  }

  /** The open item to rewrite or remove. A namesake with another id of its own is never taken for it. */
  findOpen(name: ItemName): Entry | undefined {
    const entry = this.find(name);
    return entry && !entry.fields.done && (entry.explicitId ?? name.id) === name.id ? entry : undefined;
  }
}

function only(entries: Entry[]): Entry | undefined {
  return entries.length === 1 ? entries[0] : undefined;
}
