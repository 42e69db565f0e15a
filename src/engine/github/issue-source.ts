import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { idOfIssue } from '../../core/github/plan-name.js';
import type { Item } from '../../core/plan/item.js';
import type { State } from '../../core/state.js';
import { type CallOptions, NetworkError } from '../../git/network.js';
import type { Plan } from '../../plan/read.js';
import type { PlanSource } from '../plan/source.js';
import type { TargetLocation } from '../plan/working-file.js';
import type { GitHubRepository } from '../publish/gh.js';
import type { Project } from '../startup/project.js';
import { GitHubApi, retryUntil } from './api.js';
import type { Comment } from './comments.js';
import { asUserError, findHome, foreignTracker } from './home.js';
import { planOfIssues } from './issue-plan.js';
import { ISSUES_PER_PAGE, type IssueList, isLabelInUse, readIssues } from './issues.js';
import { type Landed, LandingLog } from './landings.js';
import { landedElsewhere } from './other-branches.js';
import { LOOKUP_REFUSED, Trust } from './trust.js';

/** A little longer than GitHub's secondary rate limits last. */
const START_PATIENCE_MS = 70_000;

/**
 * The open issues with one label. Only the first reading waits for the network: later ones use what the last sync
 * fetched, so that no landing does. Commits close the issues, so there is nothing to write back.
 */
export class IssueSource implements PlanSource {
  readonly name: string;
  readonly trust: Trust;
  /** Those of the last reading. */
  warnings: string[] = [];
  private readonly log: LandingLog;
  private home: GitHubRepository | undefined;
  private foreign: string | undefined;
  private list: IssueList | undefined;
  private elsewhere = new Map<string, string>();
  private hasStarted = false;

  constructor(
    private readonly project: Project,
    private readonly label: string,
  ) {
    this.name = `github:${label}`;
    this.trust = new Trust(project.settings.github.trust);
    this.log = new LandingLog(project.repository.git);
  }

  async read({ commit }: TargetLocation, state: State | undefined): Promise<Plan> {
    if (!this.hasStarted) await this.start(commit, state);
    if (!this.list) return this.lastKnownPlan(state);
    const onTarget = commit === undefined ? new Map() : await this.landedOn(commit);
    const plan = planOfIssues(this.list, { onTarget, elsewhere: this.elsewhere }, state, this.foreign);
    this.warnings = plan.warnings;
    return plan;
  }

  identify(_current: Item[], plan: Plan): Item[] {
    return plan.items;
  }

  async apply(): Promise<boolean> {
    return true;
  }

  amendCommitted(bytes: Uint8Array): Uint8Array {
    return bytes;
  }

  watch(): { close(): Promise<void> } {
    return { close: async () => {} };
  }

  async connect(call: CallOptions, patienceMs = 0): Promise<GitHubApi> {
    if (!this.home) {
      const home = await retryUntil(performance.now() + patienceMs, () => findHome(this.project, call));
      this.foreign = await foreignTracker(this.project, home);
      this.home = home;
    }
    return new GitHubApi(this.home, call, patienceMs);
  }

  /** Fetches the issues for the next reading. If that fails, the last list stands. */
  async refresh(api: GitHubApi, target: string | undefined, call: CallOptions): Promise<void> {
    const list = await this.readWhole(api, target);
    const ids = new Set(list.issues.map(({ number }) => idOfIssue(number)));
    // No other run can land work meanwhile, so once there is none elsewhere, that stays so.
    if (target !== undefined && (!this.list || this.elsewhere.size > 0))
      this.elsewhere = await landedElsewhere(this.project, target, ids, call);
    this.list = list;
  }

  /** Undefined for an issue that was not open with the label when they were last fetched. */
  commentsOn(issue: number): Comment[] | undefined {
    return this.list?.issues.find(({ number }) => number === issue)?.comments;
  }

  /** Less the work on another repository's issues, whose numbers mean something else. */
  private async landedOn(commit: string): Promise<Map<string, Landed>> {
    const names = [`${this.home?.owner}/${this.home?.name}`.toLowerCase(), ...(this.foreign ? [] : [''])];
    const isOwn = ({ closes }: Landed): boolean =>
      names.some((name) => closes?.toLowerCase().startsWith(`${name}#`));
    return new Map([...(await this.log.at(commit))].filter(([, landed]) => isOwn(landed)));
  }

  /**
   * Pages are no snapshot: while issues close, an open one may fall between two of them. Its agent would be stopped, so
   * one that has gone with its work undone is looked for once more.
   */
  private async readWhole(api: GitHubApi, target: string | undefined): Promise<IssueList> {
    const list = await readIssues(api, this.trust, this.label);
    if (!this.list || list.issues.length < ISSUES_PER_PAGE) return list;
    const found = new Set(list.issues.map(({ number }) => number));
    const landed = target === undefined ? undefined : await this.landedOn(target);
    if (this.list.issues.every(({ number }) => found.has(number) || landed?.has(idOfIssue(number))))
      return list;
    const { issues } = await readIssues(api, this.trust, this.label);
    return { ...list, issues: [...list.issues, ...issues.filter(({ number }) => !found.has(number))] };
  }

  /** A run that is resumed has its items in the journal, and need not wait for an outage to end. */
  private async start(target: string | undefined, state: State | undefined): Promise<void> {
    const { repository, settings } = this.project;
    const call = { cwd: repository.root, env: repository.git.env, timeoutMs: settings.limits.pushTimeMs };
    this.hasStarted = true;
    try {
      const api = await this.connect(call, state ? 0 : START_PATIENCE_MS);
      await this.refresh(api, target, call);
      if (!state) requireSomeTrust(this.list);
      if (state || this.list?.issues.length !== 0 || (await isLabelInUse(api, this.label))) return;
      throw new UserError(
        `no issue of ${api.repository.owner}/${api.repository.name} has the label "${oneLine(this.label)}"`,
        'Put that label on the issues to work on, or correct it. To take them from another repository: gh repo set-default',
      );
    } catch (error) {
      if (!state || !(error instanceof NetworkError))
        throw asUserError(error, 'the issues could not be read');
      this.warnings = [`Going on with the issues as they were last read: ${error.message}`];
    }
  }

  private lastKnownPlan(state: State | undefined): Plan {
    const items = [...(state?.plan.items.values() ?? [])]
      .filter(({ isListed }) => isListed)
      .map(({ item }) => item);
    const declaresOrder = state?.plan.declaresOrder ?? false;
    return {
      format: 'github',
      items,
      explicitIds: items.map(({ id }) => id),
      declaresOrder,
      warnings: this.warnings,
    };
  }
}

/** Otherwise a login that lacks a right would pass for a plan with nothing to do. */
function requireSomeTrust(list: IssueList | undefined): void {
  const doubts = (list?.issues ?? []).map(({ text }) => ('doubt' in text ? text.doubt : undefined));
  if (!doubts.includes(undefined) && doubts.some((doubt) => doubt?.endsWith(LOOKUP_REFUSED)))
    throw new UserError(
      "no issue can be trusted, as gh's login may not look up who has write access",
      'Log in as someone who can push, or name the people to trust under github.trust in supervise.yaml.',
    );
}
