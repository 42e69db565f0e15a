import { goalPrompt } from '../../agents/prompts/reviewer.js';
import {
  type CourseFacts,
  coursePrompt,
  type SchedulerFacts,
  schedulerPrompt,
} from '../../agents/prompts/scheduler.js';
import { oneLine } from '../../base/text.js';
import { type Failure, failureIn } from '../../core/attempts/outcome.js';
import type { Item } from '../../core/plan/item.js';
import { schedulerAnswerSchema } from '../../core/scheduler/answer.js';
import {
  applyAnswer,
  concludeConsult,
  courseAnswerSchema,
  itemsInQuestion,
} from '../../core/scheduler/apply-answer.js';
import type { Consult } from '../../core/scheduler/events.js';
import type { State } from '../../core/state.js';
import { askUntilValid } from '../agents/ask-until-valid.js';
import { reviewDiff } from '../attempts/review-diff.js';
import type { RunContext } from '../context.js';
import { LogFile } from '../storage/log-file.js';
import { consultLog } from '../storage/paths.js';
import type { Provisioner } from '../worktrees/provisioner.js';
import { openReadOnlyCheckout } from '../worktrees/read-only-checkout.js';

const REASONS: Record<Consult['reason'], string> = {
  order: 'order',
  split: 'split',
  drift: 'drift',
  goal: 'plan',
  review: 'drift',
  judge: 'goal',
};

const MAX_OTHER_ITEMS = 200;
const MAX_COURSE_BYTES = 200_000;

/** Puts one question to the scheduler, or to the reviewer about the run's course, and records what comes of it. */
export async function runConsult(
  context: RunContext,
  provisioner: Provisioner,
  consult: Consult,
  signal: AbortSignal,
): Promise<void> {
  const { settings, recorder, paths } = context;
  const { state } = recorder;
  const role = consult.reason === 'review' || consult.reason === 'judge' ? 'reviewer' : 'scheduler';
  const spec = settings.roles[role];
  if (!spec)
    return recorder.record(
      ...concludeConsult(state, consult, { kind: 'failed', reason: `the ${role} is off` }),
    );

  const shown = itemsInQuestion(state, consult);
  const log = new LogFile(consultLog(paths, consult.id), settings.limits.logBytes);
  const [split] = consult.reason === 'split' ? shown : [];
  const env = {
    SUPERVISE_REASON: REASONS[consult.reason],
    ...(split && { SUPERVISE_ITEM: split.id, SUPERVISE_ITEM_TITLE: oneLine(split.title, 10_000) }),
  };
  try {
    const { specs, ...checkout } = await openReadOnlyCheckout(context, provisioner, state.line.commit, {
      env,
      log,
      signal,
    });
    const facts = { ...factsFor(context, consult, shown), specs };
    const landings = consult.reason === 'review' ? await landingsOf(context, shown) : [];
    const ending = await askUntilValid(context, {
      ...checkout,
      role,
      spec,
      schema: role === 'reviewer' ? courseAnswerSchema : schedulerAnswerSchema,
      prompt: (rejection, ...where) =>
        consult.reason === 'judge'
          ? goalPrompt.render({ goal: facts.wish ?? '', specs, rejection }, ...where)
          : role === 'reviewer'
            ? coursePrompt.render({ specs, landings, rejection }, ...where)
            : schedulerPrompt.render({ ...facts, rejection }, ...where),
      // Recorded in the same turn as it is checked, so that the state cannot change in between.
      take: (answer) =>
        recorder.record(...applyAnswer(state, consult, shown, answer), { type: 'consult-ended' }),
    });
    if (!ending.ok) recorder.record(...concludeConsult(state, consult, ending.error));
  } finally {
    log.close();
  }
}

/** The landings with their diffs, since a reviewer has no shell to run git in. */
function landingsOf(
  { recorder, repository, settings: { lockFiles } }: RunContext,
  items: Item[],
): Promise<CourseFacts['landings']> {
  const bytesEach = Math.ceil(MAX_COURSE_BYTES / items.length);
  return Promise.all(
    items.map(async ({ id, title }) => {
      const commit = recorder.state.plan.items.get(id)?.landed?.commit ?? '';
      return {
        id,
        title,
        commit,
        diff:
          commit &&
          (await reviewDiff(repository.git, `${commit}^`, commit, { maxBytes: bytesEach, lockFiles })).shown,
      };
    }),
  );
}

function factsFor(
  { recorder: { state }, planFiles, settings }: RunContext,
  consult: Consult,
  shown: Item[],
): SchedulerFacts {
  const { reason } = consult;
  const drift = state.drift.noticed.find(({ id }) => id === consult.drift);
  const [whole = ''] = consult.items;
  const last = reason === 'split' ? state.plan.items.get(whole)?.attempts.at(-1) : undefined;
  const unmet = reason === 'goal' ? state.gates.goal?.failure : undefined;
  const failure = unmet ?? last?.refusal ?? failureIn(last?.outcome);
  return {
    plan: reason === 'goal',
    wish: state.mission?.kind === 'goal' ? goalText(state, state.mission.text, unmet) : undefined,
    order: reason === 'order',
    split: reason === 'split',
    drift: reason === 'drift',
    problem: drift?.reason ?? state.scheduler.splits.get(whole),
    evidence: drift?.evidence ?? failure?.evidence,
    items: shown.map((item) => itemLine(item, state)),
    others: otherItems(state, new Set(shown.map(({ id }) => id))),
    signs: planFiles.signs(state),
    gates: settings.gates,
  };
}

function goalText({ policy }: State, goal: string, unmet: Failure | undefined): string {
  if (!unmet) return goal;
  const condition = policy.until === undefined ? '' : `It is met once \`${policy.until}\` exits 0. `;
  return `${goal}\n\n${condition}It is not met yet: ${unmet.reason}`;
}

/** An item in the JSON form of the scheduler's answer, so that one that is to stay can be copied. */
export function itemLine(
  { id, title, detail, after, touches, verify, allow, stage }: Item,
  state?: State,
): string {
  const itemState = state?.plan.items.get(id);
  const fields = {
    id,
    title,
    detail,
    after,
    touches,
    verify,
    allow,
    stage,
    state: itemState?.status,
    why: itemState?.parked?.reason,
  };
  return JSON.stringify(fields, (_, value) => (value === '' || value?.length === 0 ? undefined : value));
}

/** The open ones first, then the latest to land. */
function otherItems(state: State, shown: Set<string>): SchedulerFacts['others'] {
  const landed = [...state.plan.items.values()].filter(({ status }) => status === 'landed').reverse();
  return [...state.plan.backlog, ...landed]
    .filter(({ item }) => !shown.has(item.id))
    .slice(0, MAX_OTHER_ITEMS)
    .map(({ item, status }) => ({ id: item.id, title: oneLine(item.title), state: status }));
}
