import type { MutableState } from '../state.js';
import { tightenTolerance } from './tolerance.js';

/** Takes in what the verdict on the green line's tip means for later gate runs. */
export function adoptLineVerdict(state: MutableState, now: number): void {
  tightenTolerance(state, now);
  const { gates, line } = state;
  const verdict = gates.verdicts.get(line.key);
  if (!verdict?.isGreen) return;
  const skipped = verdict.skipped ?? [];
  gates.skippedSince = new Map(
    skipped.map((gate) => [gate, gates.skippedSince.get(gate) ?? gates.passedAt ?? line.commit]),
  );
  gates.passedAt = line.commit;
}

/** Forgets the red verdicts and suspicions, since the machine may have been at fault. Green verdicts stay. */
export function forgetFailures(state: MutableState): void {
  for (const [key, verdict] of state.gates.verdicts) if (!verdict.isGreen) state.gates.verdicts.delete(key);
  if (state.gates.goal?.failure) state.gates.goal = undefined;
  for (const entry of state.queue.waiting) entry.suspicion = undefined;
  for (const candidate of state.queue.chain) candidate.narrowResults = undefined;
}

/** The gates have changed, so nothing that the old ones said still holds. */
export function forgetVerdicts({ gates }: MutableState, now: number): void {
  gates.verdicts.clear();
  gates.skippedSince.clear();
  gates.longestPassMs.clear();
  gates.firstKnownFailures.clear();
  gates.knownFailures = undefined;
  gates.passedAt = undefined;
  gates.basesPassSince = now;
}
