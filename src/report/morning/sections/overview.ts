import { formatDuration, plural } from '../../../base/text.js';
import { describeSource } from '../../../core/mission/mission.js';
import { countByStatus } from '../../../core/plan/queries.js';
import { countedTokens } from '../../../core/run/usage.js';
import { type RunStatus, runStatus } from '../../../core/views/explain.js';
import { formatCost, formatCount } from '../../figures.js';
import { publishingLines } from '../../publishing.js';
import type { Block, Tone } from '../document.js';
import { formatPeriod } from '../format.js';
import type { History } from '../history.js';

const VERDICTS: Record<RunStatus, { label: string; tone: Tone }> = {
  pursuing: { label: 'Running', tone: 'busy' },
  paused: { label: 'Paused', tone: 'idle' },
  achieved: { label: 'Achieved', tone: 'good' },
  unmet: { label: 'Unmet', tone: 'bad' },
  'budget-limited': { label: 'Limit reached', tone: 'bad' },
  stopped: { label: 'Stopped', tone: 'idle' },
};

/** What happened, at a glance. */
export function overview(history: History): Block[] {
  const { state, isAlive } = history;
  const { landed, parked } = countByStatus(state);
  const tokens = countedTokens(state.run.usage);
  const period = formatPeriod(state.run.startedAt, state.run.lastEventAt);
  return [
    {
      kind: 'note',
      text: [{ code: describeSource(state) }, ' → ', { code: state.target.name }, ` · ${period}`],
    },
    { kind: 'verdict', ...VERDICTS[runStatus(state, isAlive)], text: reasonFor(history) },
    {
      kind: 'figures',
      figures: [
        { label: 'Landed', value: `${landed} of ${state.plan.items.size}` },
        { label: 'Parked', value: String(parked) },
        { label: 'Time', value: formatDuration(state.run.aliveMs) },
        { label: 'Attempts', value: String(state.attempts.counted) },
        { label: 'Tokens', value: tokens > 0 ? formatCount(tokens) : 'unknown' },
        { label: 'Cost', value: state.run.usage.costUsd ? formatCost(state.run.usage) : 'unknown' },
      ],
    },
    ...publishingLines(state).map((text): Block => ({ kind: 'note', text })),
  ];
}

function reasonFor({ state, isAlive }: History): string {
  if (state.run.ended) return state.run.ended.reason;
  if (!isAlive) return 'its supervisor died';
  const underWay = `${plural(state.attempts.running.size, 'attempt')} and ${plural(state.gates.running.size, 'gate run')} under way`;
  return state.run.ending?.reason ?? state.run.paused?.reason ?? underWay;
}
