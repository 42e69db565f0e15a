import { formatDuration, listOf, oneLine, plural } from '../../base/text.js';
import type { Settings } from '../../config/settings.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import type { Mission } from '../../core/mission/events.js';
import { describeSource } from '../../core/mission/mission.js';
import type { Policy } from '../../core/policy.js';
import { runAttemptsFor } from '../../core/run/budget.js';
import type { Measure } from '../../core/run/reporting.js';
import { describeUnpriced, uncounted } from '../../core/run/reporting.js';
import type { SetupRow } from '../../core/views/live.js';
import { type Bill, billsFor } from '../../engine/agents/billing.js';
import { nameOfAgent } from '../../engine/agents/choose-agent.js';
import { describeUnheldReaders } from '../../engine/agents/unheld-readers.js';
import type { RunContext } from '../../engine/context.js';
import { expectedCalls } from '../../engine/gauntlet/critics.js';
import type { Launcher } from '../../process/types.js';
import { formatCount } from '../../report/figures.js';
import { workerCommand } from '../../report/hosts.js';

/** What the user should know before leaving a run alone. */
export interface Banner {
  headline: string;
  rows: SetupRow[];
}

export function bannerOf(context: RunContext, isResumed: boolean): Banner {
  const { repository, settings, env, copies, launcher, recorder } = context;
  const { state } = recorder;
  const { metered } = state.run;
  const items = [...state.plan.backlog].map(({ item }) => item);
  const work = `${state.mission ? '' : `${plural(items.length, 'open item')} of `}${describeSource(state)} to ${state.target.name}`;
  const headline = oneLine(
    `${isResumed ? 'Resuming' : 'Taking'} ${work}, with ${plural(settings.workers, 'worker')}`,
    400,
  );
  const rows = [
    ...describeSetup(settings, billsFor({ root: repository.root, settings, env, copies }, items)),
    ...(metered ? [row('billing', `${metered.agent} went on to ${metered.payer}`)] : []),
    ...describeCalls(settings, state.mission),
    ...(state.policy.remote
      ? [row('remote', `to lend a machine: ${workerCommand(state.policy.remote)}`)]
      : []),
    ...(settings.hold ? [row('hold', 'work that passes the gates waits for: supervise accept ITEM')] : []),
    row('isolation', describeIsolation(launcher.isolation)),
    row('limits', describeLimits(state.policy, state.plan.items.size)),
  ];
  return context.redactor.data({ headline, rows });
}

export function formatSetupRow({ label, text }: SetupRow): string {
  return `  ${label.padEnd(9)}  ${text}`;
}

export function describeSetup(settings: Settings, bills: Bill[]): SetupRow[] {
  const { agent, fallback, escalate, gates, gatesFrom, setup, services, keep } = settings;
  const gateLines = gates.map(({ run }) => run).join('; ') || 'none: nothing checks the work';
  const caches = keep.filter((glob) => !glob.startsWith('!'));
  const describe = (spec: AgentSpec): string =>
    nameOfAgent(settings, spec) +
    ('use' in spec ? '' : `: ${oneLine('acp' in spec ? spec.acp : spec.command, 60)}`);
  const unheld = describeUnheldReaders(settings);
  const agents = [
    'command' in agent ? oneLine(agent.command, 100) : describe(agent),
    escalate && `after a failure ${describe(escalate)}`,
    fallback && `at a usage limit or outage ${describe(fallback)}`,
  ];
  return [
    ...(settings.folder === '.' ? [] : [row('folder', settings.folder)]),
    row('agent', agents.filter(Boolean).join('; ')),
    ...describeBills(bills).map((text) => row('billing', text)),
    ...(unheld ? [row('roles', unheld)] : []),
    row('gates', gatesFrom === 'detected' ? `${gateLines} (detected)` : gateLines),
    ...(settings.precheck === undefined ? [] : [row('precheck', settings.precheck)]),
    ...(settings.knownFailures ? [row('known', 'tests that fail at the start may go on failing')] : []),
    ...(setup === undefined ? [] : [row('set-up', setup)]),
    ...(services.length > 0 ? [row('services', services.map(({ name }) => name).join(', '))] : []),
    ...(caches.length > 0 ? [row('keep', caches.join(', '))] : []),
    ...describePush(settings).map((text) => row('push', text)),
  ];
}

function describePush({ push, pullRequest }: Settings): string[] {
  if (push === undefined) return [];
  const pr = pullRequest ? `, with one pull request into ${pullRequest.base}` : '';
  return [`to ${push} after each landing, never by force${pr}`];
}

export function describeCalls(settings: Settings, mission: Mission | undefined): SetupRow[] {
  return mission?.kind === 'gauntlet' ? [row('expect', expectedCalls(settings, mission))] : [];
}

/** One line for each payer. Agents are named only where they differ. */
export function describeBills(bills: Bill[]): string[] {
  const payers = [...new Set(bills.map(({ description }) => description))];
  if (payers.length === 1) return payers;
  return payers.map((payer) => {
    const agents = bills.filter(({ description }) => description === payer).map(({ agent }) => agent);
    return `${agents.join(', ')}: ${payer}`;
  });
}

export function describeIsolation(isolation: Launcher['isolation']): string {
  return isolation.level === 'namespace'
    ? 'namespace (bubblewrap): own processes, your checkout hidden, your git folder read-only'
    : `session only (${isolation.why}): agents can write wherever you can`;
}

export function describeLimits(
  { limits, reporting }: Pick<Policy, 'limits' | 'reporting'>,
  itemCount: number,
): string {
  const { attempts, runTimeMs, tokens, costUsd } = limits;
  return [
    formatDuration(runTimeMs),
    `${runAttemptsFor(limits, itemCount)} attempts (${attempts} an item)`,
    tokens !== undefined && describeLimit(`${formatCount(tokens)} tokens`, 'tokens', reporting),
    costUsd !== undefined && describeLimit(`$${costUsd}`, 'cost', reporting),
    tokens === undefined && costUsd === undefined && 'no token or cost limit while nothing is metered',
  ]
    .filter(Boolean)
    .join(', ');
}

function describeLimit(amount: string, measure: Measure, reporting: Policy['reporting']): string {
  const unpriced = measure === 'cost' && describeUnpriced(reporting);
  if (reporting?.every((agent) => agent[measure] === 'no') && unpriced) return `no cost limit (${unpriced})`;
  const unsure = uncounted(reporting, measure, 'maybe');
  const caveats = [
    unsure.length > 0 &&
      `counts ${listOf(unsure)} only if ${unsure.length > 1 ? 'they report' : 'it reports'} ${measure}`,
    unpriced && `but ${unpriced}`,
  ];
  return caveats.some(Boolean) ? `${amount} (${caveats.filter(Boolean).join(', ')})` : amount;
}

function row(label: string, text: string): SetupRow {
  return { label, text: oneLine(text, 300) };
}
