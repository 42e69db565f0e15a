import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { NoPlanError, UserError } from '../../base/user-error.js';
import type { Sign } from '../../core/plan/events.js';
import type { Item } from '../../core/plan/item.js';
import { isInPlan } from '../../core/plan/queries.js';
import type { PlanRead } from '../../core/plan/revision.js';
import { MAX_SIGNS, signKey } from '../../core/plan/signs.js';
import type { PlanChange } from '../../core/plan/state.js';
import type { ItemName } from '../../core/scheduler/events.js';
import type { State } from '../../core/state.js';
import { readBlob, sameBytes } from '../../git/blobs.js';
import type { Branch } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { editPlan } from '../../plan/edit.js';
import { keepIds } from '../../plan/identity.js';
import { type Plan, readPlan } from '../../plan/read.js';
import { appendSigns, readSigns } from '../../plan/signs.js';
import { editInPlace, readIfPresent } from '../storage/files.js';
import { isCutShort, rewordedItems } from './versions.js';

/** What the fleet has to say in the plan and the signs. */
export interface Amendments {
  changes: PlanChange[];
  ticks: Item[];
}

/** A mission has no plan file: its items live in the journal alone. */
const NO_PLAN: Plan = { format: 'none', items: [], explicitIds: [], declaresOrder: true, warnings: [] };

const REMEMBERED_VERSIONS = 4;

/** The plan and the signs: files that belong to the person, and that the supervisor alone amends, item by item. */
export class PlanFiles {
  /** The plan's path in the repository, unless it lies outside. */
  readonly planPath: string | undefined;
  /** The folder that has the target checked out. */
  checkout: string | undefined;
  /** Of the plan as it was last read. */
  format: string | undefined;
  private fileIds = new Map<string, string>();
  private recentPlans: Uint8Array[] = [];
  /** The person's version, as we last read or wrote it. */
  private lastWhole: Uint8Array = new Uint8Array();
  /** Most later versions are this one with more ticks, and need no parse of their own. */
  private lastParsed: { bytes: Uint8Array; plan: Plan } | undefined;
  /** As `change item`: what a person reworded while that change was on its way, and it leaves alone. */
  private readonly overruled = new Set<string>();

  constructor(
    private readonly repository: Repository,
    readonly plan: string,
    readonly signsPath: string,
  ) {
    this.planPath = plan === '' || isAbsolute(plan) ? undefined : plan;
  }

  /**
   * The person's version of the plan: their working file, or the target's where nobody has that checked out.
   * It is read as it will be once the run's changes, which are still on their way to it, have arrived.
   */
  async read(target: Branch | undefined, state: State | undefined): Promise<Plan> {
    this.checkout = target?.checkout;
    if (this.plan === '') return NO_PLAN;
    const file = await this.workingFile(this.plan, target?.commit);
    const committed =
      target && !file ? await readBlob(this.repository.git, target.commit, this.plan) : undefined;
    const bytes = file ? readIfPresent(file) : committed?.bytes;
    if (!bytes)
      throw new NoPlanError(
        `the plan ${this.plan} does not exist`,
        'Restore it, or name another with --plan.',
      );
    if (isCutShort(bytes, this.lastWhole))
      throw new UserError(`${this.plan} breaks off as if it were half saved`, 'Save it again.');
    const changes = [...(state?.plan.changes.values() ?? [])];
    this.noteRewordings(bytes, changes);
    const plan =
      changes.length > 0
        ? readPlan(this.amendPlan(bytes, { changes, ticks: [] }), this.plan)
        : this.parse(bytes, state ? this.landed(state).ticks : []);
    this.lastWhole = bytes;
    return plan;
  }

  /** The run knows of its own ticks, so the plan need not show them. */
  private parse(bytes: Uint8Array, ticks: Item[]): Plan {
    if (!this.lastParsed || !sameBytes(bytes, this.lastParsedWith(ticks)))
      this.lastParsed = { bytes, plan: readPlan(bytes, this.plan) };
    return this.lastParsed.plan;
  }

  private lastParsedWith(ticks: Item[]): Uint8Array | undefined {
    const bytes = this.lastParsed?.bytes;
    return bytes && ticks.length > 0 ? this.amendStored(bytes, { changes: [], ticks }) : bytes;
  }

  private noteRewordings(bytes: Uint8Array, changes: PlanChange[]): void {
    const revising = changes.filter(({ replace, remove }) => replace.length + remove.length > 0);
    if (revising.length === 0 || this.lastWhole.length === 0 || sameBytes(bytes, this.lastWhole)) return;
    // What has landed may have reached the file through git.
    const landed = changes.filter(({ hasLanded }) => hasLanded);
    const earlier = [this.lastWhole, this.amendPlan(this.lastWhole, { changes: landed, ticks: [] })];
    const reworded = rewordedItems(bytes, earlier, this.plan);
    for (const { id, replace, remove } of revising) {
      const names = [...replace.map(({ was }) => was), ...remove];
      for (const name of names)
        if (reworded.has(this.inFile(name.id))) this.overruled.add(`${id} ${name.id}`);
    }
  }

  private inFile(id: string): string {
    return this.fileIds.get(id) ?? id;
  }

  /** The event that brings the run in step with the plan, if they differ. */
  compare(state: State, plan: Plan): PlanRead[] {
    const itemState = [...state.plan.items.values()];
    const { items, fileIds } = keepIds(
      itemState.map(({ item }) => item),
      plan,
    );
    this.fileIds = fileIds;
    this.format = plan.format;
    const changed = items.filter((item) => {
      const before = state.plan.items.get(item.id);
      return !before || !isSameItem(before.item, before.landed ? { ...item, done: before.item.done } : item);
    });
    const ids = items.map(({ id }) => id);
    const listed = itemState.filter(({ isListed }) => isListed).map(({ item }) => item.id);
    const { declaresOrder } = plan;
    const isInStep =
      changed.length === 0 && isDeepStrictEqual(ids, listed) && declaresOrder === state.plan.declaresOrder;
    return isInStep ? [] : [{ type: 'plan-read', ids, changed, declaresOrder }];
  }

  /** All that has landed on the green line, and that the person's version may lack. */
  landed(state: State): Amendments {
    return {
      changes: [...state.plan.changes.values()].filter(({ hasLanded }) => hasLanded),
      ticks: [...state.plan.items.values()].flatMap((itemState) =>
        itemState.landed && isInPlan(itemState) ? itemState.item : [],
      ),
    };
  }

  /** For a version in git. One that does not read is left as it is, so that it holds up no landing. */
  amendStored(bytes: Uint8Array, amendments: Amendments): Uint8Array {
    try {
      return this.amendPlan(bytes, amendments);
    } catch (error) {
      if (error instanceof UserError) return bytes;
      throw error;
    }
  }

  private amendPlan(bytes: Uint8Array, { changes, ticks }: Amendments): Uint8Array {
    const named = ({ id, title }: ItemName): ItemName => ({ id: this.inFile(id), title });
    const linked = (item: Item): Item => ({ ...item, after: item.after.map((id) => this.inFile(id)) });
    // The parse of a version that we wrote is cached by its identity.
    let amended = this.recentPlans.find((recent) => sameBytes(recent, bytes)) ?? bytes;
    for (const { id: change, add, replace, remove, untick } of changes) {
      const stands = ({ id }: ItemName): boolean => !this.overruled.has(`${change} ${id}`);
      amended = editPlan(amended, this.plan, {
        add: add.map(linked),
        replace: replace
          .filter(({ was }) => stands(was))
          .map(({ was, item }) => ({ was: named(was), item: linked(item) })),
        remove: remove.filter(stands).map(named),
        untick: untick.map(named),
      });
    }
    amended = editPlan(amended, this.plan, { tick: ticks.map(named) });
    this.recentPlans = [amended, ...this.recentPlans].slice(0, REMEMBERED_VERSIONS);
    return amended;
  }

  /** By path in the repository: how to amend any version of each file. */
  editors(amendments: Amendments): Map<string, (bytes: Uint8Array) => Uint8Array> {
    const editors = new Map([
      [this.signsPath, (bytes: Uint8Array) => appendSigns(bytes, signsOf(amendments))],
    ]);
    if (this.planPath !== undefined)
      editors.set(this.planPath, (bytes) => this.amendStored(bytes, amendments));
    return editors;
  }

  /** Amends the person's working files, once the target holds the work. Returns whether both are up to date. */
  async writeBack(target: string | undefined, amendments: Amendments): Promise<boolean> {
    const plan = this.plan === '' ? undefined : await this.workingFile(this.plan, target);
    const signs = signsOf(amendments).length > 0 ? await this.workingFile(this.signsPath, target) : undefined;
    return [
      !plan || this.writePlan(plan, amendments),
      !signs || editInPlace(signs, (bytes) => appendSigns(bytes, signsOf(amendments))),
    ].every(Boolean);
  }

  /** To replace a file that an editor is still writing would lose the rest of the save. */
  private writePlan(path: string, amendments: Amendments): boolean {
    const expected = amendments.changes.length === 0 ? this.lastParsedWith(amendments.ticks) : undefined;
    let amended: Uint8Array | undefined;
    const isWritten = editInPlace(path, (bytes) => {
      if (!bytes || isCutShort(bytes, this.lastWhole)) amended = undefined;
      else amended = sameBytes(bytes, expected) ? bytes : this.amendPlan(bytes, amendments);
      return amended;
    });
    if (!isWritten || !amended) return false;
    this.lastWhole = amended;
    return true;
  }

  /** The file's signs, then those of this run that have yet to reach it. */
  signs(state: State): string[] {
    const file = [this.checkout ?? this.repository.root, this.repository.root]
      .map((folder) => resolve(folder, this.signsPath))
      .find(existsSync);
    const written = file ? readSigns(readIfPresent(file) ?? Buffer.alloc(0)) : [];
    const pending = state.plan.signs
      .map(({ text }) => text)
      .filter((text) => !file || !state.plan.writtenSigns.has(text));
    const distinct = new Map([...written, ...pending].map((text) => [signKey(text), text]));
    return [...distinct.values()].slice(0, 2 * MAX_SIGNS);
  }

  /** A file that the target tracks is where the target is checked out, if anywhere. Any other is beside us. */
  private async workingFile(path: string, target: string | undefined): Promise<string | undefined> {
    const { root, git } = this.repository;
    const isElsewhere = this.checkout !== root && target !== undefined && !isAbsolute(path);
    if (isElsewhere && (await readBlob(git, target, path))) return this.checkout && join(this.checkout, path);
    return resolve(root, path);
  }
}

export function signsOf({ changes }: Amendments): Sign[] {
  return changes.flatMap(({ signs }) => signs);
}

/** A field that is undefined is absent after a trip through the journal. */
function isSameItem(a: Item, b: Item): boolean {
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]) as Set<keyof Item>;
  return [...keys].every((key) => isDeepStrictEqual(a[key], b[key]));
}
