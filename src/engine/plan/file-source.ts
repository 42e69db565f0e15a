import { resolve } from 'node:path';
import { NoPlanError, UserError } from '../../base/user-error.js';
import { type Amendments, landedAmendments } from '../../core/plan/amendments.js';
import type { Item } from '../../core/plan/item.js';
import type { PlanChange } from '../../core/plan/state.js';
import type { ItemName } from '../../core/scheduler/events.js';
import type { State } from '../../core/state.js';
import { readBlob, sameBytes } from '../../git/blobs.js';
import type { Repository } from '../../git/repository.js';
import { chooseTag } from '../../plan/choose-tag.js';
import { editPlan } from '../../plan/edit.js';
import { keepIds } from '../../plan/identity.js';
import { type Plan, readPlan } from '../../plan/read.js';
import { splitTag } from '../../plan/tag.js';
import { editInPlace } from '../storage/files.js';
import { watchFiles } from '../watch/file-watcher.js';
import { Beads } from './beads.js';
import { ParsedVersion } from './parsed-version.js';
import { readKnown } from './read-known.js';
import type { ApplyContext, PlanSource } from './source.js';
import { isCutShort, rewordedItems } from './versions.js';
import { type TargetLocation, workingFile } from './working-file.js';

const REMEMBERED_VERSIONS = 4;

/** A plan file. It belongs to the user, and the supervisor amends it item by item. */
export class FileSource implements PlanSource {
  private readonly path: string;
  private isTagChosen = false;
  private readonly beads = new Beads();
  /** Of the plan as it was last read. */
  private format: string | undefined;
  /** By the run's id, where the file's differs. */
  private fileIds = new Map<string, string>();
  private recentPlans: Uint8Array[] = [];
  /** The user's version, as we last read or wrote it. */
  private lastWhole: Uint8Array = new Uint8Array();
  private lastParsed: ParsedVersion | undefined;
  /** Pairs of a change's id and an item's. The user reworded the item while the change was pending, so the change skips it. */
  private readonly skippedEdits = new Set<string>();

  constructor(
    private readonly repository: Repository,
    public name: string,
  ) {
    this.path = splitTag(name).path;
  }

  /** Reads the user's working file, or the target's version where nobody has that checked out. */
  async read(target: TargetLocation, state: State | undefined): Promise<Plan> {
    const file = await workingFile(this.repository, target, this.path);
    const committed =
      target.commit !== undefined && !file
        ? await readBlob(this.repository.git, target.commit, this.path)
        : undefined;
    const bytes = file ? this.readFile(file) : committed?.bytes;
    if (!bytes)
      throw new NoPlanError(
        `the plan ${this.path} does not exist`,
        'Restore it, or name another with --plan.',
      );
    if (isCutShort(bytes, this.lastWhole))
      throw new UserError(`${this.path} breaks off as if it were half saved`, 'Save it again.');
    const warnings = this.settleTag(bytes, state);
    const changes = [...(state?.plan.changes.values() ?? [])];
    this.noteRewordings(bytes, changes);
    const plan =
      changes.length > 0
        ? readPlan(this.amendPlan(bytes, { changes, ticks: [] }), this.name)
        : this.parse(bytes, state ? landedAmendments(state).ticks : []);
    this.lastWhole = bytes;
    return warnings.length > 0 ? { ...plan, warnings: [...warnings, ...plan.warnings] } : plan;
  }

  identify(current: Item[], plan: Plan): Item[] {
    const { items, fileIds } = keepIds(current, plan);
    this.fileIds = fileIds;
    this.lastParsed?.forgetTicks();
    this.format = plan.format;
    return items;
  }

  async apply(target: TargetLocation, amendments: Amendments, context: ApplyContext): Promise<boolean> {
    const file = await workingFile(this.repository, target, this.path);
    const isWritten = !file || this.writePlan(file, amendments, context);
    if (this.format === 'beads')
      await this.beads.update(amendments, target.checkout ?? this.repository.root, context);
    return isWritten;
  }

  /** A version that cannot be read is left as it is, so that it holds up no landing. */
  amendCommitted(bytes: Uint8Array, amendments: Amendments): Uint8Array {
    try {
      return this.amendPlan(bytes, amendments);
    } catch (error) {
      if (error instanceof UserError) return bytes;
      throw error;
    }
  }

  watch(
    { checkout }: TargetLocation,
    onChange: () => void,
    onError: (error: unknown) => void,
  ): { close(): Promise<void> } {
    const { root } = this.repository;
    const paths = [...new Set([root, checkout ?? root])].map((folder) => resolve(folder, this.path));
    return watchFiles(root, [{ paths, onChange }], onError);
  }

  /** Only a new run asks `state.json`. One that is resumed has the tag from its journal. */
  private settleTag(bytes: Uint8Array, state: State | undefined): string[] {
    if (this.isTagChosen || state) return [];
    const { name, warnings } = chooseTag(this.repository.root, this.name, bytes);
    this.name = name;
    this.isTagChosen = true;
    return warnings;
  }

  private readFile(path: string): Uint8Array | undefined {
    return readKnown(path, [this.lastWhole, ...this.recentPlans]);
  }

  /** Skips the parse if the bytes differ from the last parsed ones only by the run's own ticks. */
  private parse(bytes: Uint8Array, ticks: readonly Item[]): Plan {
    if (!this.lastParsed?.tickIfKnown(bytes, ticks)) {
      this.lastParsed = new ParsedVersion(bytes, readPlan(bytes, this.name), (version, added) =>
        this.amendCommitted(version, { changes: [], ticks: added }),
      );
    }
    return this.lastParsed.plan;
  }

  private noteRewordings(bytes: Uint8Array, changes: PlanChange[]): void {
    const revising = changes.filter(({ replace, remove }) => replace.length + remove.length > 0);
    if (revising.length === 0 || this.lastWhole.length === 0 || sameBytes(bytes, this.lastWhole)) return;
    // A change that has landed may have reached the file through git, and is not the user's rewording.
    const landed = changes.filter(({ hasLanded }) => hasLanded);
    const earlier = [this.lastWhole, this.amendPlan(this.lastWhole, { changes: landed, ticks: [] })];
    const reworded = rewordedItems(bytes, earlier, this.name);
    for (const { id, replace, remove } of revising) {
      const names = [...replace.map(({ was }) => was), ...remove];
      for (const name of names)
        if (reworded.has(this.inFile(name.id))) this.skippedEdits.add(`${id} ${name.id}`);
    }
  }

  private inFile(id: string): string {
    return this.fileIds.get(id) ?? id;
  }

  private amendPlan(bytes: Uint8Array, { changes, ticks }: Amendments): Uint8Array {
    const named = ({ id, title }: ItemName): ItemName => ({ id: this.inFile(id), title });
    const linked = (item: Item): Item => ({ ...item, after: item.after.map((id) => this.inFile(id)) });
    // The parse of a version that we wrote is cached by its identity.
    let amended = this.recentPlans.find((recent) => sameBytes(recent, bytes)) ?? bytes;
    for (const { id: change, add, replace, remove, untick } of changes) {
      const stands = ({ id }: ItemName): boolean => !this.skippedEdits.has(`${change} ${id}`);
      amended = editPlan(amended, this.name, {
        add: add.map(linked),
        replace: replace
          .filter(({ was }) => stands(was))
          .map(({ was, item }) => ({ was: named(was), item: linked(item) })),
        remove: remove.filter(stands).map(named),
        untick: untick.map(named),
      });
    }
    amended = editPlan(amended, this.name, { tick: ticks.map(named) });
    this.recentPlans = [amended, ...this.recentPlans].slice(0, REMEMBERED_VERSIONS);
    return amended;
  }

  /** Leaves a half-saved file alone: replacing it would lose the rest of the editor's save. */
  private writePlan(path: string, amendments: Amendments, context: ApplyContext): boolean {
    const known = amendments.changes.length === 0 ? this.lastParsed : undefined;
    let amended: Uint8Array | undefined;
    const edit = (bytes: Uint8Array | undefined): Uint8Array | undefined => {
      if (!bytes || isCutShort(bytes, this.lastWhole)) amended = undefined;
      else amended = known?.tickIfKnown(bytes, amendments.ticks) ?? this.amendPlan(bytes, amendments);
      if (amended && !sameBytes(bytes, amended) && context.hasCheckoutChanged?.()) amended = undefined;
      return amended;
    };
    const isWritten = editInPlace(path, edit, (file) => this.readFile(file));
    if (!isWritten || !amended) return false;
    this.lastWhole = amended;
    return true;
  }
}
