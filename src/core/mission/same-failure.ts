import type { Failure } from '../attempts/outcome.js';
import { checksum } from '../drift/fingerprint.js';
import type { MutableState, State } from '../state.js';

const TIME =
  /\d{4}-\d\d-\d\dT?|\d+:\d\d:\d\d(?:[.,]\d+)?|\b\d+(?:\.\d+)? ?(?:[mµn]?s|secs?|seconds?)\b|\b(?:duration\w*|elapsed|pid)\W+[\d.]+/gi;
const ID_OR_TEMPORARY_PATH = /\b(?:0x)?[0-9a-f]{7,}\b|\/(?:tmp|var\/folders)\/\S+/gi;

export function noteRoundFailure({ gates, missionProgress: { roundsByFailure } }: MutableState): void {
  if (!gates.goal?.failure) return;
  const fingerprint = checkFingerprint(gates.goal.failure);
  roundsByFailure.set(fingerprint, (roundsByFailure.get(fingerprint) ?? 0) + 1);
}

/** How many rounds have set out from the goal's present failure, once that reaches `limits.sameRounds`. */
export function futileRounds({ gates: { goal }, line, missionProgress, policy }: State): number | undefined {
  if (!goal?.failure || goal.key !== line.key) return undefined;
  const rounds = missionProgress.roundsByFailure.get(checkFingerprint(goal.failure)) ?? 0;
  return rounds >= (policy.limits.sameRounds ?? Number.POSITIVE_INFINITY) ? rounds : undefined;
}

/** Numbers count, unlike in an item's failure: from "5 failed" to "4 failed" is progress. The order of lines does not. */
function checkFingerprint({ reason, evidence = '' }: Failure): string {
  const lines = `${reason}\n${evidence}`.replace(TIME, '').replace(ID_OR_TEMPORARY_PATH, '').split('\n');
  return String(checksum(lines.sort().join('\n')));
}
