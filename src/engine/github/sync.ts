import { followIssueChange } from '../../core/github/edits.js';
import type { CallOptions } from '../../git/network.js';
import type { RunContext } from '../context.js';
import { IssueSource } from './issue-source.js';
import { syncIssues } from './sync-issues.js';
import { syncPullRequest } from './sync-pull-request.js';
import { SyncSteps } from './sync-steps.js';
import { Trust } from './trust.js';

/** Does all of a run's reading and writing of issues, comments and checks. */
export class GitHubSync {
  private readonly source: IssueSource | undefined;
  /** The pull request's. The issues have their own, as they may be another repository's. */
  private readonly trust: Trust;
  private readonly shownWarnings: Set<string>;

  constructor(
    private readonly context: RunContext,
    private readonly readPlan: () => Promise<void>,
  ) {
    const { source } = context.planFiles;
    this.source = source instanceof IssueSource ? source : undefined;
    this.trust = new Trust(context.settings.github.trust);
    this.shownWarnings = new Set(this.source?.warnings);
  }

  async run(call: CallOptions): Promise<void> {
    const { context, source, trust } = this;
    const { recorder } = context;
    const { pullRequest: url, pushed } = recorder.state.github.sync.running ?? {};
    const steps = new SyncSteps();
    if (source) {
      const before = [...recorder.state.plan.backlog].map(({ item }) => item);
      await steps.run(() => syncIssues(recorder, source, call, steps));
      await this.readPlan();
      recorder.record(...before.flatMap((was) => followIssueChange(recorder.state, was)));
      for (const warning of source.warnings) {
        if (!this.shownWarnings.has(warning)) recorder.warn(warning);
        this.shownWarnings.add(warning);
      }
    }
    if (url !== undefined)
      await steps.run(() =>
        syncPullRequest(context, { url, commit: pushed ?? undefined }, { trust, call, steps }),
      );
    recorder.record({ type: 'github-sync-ended', problem: steps.problem, waitMs: steps.waitMs });
  }
}
