import { type ResolverFacts, resolverPrompt } from '../../agents/prompts/resolver.js';
import { err, ok, type Result } from '../../base/result.js';
import { listOf, oneLine } from '../../base/text.js';
import { runCheck } from '../../checks/check.js';
import type { Claim } from '../../core/attempts/events.js';
import { cancelledOutcome } from '../../core/attempts/judge.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { ItemState } from '../../core/plan/state.js';
import { authorsOf } from '../../git/authors.js';
import type { Git } from '../../git/git.js';
import { askAgent } from '../agents/ask-agent.js';
import { judgeExit } from '../agents/judge-exit.js';
import type { RunContext } from '../context.js';
import type { PreparedWorktree } from '../worktrees/provisioner.js';
import { MergeInProgress } from './merge-in-progress.js';

const MAX_DIFF_CHARACTERS = 30_000;

/** Merges an item's conflicted work in a prepared worktree: the resolver edits, and commands remake the lock files. */
export async function resolveConflict(
  context: RunContext,
  attempt: Attempt,
  itemState: ItemState,
  { worktree, sandbox }: PreparedWorktree,
): Promise<Result<Claim, Unsuccessful>> {
  const { settings, planFiles } = context;
  const theirs = itemState.conflict?.commit;
  if (theirs === undefined || (await worktree.git.commitOf(theirs)) === undefined) {
    return err({ kind: 'failed', reason: 'the conflicted work is no longer in the repository' });
  }
  const merge = await MergeInProgress.start(worktree, {
    ours: attempt.base,
    theirs,
    lockFiles: settings.lockFiles,
    settled: { paths: [planFiles.plan, planFiles.signsPath], side: 'ours' },
  });

  if (merge.conflicts.length > 0) {
    const spec = settings.roles.resolver;
    if (!spec) return err({ kind: 'failed', reason: 'the resolver is off' });
    worktree.shareIndex();
    const facts = await factsFor(context, itemState, merge, theirs);
    const prompt = resolverPrompt.render.bind(null, facts);
    const reply = await askAgent(context, {
      role: 'resolver',
      spec,
      prompt,
      sandbox,
      worktree,
      attempt: attempt.id,
    });
    const ending = judgeExit(attempt, { ...reply, answer: undefined }, reply.evidence);
    if (!ending.ok) return ending;
    const undecided = await merge.undecided();
    if (undecided.length > 0)
      return err({ kind: 'failed', reason: `the resolver left ${listOf(undecided)} undecided` });
  }
  for (const run of merge.regenerators) {
    const check = {
      title: 'remaking the lock file',
      run,
      slot: 'build',
      timeoutMs: settings.limits.gateTimeMs,
    };
    const result = await runCheck(sandbox, check);
    if (result.verdict === 'cancelled') return err(cancelledOutcome(attempt));
    if (result.verdict === 'failed') return err({ kind: 'failed', ...result.failure });
  }
  return ok({
    answer: {
      note: resolvedNote(itemState, merge.conflicts.length > 0 ? 'the resolver agent' : 'remaking it'),
    },
    message: '',
  });
}

/** The commit message's body for resolved work. */
export function resolvedNote({ conflict }: ItemState, by: string): string {
  return `${conflict?.summary ?? ''}\n\nA conflict in ${listOf(conflict?.files ?? [])} was resolved by ${by}.`.trim();
}

async function factsFor(
  context: RunContext,
  itemState: ItemState,
  merge: MergeInProgress,
  theirs: string,
): Promise<ResolverFacts> {
  const { git } = context.repository;
  const { state } = context.recorder;
  const paths = merge.conflicts.map(({ path }) => path);
  const landed = (await authorsOf(git, merge.ours, theirs, paths)).slice(0, 10).map(({ item, subject }) => ({
    title: subject,
    detail: oneLine(state.plan.items.get(item ?? '')?.item.detail ?? '', 1000),
  }));
  return {
    item: itemState.item,
    files: merge.conflicts,
    landed,
    oursDiff: await diffSince(git, theirs, merge.ours, paths),
    theirsDiff: await diffSince(git, merge.ours, theirs, []),
    hint: itemState.next?.kind === 'resolve' ? itemState.next.hint : undefined,
    signs: context.planFiles.signs(state),
  };
}

/** What `side` changed since it parted from `other`. */
async function diffSince(git: Git, other: string, side: string, paths: string[]): Promise<string> {
  const args = ['--literal-pathspecs', 'diff', '--no-color', '--no-ext-diff', `${other}...${side}`];
  const diff = await git.run([...args, '--', ...paths.slice(0, 200)]);
  return diff.length > MAX_DIFF_CHARACTERS ? `${diff.slice(0, MAX_DIFF_CHARACTERS)}\n… cut here` : diff;
}
