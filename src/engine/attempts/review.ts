import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ReviewFacts, reviewerPrompt } from '../../agents/prompts/reviewer.js';
import { oneLine } from '../../base/text.js';
import { parseAnswer } from '../../core/agents/bad-answer.js';
import { verdictSchema } from '../../core/agents/jury.js';
import { describeFinding } from '../../core/attempts/findings.js';
import { isRefunded, type Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Item } from '../../core/plan/item.js';
import { boundedDiff } from '../../git/bounded-diff.js';
import { askUntilValid } from '../agents/ask-until-valid.js';
import { cancelledOutcome } from '../agents/judge-exit.js';
import type { AgentContext } from '../context.js';
import type { CheckOutWork, PreparedWorktree } from '../worktrees/provisioner.js';

const MAX_DIFF_BYTES = 100_000;
const MAX_REASON_CHARACTERS = 2000;

/** Asks the jury in turn until a majority is certain. Undefined if it passes the work. */
export async function review(
  context: AgentContext,
  attempt: Attempt,
  item: Item,
  checkOutWork: CheckOutWork,
): Promise<Outcome | undefined> {
  const { settings, activity } = context;
  const jury = settings.juries.reviewer;
  const majority = Math.floor(jury.length / 2) + 1;
  const objections: string[] = [];
  // No juror sees what the builder, `verify` or another juror left lying about.
  const checkOut = (): Promise<PreparedWorktree | Outcome> => checkOutWork({ skipsSetup: true });

  for (const [asked, spec] of jury.entries()) {
    activity.set(attempt.id, 'review');
    const bench = await checkOut();
    if ('kind' in bench) return bench;
    bench.sandbox.log('Review:\n');
    const facts = await factsFor(context, attempt, item, bench);
    const ending = await askUntilValid(context, {
      ...bench,
      role: 'reviewer',
      spec,
      attempt: attempt.id,
      schema: verdictSchema,
      reset: async () => void (await checkOut()),
      prompt: (rejection, ...where) => reviewerPrompt.render({ ...facts, rejection }, ...where),
      take: (answer) => parseAnswer(verdictSchema, answer),
    });
    if (bench.sandbox.signal.aborted) return cancelledOutcome(attempt);
    if ('kind' in ending && isRefunded(ending)) return ending;

    // A missing or malformed answer is never a pass.
    if ('kind' in ending) objections.push('reason' in ending ? ending.reason : 'no answer');
    else if (!ending.result.pass) objections.push(oneLine(ending.result.reason, MAX_REASON_CHARACTERS));
    if (asked + 1 - objections.length >= majority) return undefined;
    if (objections.length > jury.length - majority) break;
  }
  return { kind: 'failed', reason: `the review failed: ${[...new Set(objections)].join(' / ')}` };
}

async function factsFor(
  { settings, repository }: AgentContext,
  attempt: Attempt,
  item: Item,
  { worktree }: PreparedWorktree,
): Promise<ReviewFacts> {
  return {
    item,
    specs: existsSync(join(worktree.path, settings.specs)) ? settings.specs : undefined,
    diff: attempt.work
      ? await boundedDiff(repository.git, attempt.base, attempt.work.commit, MAX_DIFF_BYTES)
      : '',
    checks: [
      'The diff audit refused nothing.',
      item.verify === undefined ? 'The item has no check of its own.' : `\`${item.verify}\` passed.`,
    ],
    doubts: (attempt.doubts ?? []).map(describeFinding),
  };
}
