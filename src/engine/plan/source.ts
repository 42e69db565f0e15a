import type { Amendments } from '../../core/plan/amendments.js';
import type { Item } from '../../core/plan/item.js';
import type { State } from '../../core/state.js';
import type { Plan } from '../../plan/read.js';
import type { TargetLocation } from './working-file.js';

/** Where a run's items come from, and where the fleet says what became of them. */
export interface PlanSource {
  /** The path, with the Taskmaster tag if there is one. The first reading settles the tag. */
  readonly name: string;
  /** The items as they will be once the run's changes, which are still on their way, have arrived. Throws a UserError. */
  read(target: TargetLocation, state: State | undefined): Promise<Plan>;
  /** The plan's items, under the ids that the run has for them. A new title need not make a new item. */
  identify(current: Item[], plan: Plan): Item[];
  /** Writes what has landed, and is safe to repeat. False means that it is to be tried again. */
  apply(target: TargetLocation, amendments: Amendments, context: ApplyContext): Promise<boolean>;
  /** For a plan that git tracks: the version that is to be committed with this work. */
  amendCommitted(bytes: Uint8Array, amendments: Amendments): Uint8Array;
  watch(
    target: TargetLocation,
    onChange: () => void,
    onError: (error: unknown) => void,
  ): { close(): Promise<void> };
}

export interface ApplyContext {
  env: Record<string, string>;
  warn(text: string): void;
  /** Whether git has written the user's files since the target was read. The amendments may no longer hold. */
  hasCheckoutChanged?(): boolean;
}

/** A mission has no plan: its items live in the journal alone. */
export const NO_PLAN_SOURCE: PlanSource = {
  name: '',
  read: async () => ({ format: 'none', items: [], explicitIds: [], declaresOrder: true, warnings: [] }),
  identify: () => [],
  apply: async () => true,
  amendCommitted: (bytes) => bytes,
  watch: () => ({ close: async () => {} }),
};
