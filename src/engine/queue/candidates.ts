import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { regenerator } from '../../checks/lock-files.js';
import type { Attempt } from '../../core/attempts/state.js';
import { isIssuePlan, referenceTo } from '../../core/github/plan-name.js';
import { closingMessage } from '../../core/github/text.js';
import type { Point } from '../../core/green-line/events.js';
import { type Amendments, landedAmendments } from '../../core/plan/amendments.js';
import { NO_CHANGE } from '../../core/plan/changes.js';
import type { Sign } from '../../core/plan/events.js';
import { isInPlan } from '../../core/plan/queries.js';
import type { Built, Conflict } from '../../core/queue/events.js';
import type { QueueEntry } from '../../core/queue/state.js';
import type { State } from '../../core/state.js';
import { readBlob, sameBytes } from '../../git/blobs.js';
import { describeConflict, mergeInTurn, mergeTrees } from '../../git/merge.js';
import { readLog } from '../../git/parsed-reads.js';
import { type Draft, type FileContent, writeCommits } from '../../git/write-commits.js';
import { appendSigns } from '../../plan/signs.js';
import type { RunContext } from '../context.js';
import type { ItemCommit } from './commit-message.js';
import { changeMessage, itemMessage, resetMessage } from './commit-message.js';

/** Turns the queue's entries into commits, one on top of another, each with its tick and its trailer. */
export class CandidateBuilder {
  /** The plan in the last commit built, which the next build nearly always starts from. */
  private tip: { commit: string; plan: FileContent | undefined } | undefined;

  constructor(private readonly context: RunContext) {}

  async build(onto: Point, entries: QueueEntry[]): Promise<Built[]> {
    const { repository, writer } = this.context;
    const work = entries.map((entry) => (entry.kind === 'item' ? entry.attempt.work?.commit : undefined));
    const [trees, plan] = await Promise.all([
      mergeInTurn(repository.git, onto.commit, work),
      this.planAt(onto.commit),
    ]);

    const files: Draft['files'] = new Map();
    if (plan && writer.planPath !== undefined) files.set(writer.planPath, plan);
    const drafts = new Map<QueueEntry, Draft>();
    for (const [index, entry] of entries.entries()) {
      const tree = trees[index];
      const message = tree && (await this.amend(entry, files, onto.commit));
      if (tree && message)
        drafts.set(entry, {
          message: forGitHub(this.context.recorder.state, entry, message),
          tree,
          files: new Map(files),
        });
    }
    const points = drafts.size > 0 ? await writeCommits(writer, onto.commit, [...drafts.values()]) : [];

    const built: Built[] = [];
    let previous: Point = { commit: onto.commit, key: onto.key };
    for (const [index, entry] of entries.entries()) {
      if (drafts.has(entry)) previous = points.shift() ?? previous;
      const theirs = trees[index] === undefined ? work[index] : undefined;
      built.push(
        theirs === undefined
          ? { entry: entry.id, candidate: previous }
          : { entry: entry.id, conflict: await this.conflict(previous.commit, theirs) },
      );
    }
    if (drafts.size > 0) this.tip = { commit: previous.commit, plan: files.get(writer.planPath ?? '') };
    return built;
  }

  /** Writes the entry into the tracked plan and signs. Returns its commit message, unless it needs no commit. */
  private async amend(entry: QueueEntry, files: Draft['files'], onto: string): Promise<string | undefined> {
    const { recorder, repository, settings } = this.context;
    const { items } = recorder.state.plan;
    const template = settings.commit.subject;
    if (entry.kind === 'item') {
      const { attempt } = entry;
      const itemState = items.get(attempt.item);
      if (itemState?.reset) {
        const untick = itemState.reset.reverts.flatMap(({ item }) => items.get(item)?.item ?? []);
        this.amendPlan(files, { ticks: [], changes: [{ ...NO_CHANGE, untick }] });
        const { reverts } = itemState.reset;
        const log = await readLog(repository.git, { subject: '%s' }, [
          '--no-walk=unsorted',
          ...reverts.slice(0, 1).map(({ commit }) => commit),
        ]);
        return resetMessage(itemState.item, reverts, log[0]?.subject ?? '', template);
      }
      if (itemState && isInPlan(itemState)) this.amendPlan(files, { ticks: [itemState.item], changes: [] });
      return itemMessage(commitOfItem(recorder.state, attempt), template);
    }
    const { change } = entry;
    const isChanged = [
      this.amendPlan(files, { ticks: [], changes: [change] }),
      await this.amendSigns(files, change.signs, onto),
    ];
    return isChanged.includes(true) ? changeMessage(change, template) : undefined;
  }

  private amendPlan(files: Draft['files'], amendments: Amendments): boolean {
    const { planFiles } = this.context;
    const plan = files.get(planFiles.plan);
    if (!plan) return false;
    const bytes = planFiles.source.amendCommitted(plan.bytes, amendments);
    files.set(planFiles.plan, { mode: plan.mode, bytes });
    return !sameBytes(bytes, plan.bytes);
  }

  /** A new signs file is committed only beside a committed plan, and never over a file of the user's. */
  private async amendSigns(files: Draft['files'], signs: readonly Sign[], onto: string): Promise<boolean> {
    const { planFiles, repository } = this.context;
    const path = planFiles.signsPath;
    if (signs.length === 0 || path.startsWith('../')) return false;
    const before = files.get(path) ?? (await readBlob(repository.git, onto, path));
    if (!before) {
      const isIgnored = (await repository.git.tryRun(['check-ignore', '--quiet', '--', path])).exitCode !== 1;
      if (!files.has(planFiles.plan) || isIgnored || existsSync(join(repository.root, path))) return false;
    }
    const bytes = appendSigns(before?.bytes, signs);
    files.set(path, { mode: before?.mode ?? '100644', bytes });
    return !sameBytes(bytes, before?.bytes);
  }

  /** The user's commit may have lost ticks, so a plan that we did not write last gets them all again. */
  private async planAt(commit: string): Promise<FileContent | undefined> {
    if (this.tip?.commit === commit) return this.tip.plan;
    const { planFiles, repository, recorder } = this.context;
    const plan =
      planFiles.planPath === undefined
        ? undefined
        : await readBlob(repository.git, commit, planFiles.planPath);
    return (
      plan && {
        mode: plan.mode,
        bytes: planFiles.source.amendCommitted(plan.bytes, landedAmendments(recorder.state)),
      }
    );
  }

  private async conflict(onto: string, theirs: string): Promise<Conflict> {
    const { git } = this.context.repository;
    if ((await git.commitOf(theirs)) === undefined) {
      return { onto, files: ['.'], evidence: `Its commit ${theirs} is no longer in the repository.` };
    }
    const merge = await mergeTrees(git, onto, theirs);
    const { lockFiles } = this.context.settings;
    const isMechanical = merge.conflicts.every((path) => regenerator(path, lockFiles) !== undefined);
    return { onto, files: merge.conflicts, evidence: await describeConflict(git, onto, merge), isMechanical };
  }
}

/** Where the work comes from GitHub, only the fleet says which issue a commit closes. */
function forGitHub({ plan }: State, entry: QueueEntry, message: string): string {
  const itemState = entry.kind === 'item' ? plan.items.get(entry.attempt.item) : undefined;
  const isFromGitHub = isIssuePlan(plan.path) || itemState?.origin === 'feedback';
  return isFromGitHub ? closingMessage(message, itemState && referenceTo(itemState.item)) : message;
}

/** A resolution keeps the words and the agent of the work that it resolves. */
function commitOfItem({ plan, mission }: State, attempt: Attempt): ItemCommit {
  const itemState = plan.items.get(attempt.item);
  const attempts = itemState?.attempts ?? [attempt];
  const authored = attempts.findLast(({ kind }) => kind === 'work' || kind === 'submit');
  // Work that waited for its reviewer was checked again by an attempt with no agent.
  const worked =
    authored?.agent || !attempts.some(({ awaitsReview }) => awaitsReview)
      ? authored
      : attempts.findLast(({ awaitsReview, agent }) => awaitsReview && agent);
  const { cli = 'command', program, model } = worked?.agent ?? {};
  return {
    item: itemState?.item ?? { id: attempt.item, title: '' },
    hasPlaceholderTitle: itemState?.origin === 'step' && mission?.kind === 'loop',
    summary: attempt.summary ?? '',
    wording: authored?.wording,
    agent:
      authored?.kind === 'work' ? [cli, program, model && `(${model})`].filter(Boolean).join(' ') : undefined,
    hasChanges: attempt.work !== undefined,
    files: attempt.work?.files,
  };
}
