import type { Finding } from '../attempts/findings.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';

export interface ItemFindings {
  itemState: ItemState;
  findings: Finding[];
}

/** The findings that landed without a reviewer having seen them, by item. What was found comes before what was not read. */
export function unreviewedFindings(state: State): ItemFindings[] {
  const isGap = ({ rule }: Finding): number => Number(rule === 'incomplete-audit');
  const hasOnlyGaps = ({ findings }: ItemFindings): number => Number(findings.every(isGap));
  return [...state.plan.items.values()]
    .map((itemState) => ({
      itemState,
      findings: landedFindings(itemState)
        .filter(({ isReviewed }) => !isReviewed)
        .sort((a, b) => isGap(a) - isGap(b)),
    }))
    .filter(({ findings }) => findings.length > 0)
    .sort((a, b) => hasOnlyGaps(a) - hasOnlyGaps(b));
}

/** What was found in the work that an item landed, each once. */
export function landedFindings({ landed, attempts }: ItemState): Finding[] {
  if (!landed) return [];
  // A resolution lands the work of the attempt before it, and the user's own is not audited again.
  const lastWork = attempts.findLastIndex(({ kind }) => kind === 'work');
  const distinct = new Map<string, Finding>();
  for (const { findings = [], doubts = [], vanishedTests = [] } of attempts.slice(Math.max(lastWork, 0))) {
    for (const finding of [...findings, ...doubts, ...vanishedTests]) {
      const key = [finding.rule, finding.path, finding.line, finding.message].join('\0');
      if (!distinct.get(key)?.isReviewed) distinct.set(key, finding);
    }
  }
  return [...distinct.values()];
}
