import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { modeOf } from '../mission/modes.js';
import { itemSchema } from '../plan/item.js';
import { effectiveItem } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import type { ItemName } from '../scheduler/events.js';
import type { State } from '../state.js';
import { freeText } from '../strings.js';
import { awaitingReview, carriedWork } from './earlier-work.js';
import { claimSchema } from './events.js';
import { describeFinding, findingSchema } from './findings.js';
import { type Failure, failureIn, failureSchema, isRefunded } from './outcome.js';
import type { Attempt } from './state.js';
import { wordingSchema } from './wording.js';

const MAX_OTHER_ITEMS = 30;
const MAX_HISTORY = 3;
const MAX_KNOWN_FAILURES = 30;

const texts = z.array(z.string());

export const assignmentSchema = z.object({
  item: itemSchema,
  /** Where its work is saved. */
  ref: z.string(),
  /** Audit rules that the user lifted for it. */
  allowed: texts,
  /** The files and folders that steer the fleet. A worker's changes to them never land. */
  guarded: texts,
  hasFailed: z.boolean(),
  /** The item is to fix a red green line, and so may start from a broken set-up. */
  isFix: z.boolean(),
  /** See `Mode`. */
  hasOwnNotes: z.boolean().optional(),
  /** Do not overwrite the copied files, which the agent may have edited. */
  keepsCopies: z.boolean(),
  /** Where the run began. The attempt may not undo the work that landed after it. */
  runBase: z.string().optional(),
  /** A cache has misled the gates, so the attempt starts without any. */
  isFresh: z.boolean().optional(),
  /** Earlier work that it starts from, if that still merges. */
  carry: z.string().optional(),
  /** `carry` is finished work that waits for its review, so no worker runs unless it no longer merges. */
  finished: z
    .object({
      claim: claimSchema,
      summary: freeText,
      wording: wordingSchema.optional(),
      findings: z.array(findingSchema).optional(),
    })
    .optional(),
  /** The work whose conflict it settles. */
  conflicted: z.string().optional(),
  /** For the prompt. */
  briefing: z.object({
    signs: texts,
    otherItems: z.array(z.object({ id: z.string(), title: z.string() })),
    history: z.array(failureSchema.extend({ attempt: z.number(), commit: z.string().optional() })),
    replies: z.array(z.object({ question: z.string(), answer: z.string() })),
    knownFailures: texts.default([]),
    /** Recent ones of the project's own, as examples of its style. */
    subjects: texts.default([]),
  }),
});

/** All that an attempt needs to know of the run. It is plain data, so the attempt can run on any machine. */
export type Assignment = Stored<typeof assignmentSchema>;

export interface AssignedAttempt {
  attempt: Attempt;
  assignment: Assignment;
}

type Briefing = Assignment['briefing'];

/** The parts of an assignment that come from git, the settings and the signs file. */
type OutsideFacts = Pick<Assignment, 'ref' | 'guarded'> & Pick<Briefing, 'signs' | 'subjects'>;

export function assignmentFor(
  state: State,
  attempt: Attempt,
  itemState: ItemState,
  { ref, guarded, signs, subjects }: OutsideFacts,
): Assignment {
  const { hasOwnNotes } = modeOf(state);
  const isFix = itemState.origin === 'fix';
  const unreviewed = attempt.kind === 'work' ? awaitingReview(itemState) : undefined;
  const finished = unreviewed?.claim && {
    claim: unreviewed.claim,
    summary: unreviewed.summary ?? '',
    wording: unreviewed.wording,
    findings: unreviewed.findings,
  };
  return {
    item: effectiveItem(itemState),
    ref,
    allowed: itemState.allowed,
    guarded,
    hasFailed: itemState.failures > 0,
    isFix,
    hasOwnNotes,
    runBase: state.run.base,
    isFresh: isFix && state.gates.disagreement !== undefined && !hasOwnNotes,
    keepsCopies: hasOwnNotes && attempt.id > 1,
    carry: finished ? unreviewed?.work?.commit : carriedWork(state, itemState, attempt)?.commit,
    finished,
    conflicted: itemState.conflict?.commit,
    briefing: {
      signs,
      subjects,
      otherItems: otherItems(state, itemState),
      history: itemState.attempts
        .filter(({ kind, refusal }) => kind === 'work' || kind === 'submit' || refusal)
        .flatMap((earlier) => historyOf(earlier, itemState))
        .slice(-MAX_HISTORY),
      replies: itemState.replies,
      knownFailures: knownFailuresFor(state),
    },
  };
}

/** Not those of a goal's red gates, which are the work itself. */
function knownFailuresFor({ gates: { knownFailures, excused } }: State): string[] {
  const tests = [...(knownFailures ?? [])].flatMap(([gate, names]) => (excused?.includes(gate) ? [] : names));
  const rest = tests.length - MAX_KNOWN_FAILURES;
  return rest > 0 ? [...tests.slice(0, MAX_KNOWN_FAILURES), `and ${rest} more`] : tests;
}

function otherItems(state: State, itemState: ItemState): Briefing['otherItems'] {
  const others: ItemName[] = [];
  for (const { item, status } of state.plan.backlog) {
    if (others.length === MAX_OTHER_ITEMS) break;
    if (item !== itemState.item && status !== 'skipped') others.push({ id: item.id, title: item.title });
  }
  return others;
}

function historyOf(
  { number, outcome, refusal, work, findings = [] }: Attempt,
  { revertedFor }: ItemState,
): Briefing['history'] {
  const reverted =
    revertedFor === undefined ? undefined : { reason: `it landed, and was reverted: ${revertedFor}` };
  const failure: Failure | undefined = refusal ?? failureIn(outcome) ?? reverted;
  if (!failure || (outcome && isRefunded(outcome) && !work)) return [];
  // What was left out of its commit is often why it failed.
  const leftOut = findings.filter(({ isCertain }) => !isCertain).map(describeFinding);
  const evidence = [...leftOut, failure.evidence].filter(Boolean).join('\n') || undefined;
  return [{ attempt: number, reason: failure.reason, evidence, commit: work?.commit }];
}
