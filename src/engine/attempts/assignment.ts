import { z } from 'zod';
import { describeFinding } from '../../core/attempts/findings.js';
import { type Failure, failureSchema, isRefunded } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Stored } from '../../core/define-event.js';
import { gauntletOf } from '../../core/gauntlet/progress.js';
import { itemSchema } from '../../core/plan/item.js';
import { effectiveItem } from '../../core/plan/queries.js';
import type { ItemState } from '../../core/plan/state.js';
import type { ItemName } from '../../core/scheduler/events.js';
import type { State } from '../../core/state.js';
import { attemptRef } from '../../git/refs.js';
import type { RunContext } from '../context.js';
import { within } from '../storage/paths.js';

const MAX_OTHER_ITEMS = 30;
const MAX_HISTORY = 3;

const texts = z.array(z.string());

export const assignmentSchema = z.object({
  item: itemSchema,
  /** Where its work is saved. */
  ref: z.string(),
  /** Audit rules that a person lifted for it. */
  allowed: texts,
  /** The files and folders that steer the fleet. A worker's changes to them never land. */
  guarded: texts,
  hasFailed: z.boolean(),
  /** It is to mend a red line, and so may start from a broken set-up. */
  isFix: z.boolean(),
  isLoop: z.boolean().optional(),
  /** In a loop, the copies and the notes are the agent's own, and stay as it left them. */
  keepsCopies: z.boolean(),
  /** Where the run began. What came after is the work that it may not undo. */
  runBase: z.string().optional(),
  /** A cache has misled the gates, so it starts without any. */
  isFresh: z.boolean().optional(),
  /** Earlier work that it starts from, if that still merges. */
  carry: z.string().optional(),
  /** The work whose conflict it settles. */
  conflicted: z.string().optional(),
  /** For the prompt. */
  briefing: z.object({
    signs: texts,
    otherItems: z.array(z.object({ id: z.string(), title: z.string() })),
    history: z.array(failureSchema.extend({ attempt: z.number(), commit: z.string().optional() })),
    replies: z.array(z.object({ question: z.string(), answer: z.string() })),
  }),
});

/** All that an attempt needs to know of the run. It is plain data, so the attempt can run on any machine. */
export type Assignment = Stored<typeof assignmentSchema>;
type Briefing = Assignment['briefing'];

export interface AssignedAttempt {
  attempt: Attempt;
  assignment: Assignment;
}

export function assignmentFor(context: RunContext, attempt: Attempt, itemState: ItemState): Assignment {
  const { state } = context.recorder;
  const isLoop = state.mission?.kind === 'loop';
  return {
    item: effectiveItem(itemState),
    ref: attemptRef(state.run.id, attempt.id),
    allowed: itemState.allowed,
    guarded: guardedPaths(context),
    hasFailed: itemState.failures > 0,
    isFix: itemState.origin === 'fix',
    isLoop,
    runBase: state.run.base,
    isFresh: itemState.origin === 'fix' && state.gates.disagreement !== undefined && !isLoop,
    keepsCopies: isLoop && attempt.id > 1,
    carry: attempt.kind === 'work' ? unfinishedWork(itemState, isLoop) : undefined,
    conflicted: itemState.conflict?.commit,
    briefing: {
      signs: context.planFiles.signs(state),
      otherItems: otherItems(state, itemState),
      history: itemState.attempts
        .filter(({ kind, refusal }) => kind === 'work' || refusal)
        .flatMap((earlier) => failureOf(earlier, itemState))
        .slice(-MAX_HISTORY),
      replies: itemState.replies,
    },
  };
}

function guardedPaths({ repository, settings, planFiles, recorder }: RunContext): string[] {
  const { mission } = recorder.state;
  const paths = [
    mission?.kind === 'loop' ? within(repository.root, mission.prompt) : undefined,
    planFiles.planPath,
    gauntletOf(recorder.state)?.file,
    within(repository.root, settings.file),
    'supervise.yaml',
    'supervise.yml',
    settings.signs,
    settings.prompts,
  ];
  return [...new Set(paths)].filter((path) => path !== undefined);
}

/** Outside a loop, failed work is not carried: the prompt names its commit, and the agent takes what it wants. */
function unfinishedWork({ attempts }: ItemState, evenIfFailed: boolean): string | undefined {
  const last = attempts.findLast(
    ({ outcome, work }) => outcome && (work || !(evenIfFailed || isRefunded(outcome))),
  );
  const isCarried = last?.kind === 'work' && last.outcome && (evenIfFailed || isRefunded(last.outcome));
  return isCarried ? last.work?.commit : undefined;
}

function otherItems(state: State, itemState: ItemState): Briefing['otherItems'] {
  const others: ItemName[] = [];
  for (const { item, status } of state.plan.backlog) {
    if (others.length === MAX_OTHER_ITEMS) break;
    if (item !== itemState.item && status !== 'skipped') others.push({ id: item.id, title: item.title });
  }
  return others;
}

function failureOf(
  { number, outcome, refusal, work, findings = [] }: Attempt,
  { revertedFor }: ItemState,
): Briefing['history'] {
  const reverted =
    revertedFor === undefined ? undefined : { reason: `it landed, and was reverted: ${revertedFor}` };
  const failure: Failure | undefined = refusal ?? (outcome && 'reason' in outcome ? outcome : reverted);
  if (!failure || (outcome && isRefunded(outcome) && !work)) return [];
  // What was left out of its commit is often why it failed.
  const leftOut = findings.filter(({ isCertain }) => !isCertain).map(describeFinding);
  const evidence = [...leftOut, failure.evidence].filter(Boolean).join('\n') || undefined;
  return [{ attempt: number, reason: failure.reason, evidence, commit: work?.commit }];
}
