import { formatDuration, listOf } from '../../../base/text.js';
import type { Attempt } from '../../../core/attempts/state.js';
import { byPlace, nameOfWorker } from '../../../core/hosts/placement.js';
import type { Bar, Block, Section, Timeline, Tone } from '../document.js';
import { formatMoment } from '../format.js';
import type { Break, GateSpan, History, Span } from '../history.js';

type Lane = Timeline['lanes'][number];
type Result = [tone: Tone, text: string];

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const LEGEND = { good: 'done or green', bad: 'failed or red', busy: 'running', idle: 'blocked or cut short' };

export function timeline(history: History): Section | undefined {
  const { aliveMs } = history.state.run;
  const lanes = [...workerLanes(history), ...gateLanes(history)];
  if (lanes.length === 0 || aliveMs === 0) return undefined;
  const chart: Timeline = {
    kind: 'timeline',
    lanes,
    ticks: TICKS.map((share) => (share === 0 ? '0' : formatDuration(share * aliveMs))),
    breaks: history.breaks.map((gap) => gap.aliveMs / aliveMs),
    legend: LEGEND,
  };
  return { title: 'Timeline', blocks: [chart, ...breakNote(history.breaks)] };
}

function workerLanes(history: History): Lane[] {
  const lanes = new Map<string, Lane>();
  const attempts = [...history.state.attempts.byId.values()].sort(byPlace);
  for (const attempt of attempts) {
    const span = history.attemptSpans.get(attempt.id);
    if (!span) continue;
    const { item, number } = attempt;
    const result = attemptResult(attempt) ?? unfinished(history);
    const label = nameOfWorker(attempt);
    const lane = lanes.get(label) ?? { label, bars: [] };
    lanes.set(label, lane);
    lane.bars.push(bar(history, span, item, `${item}, attempt ${number}`, result));
  }
  return [...lanes.values()];
}

/** Gate runs overlap, so each takes the first lane that is free. */
function gateLanes(history: History): Lane[] {
  const lanes: Bar[][] = [];
  for (const span of history.gateSpans.values()) {
    const { id, items, purpose } = span.run;
    const what = items.length > 0 ? listOf(items) : 'the green line';
    const next = bar(
      history,
      span,
      what,
      `Gate run ${id} (${purpose}) on ${what}`,
      gateResult(span, history),
    );
    const free = lanes.find((bars) => (bars.at(-1)?.to ?? 0) <= next.from);
    if (free) free.push(next);
    else lanes.push([next]);
  }
  return lanes.map((bars) => ({ label: 'gates', bars }));
}

function bar({ state }: History, span: Span, label: string, name: string, [tone, text]: Result): Bar {
  const { fromMs, toMs = state.run.aliveMs } = span;
  const detail = `${name}, ${formatDuration(toMs - fromMs)}: ${text}`;
  return { from: fromMs / state.run.aliveMs, to: toMs / state.run.aliveMs, tone, label, detail };
}

function attemptResult({ outcome, refusal }: Attempt): Result | undefined {
  if (refusal) return ['bad', `sent back: ${refusal.reason}`];
  if (!outcome) return undefined;
  if (!('reason' in outcome)) return ['good', outcome.kind];
  const hasFailed = ['failed', 'signalled', 'setup-failed'].includes(outcome.kind);
  return [hasFailed ? 'bad' : 'idle', `${outcome.kind}: ${outcome.reason}`];
}

function gateResult({ result, toMs }: GateSpan, history: History): Result {
  if (result?.verdict === 'green') return ['good', 'green'];
  if (result?.verdict === 'red') return ['bad', result.failure.reason];
  return toMs === undefined ? unfinished(history) : ['idle', 'cancelled'];
}

function unfinished({ isAlive }: History): Result {
  return isAlive ? ['busy', 'running'] : ['idle', 'its supervisor died'];
}

function breakNote(breaks: Break[]): Block[] {
  if (breaks.length === 0) return [];
  const gaps = breaks.map(({ from, to }) => `${formatDuration(to - from)} from ${formatMoment(from)}`);
  return [{ kind: 'note', text: `Time when the run was down is left out: ${listOf(gaps, 5)}.` }];
}
