import { groupBy } from '../base/group-by.js';

export interface ItemName {
  id: string;
  title: string;
}

/** Finds a plan's entries by id and by title. */
export class NameIndex<Entry extends { id: string; explicitId?: string }> {
  readonly byId: Map<string, Entry[]>;
  readonly byTitle: Map<string, Entry[]>;

  constructor(
    entries: Entry[],
    private readonly titleOf: (entry: Entry) => string,
  ) {
    this.byId = groupBy(entries, (entry) => entry.id);
    this.byTitle = groupBy(entries, titleOf);
  }

  /**
   * Matches by title too, because a derived id moves to another item when one with the same title is added or
   * removed.
   */
  find({ id, title }: ItemName): Entry | undefined {
    const sameId = this.byId.get(id) ?? [];
    return (
      sameId.find((entry) => this.titleOf(entry) === title) ??
      sole(sameId.filter((entry) => entry.explicitId !== undefined)) ??
      sole(this.byTitle.get(title) ?? [])
    );
  }
}

function sole<Entry>(entries: Entry[]): Entry | undefined {
  return entries.length === 1 ? entries[0] : undefined;
}
