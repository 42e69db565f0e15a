import { formatDuration } from '../../base/text.js';
import { confirmedFailure } from '../../core/gates/queries.js';
import { describeSource } from '../../core/mission/mission.js';
import { isPublished } from '../../core/publish/queries.js';
import { aliveMs } from '../../core/run/clock.js';
import { hasWorkLeft, isBusy } from '../../core/run/queries.js';
import { doesBind, uncounted } from '../../core/run/reporting.js';
import { countedTokens } from '../../core/run/usage.js';
import type { State } from '../../core/state.js';
import { formatClock, formatCount } from '../../report/figures.js';
import { describeGitHubWaits } from '../../report/github.js';
import { describeRetries } from '../../report/publishing.js';
import { fit, gap, type Line, lineWidth, type Span, span, spread } from '../../report/terminal/line.js';
import { describeWaits } from '../../report/waits.js';
import type { FleetClient } from '../client.js';

const MAX_BAR_COLUMNS = 60;
const SHORTEST_BAR = 6;
const LANDINGS_BEFORE_AN_ESTIMATE = 2;

/** Two rows, and a third while something holds the whole run back. */
export function headerLines(client: FleetClient, needs: number, columns: number, now: number): Line[] {
  const { state } = client;
  const identity = [
    span(' supervise  ', 'title'),
    stateBadge(client, needs),
    ...(needs > 0 ? [gap(2), span(` ${needs} need${needs === 1 ? 's' : ''} you `, 'alarm')] : []),
    span(`  ${describeSource(state)} → ${state.target.name}`, 'faint'),
  ];
  const notice = noticeOf(client, now);
  return [
    spread(identity, [...pushBadge(state), lineBadge(state), gap(1)], columns),
    progress(state, columns, now),
    ...(notice === undefined ? [] : [fit([span(` ${notice}`, 'warn')], columns)]),
  ];
}

function stateBadge({ state, link }: FleetClient, needs: number): Span {
  if (state.run.ended) return span(state.run.ended.state, 'strong');
  if (link === 'over') return span('stopped', 'strong');
  if (link !== 'up') return span('○ connecting', 'warn');
  if (state.run.ending) return span('○ stopping', 'warn');
  if (state.run.paused) return span('○ paused', 'warn');
  return needs > 0 && !isBusy(state) && !hasWorkLeft(state)
    ? span('○ waiting for you', 'warn')
    : span('● pursuing', 'good');
}

function pushBadge(state: State): Line {
  const { policy, remote } = state;
  if (!policy.push) return [];
  const number = remote.pullRequest?.url.split('/').at(-1);
  const name = number === undefined ? policy.push.remote : `PR #${number}`;
  const isCurrent = remote.isSeen && isPublished(state);
  return [
    isCurrent ? span(`✓ ${name}`, 'good') : span(`↑ ${name}`, remote.sync.lastError ? 'warn' : 'faint'),
    gap(2),
  ];
}

function lineBadge(state: State): Span {
  const tag = state.line.tag?.replace('supervise/', '');
  if (confirmedFailure(state, state.line)) return span(`✗ line is red${tag ? `, last ${tag}` : ''}`, 'bad');
  return tag ? span(`✓ ${tag}`, 'good') : span('no green tag yet', 'faint');
}

export function noticeOf({ state, link }: FleetClient, now: number): string | undefined {
  if (link === 'over') return state.run.ended?.reason;
  if (link === 'lost') return 'The engine is away. Waiting for it to come back.';
  if (state.run.ending) return `Winding down: ${state.run.ending.reason}`;
  return (
    [...describeWaits(state, now), ...describeRetries(state, now), ...describeGitHubWaits(state, now)].join(
      '. ',
    ) || undefined
  );
}

function progress(state: State, columns: number, now: number): Line {
  const total = state.plan.items.size;
  const landed = total - state.plan.backlog.size;
  const elapsedMs = aliveMs(state, now);
  const leftMs = estimateLeftMs(state, elapsedMs, now);
  const figures = [
    span(` ${landed}/${total}`, 'strong'),
    span(' landed  ', 'faint'),
    span(formatClock(elapsedMs)),
    span(leftMs === undefined ? '' : `  ~${formatDuration(leftMs)} left`, 'faint'),
  ];
  const bill = [...spending(state), gap(1)];
  const room = Math.min(
    MAX_BAR_COLUMNS,
    Math.floor(columns / 5),
    columns - lineWidth([...figures, ...bill]) - 3,
  );
  const length = room < SHORTEST_BAR ? 0 : room;
  const filled = Math.floor((length * landed) / Math.max(1, total));
  const bar = [
    gap(Math.sign(length)),
    span('━'.repeat(filled), 'good'),
    span('─'.repeat(length - filled), 'faint'),
  ];
  return spread([...bar, ...figures], bill, columns);
}

/** At the pace up to the last landing, so that it holds still until the next one is overdue. */
function estimateLeftMs(state: State, elapsedMs: number, now: number): number | undefined {
  let landed = 0;
  let lastLandedAt = 0;
  let open = 0;
  for (const itemState of state.plan.items.values()) {
    lastLandedAt = Math.max(lastLandedAt, itemState.landed?.at ?? 0);
    if (itemState.landed) landed += 1;
    else if (!['landed', 'parked', 'skipped'].includes(itemState.status)) open += 1;
  }
  if (landed < LANDINGS_BEFORE_AN_ESTIMATE || open === 0 || state.run.paused || state.run.ended)
    return undefined;
  if (!isBusy(state) && !hasWorkLeft(state)) return undefined;
  const paceMs = Math.max(
    (elapsedMs - (now - lastLandedAt)) / landed,
    elapsedMs / (landed + state.attempts.running.size),
  );
  const leftMs = paceMs * open;
  const stepMs = leftMs < 60_000 ? 5000 : 60_000;
  return Math.ceil(leftMs / stepMs) * stepMs;
}

/** A limit is shown only where it is known to bind. `+?` stands for agents whose cost is unknown. */
function spending({ policy: { limits, reporting }, run: { usage } }: State): Line {
  const tokens = doesBind(reporting, 'tokens', countedTokens(usage)) ? limits.tokens : undefined;
  const costUsd = doesBind(reporting, 'cost', usage.costUsd) ? limits.costUsd : undefined;
  const unknown = uncounted(reporting, 'cost', 'no').length > 0 ? '+?' : '';
  const cost = usage.costUsd ? `${usage.estimated ? '~' : ''}$${usage.costUsd.toFixed(2)}${unknown}` : '$?';
  return [
    span(formatCount(countedTokens(usage))),
    span(`${tokens === undefined ? '' : `/${formatCount(tokens)}`} tokens  `, 'faint'),
    span(cost, usage.costUsd ? 'plain' : 'faint'),
    span(costUsd === undefined ? '' : `/$${costUsd}`, 'faint'),
  ];
}
