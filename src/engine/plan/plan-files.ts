import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { type Amendments, signsOf } from '../../core/plan/amendments.js';
import { type PlanRead, planReadEvents } from '../../core/plan/revision.js';
import { MAX_SIGNS, signKey } from '../../core/plan/signs.js';
import type { State } from '../../core/state.js';
import type { Branch } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import type { Plan } from '../../plan/read.js';
import { appendSigns, readSigns } from '../../plan/signs.js';
import { DEFAULT_TAG, splitTag } from '../../plan/tag.js';
import { editInPlace, readIfPresent } from '../storage/files.js';
import { FileSource } from './file-source.js';
import { type ApplyContext, NO_PLAN_SOURCE, type PlanSource } from './source.js';
import { workingFile } from './working-file.js';

/** The plan and the signs of a run. */
export class PlanFiles {
  readonly source: PlanSource;
  /** The plan's path, without a tag. Empty for a mission. */
  readonly plan: string;
  /** The plan's path in the repository, unless it lies outside. */
  readonly planPath: string | undefined;
  /** The folder that has the target checked out. */
  checkout: string | undefined;
  /** The last reading that matched the run. Landings alone cannot make the two differ. */
  private inStep: { plan: Plan; state: State; revision: number } | undefined;

  constructor(
    private readonly repository: Repository,
    name: string,
    readonly signsPath: string,
    /** For a plan that is no file. */
    source?: PlanSource,
  ) {
    const plan = splitTag(name).path;
    this.plan = plan;
    this.source = source ?? (plan === '' ? NO_PLAN_SOURCE : new FileSource(repository, name));
    this.planPath = source || plan === '' || isAbsolute(plan) ? undefined : plan;
  }

  /** The Taskmaster tag, once the plan has been read. */
  get tag(): string | undefined {
    return splitTag(this.source.name).tag;
  }

  /** Whether that run worked on this plan, and on this tag of it. */
  isPlanOf({ plan }: State): boolean {
    return plan.path === this.plan && (plan.tag ?? DEFAULT_TAG) === (this.tag ?? DEFAULT_TAG);
  }

  read(target: Branch | undefined, state: State | undefined): Promise<Plan> {
    this.checkout = target?.checkout;
    return this.source.read(target ?? {}, state);
  }

  /** The event that brings the run in step with the plan, if they differ. */
  compare(state: State, plan: Plan): PlanRead[] {
    const { inStep } = this;
    const { items, revision } = state.plan;
    if (inStep?.plan === plan && inStep.state === state && inStep.revision === revision) return [];
    const current = [...items.values()].map(({ item }) => item);
    const events = planReadEvents(state, this.source.identify(current, plan), plan.declaresOrder);
    this.inStep = events.length === 0 ? { plan, state, revision } : undefined;
    return events;
  }

  /** By path in the repository: how to amend any version of each file. */
  editors(amendments: Amendments): Map<string, (bytes: Uint8Array) => Uint8Array> {
    const editors = new Map([
      [this.signsPath, (bytes: Uint8Array) => appendSigns(bytes, signsOf(amendments))],
    ]);
    if (this.planPath !== undefined)
      editors.set(this.planPath, (bytes) => this.source.amendCommitted(bytes, amendments));
    return editors;
  }

  /** Amends the user's plan and signs, once the target holds the work. Returns whether both are up to date. */
  async writeBack(
    commit: string | undefined,
    amendments: Amendments,
    context: ApplyContext,
  ): Promise<boolean> {
    const target = { commit, checkout: this.checkout };
    const isPlanWritten = await this.source.apply(target, amendments, context);
    const signs = signsOf(amendments);
    const file = signs.length > 0 ? await workingFile(this.repository, target, this.signsPath) : undefined;
    return (!file || editInPlace(file, (bytes) => appendSigns(bytes, signs))) && isPlanWritten;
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
}
