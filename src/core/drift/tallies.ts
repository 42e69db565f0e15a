import type { Failure } from '../attempts/outcome.js';
import type { Attempt } from '../attempts/state.js';
import { isInPlan } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Drift } from './events.js';
import { failureFingerprint } from './fingerprint.js';

const MAX_FINGERPRINTS = 200;
const MAX_RECENT = 100;

/** The tallies that drift is read from. Each starts again once its signal has been raised. */
export interface DriftTallies {
  failuresSinceLanding: { item: string; reason: string }[];
  /** How the latest items ended, oldest first. */
  recent: { item: string; isParked: boolean }[];
  failures: Map<string, CommonFailure>;
  followUps: string[];
  landings: number;
  lastLandingAt?: number;
  /** The item whose landing had each shape. */
  shapes: Map<string, string>;
  undone?: { item: string; by: string };
  specsDigest?: string;
  changedSpecs: string[];
  /** The tree on which the goal's failure was last taken up. */
  goalKey?: string;
  unreviewed: string[];
}

export interface CommonFailure {
  failure: Failure;
  items: Set<string>;
  isNoticed: boolean;
  /** The item that is to mend it. */
  fix?: string;
}

export function newTallies(): DriftTallies {
  return {
    failuresSinceLanding: [],
    recent: [],
    failures: new Map(),
    followUps: [],
    landings: 0,
    shapes: new Map(),
    changedSpecs: [],
    unreviewed: [],
  };
}

export function noteFailure({ watch, items }: State, attempt: Attempt, failure: Failure): void {
  const { item } = attempt;
  watch.failuresSinceLanding = [...watch.failuresSinceLanding, { item, reason: failure.reason }].slice(
    -10 * MAX_RECENT,
  );
  const itemState = items.get(item);
  // A repair cannot wait for a shared fix, which may be waiting for it.
  const fingerprint = itemState && isInPlan(itemState) ? failureFingerprint(failure, item) : undefined;
  if (fingerprint === undefined) return;

  let common = watch.failures.get(fingerprint);
  const fixedAt = items.get(common?.fix ?? '')?.landed?.at;
  // It started without the fix, so it says nothing of whether that worked.
  if (fixedAt !== undefined && attempt.startedAt < fixedAt) return;
  if (!common || fixedAt !== undefined) {
    common = {
      failure: { reason: failure.reason, evidence: failure.evidence },
      items: new Set(),
      isNoticed: false,
    };
    watch.failures.set(fingerprint, common);
  }
  common.items.add(item);
  const [oldest] = watch.failures.keys();
  if (oldest !== undefined && watch.failures.size > MAX_FINGERPRINTS) watch.failures.delete(oldest);
}

export function noteLanding({ watch, policy }: State, { item, attempts, landed }: ItemState): void {
  watch.lastLandingAt = landed?.at;
  watch.failuresSinceLanding = [];
  watch.landings += 1;
  if (policy.drift?.review !== undefined) watch.unreviewed.push(item.id);
  noteEnd(watch, item.id, false);
  for (const common of watch.failures.values()) common.items.delete(item.id);

  const shape = attempts.at(-1)?.work?.shape;
  if (!shape) return;
  const undone = watch.shapes.get(shape.backward);
  if (undone !== undefined && undone !== item.id) watch.undone = { item: undone, by: item.id };
  watch.shapes.set(shape.forward, item.id);
}

export function noteEnd(watch: DriftTallies, item: string, isParked: boolean): void {
  watch.recent = [...watch.recent.filter((end) => end.item !== item), { item, isParked }].slice(-MAX_RECENT);
}

export function noteDrift({ watch, line }: State, { signal, fingerprint }: Drift): void {
  switch (signal) {
    case 'sameFailure': {
      const common = watch.failures.get(fingerprint ?? '');
      if (common) common.isNoticed = true;
      break;
    }
    case 'stalled':
    case 'parked':
      watch.failuresSinceLanding = [];
      watch.recent = [];
      break;
    case 'goal':
      watch.goalKey = line.key;
      break;
    case 'specs':
      watch.changedSpecs = [];
      break;
    case 'undo':
      watch.undone = undefined;
      break;
    case 'followUps':
      watch.followUps = [];
      watch.landings = 0;
      break;
  }
}
