import { oneLine } from '../base/text.js';
import { describeAgentOutage } from '../core/agents/describe.js';
import type { Drift } from '../core/drift/events.js';
import { describeSource } from '../core/mission/mission.js';
import { describeOutage } from '../core/outage/describe.js';
import { countedAttempts } from '../core/plan/queries.js';
import type { ItemStatus } from '../core/plan/state.js';
import { whyTargetIsBlocked } from '../core/run/blockers.js';
import { runClock } from '../core/run/clock.js';
import { formatCommands } from '../core/run/remedy.js';
import type { Usage } from '../core/run/usage.js';
import type { State } from '../core/state.js';
import { explainer, type RunStatus, runStatus } from '../core/views/explain.js';
import { type Need, needsYou } from '../core/views/needs-you.js';
import { shortId } from './figures.js';
import { type PieceReport, pieceLines, pieceReports } from './gauntlet.js';
import { describeGitHubWaits, type GitHubReport, githubReport } from './github.js';
import { type HostReport, hostLine, hostReports } from './hosts.js';
import { type PushReport, publishingLines, pushReport } from './publishing.js';
import { totals } from './summary.js';
import { describeWaits } from './waits.js';

export interface ItemReport {
  id: string;
  title: string;
  state: ItemStatus;
  attempts: number;
  reason?: string;
  commit?: string;
  issue?: number;
}

/** What `status --json` prints. */
export interface Status {
  state: RunStatus;
  reason?: string;
  plan?: string;
  target?: string;
  push?: PushReport;
  github?: GitHubReport;
  usage?: Usage;
  drift?: Pick<Drift, 'signal' | 'reason' | 'status'>[];
  /** Usage limits and back-offs, each with the time that it has left. */
  waits?: string[];
  hosts?: HostReport[];
  pieces?: PieceReport[];
  items: ItemReport[];
}

export function statusOf(state: State, isAlive: boolean): Status {
  const explain = explainer(state);
  const now = runClock(state, Date.now());
  const waits =
    isAlive && !state.run.ended ? [...describeWaits(state, now), ...describeGitHubWaits(state, now)] : [];
  const crashed = isAlive ? undefined : 'its supervisor died; run supervise to carry on';
  return {
    state: runStatus(state, isAlive),
    reason:
      state.run.ended?.reason ??
      crashed ??
      state.run.paused?.reason ??
      (whyTargetIsBlocked(state) ?? describeOutage(state) ?? describeAgentOutage(state))?.reason,
    plan: state.plan.path,
    target: state.target.name,
    push: pushReport(state),
    github: githubReport(state),
    usage: state.run.usage,
    drift: state.drift.noticed.map(({ signal, reason, status }) => ({ signal, reason, status })),
    ...(waits.length > 0 && { waits }),
    ...(isAlive && !state.run.ended && state.policy.remote && { hosts: hostReports(state) }),
    pieces: state.mission?.kind === 'gauntlet' ? pieceReports(state) : undefined,
    items: [...state.plan.items.values()].map((itemState) => ({
      id: itemState.item.id,
      title: itemState.item.title,
      // With no supervisor, nothing is running.
      state: itemState.status === 'running' && !isAlive ? 'waiting' : itemState.status,
      attempts: countedAttempts(itemState),
      reason: explain(itemState),
      commit: itemState.landed?.commit,
      issue: itemState.item.issue,
    })),
  };
}

const MAX_ID_COLUMNS = 32;
const MAX_ITEM_NEEDS = 5;

/** `needsFirst` is for a reader who may get only the start of a long list. */
export function statusText(state: State, isAlive: boolean, { needsFirst = false } = {}): string {
  const status = statusOf(state, isAlive);
  const width = Math.min(
    MAX_ID_COLUMNS,
    status.items.reduce((most, { id }) => Math.max(most, id.length), 0),
  );
  const rows = status.items.map(({ id, title, state: where, reason, commit }) => {
    const note = reason ?? (commit && shortId(commit));
    return `${where.padEnd(7)}  ${oneLine(id).padEnd(width)}  ${oneLine(title, 60)}${note ? `  (${oneLine(note, 300)})` : ''}`;
  });
  const needs = needLines(needsYou(state));
  return [
    oneLine(
      `${describeSource(state)} → ${state.target.name}: ${status.state}${status.reason ? ` (${status.reason})` : ''}`,
      600,
    ),
    totals(state),
    ...publishingLines(state),
    ...(status.hosts ?? []).map(hostLine),
    ...(status.waits ?? []).map((wait) => oneLine(wait, 400)),
    ...(needsFirst ? needs : []),
    '',
    ...(status.pieces ? [...pieceLines(state), ''] : []),
    ...rows,
    ...(needsFirst ? [] : needs),
  ].join('\n');
}

/** The headline already reports a pause, a blocked target or the end, so only the other needs are listed. */
function needLines(needs: Need[]): string[] {
  const drifts = needs.filter(({ kind }) => kind === 'drift' || kind === 'approval');
  const remote = needs.filter(({ subjectKind }) => subjectKind === 'remote');
  const items = needs.filter(({ subjectKind }) => subjectKind === 'item').slice(0, MAX_ITEM_NEEDS);
  const remedies = [
    ...remote.map(({ remedy = '' }) => oneLine(remedy, 600)),
    ...items.map(({ commands = [] }) => formatCommands(commands)),
  ];
  return [
    ...drifts.flatMap(({ reason, remedy = '' }) => [
      '',
      `Drift: ${oneLine(reason, 400)}`,
      `  ${oneLine(remedy)}`,
    ]),
    ...(remedies.length > 0 ? ['', 'Needs you:', ...remedies.map((remedy) => `  ${remedy}`)] : []),
  ];
}
