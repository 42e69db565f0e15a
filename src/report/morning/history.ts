import { nameOfAgentRole, standInFor } from '../../core/agents/describe.js';
import { downAgents, healthKey } from '../../core/agents/health.js';
import type { Recorded } from '../../core/events.js';
import { apply, followsDowntime } from '../../core/fold.js';
import type { GateResult } from '../../core/gates/events.js';
import type { GateRun } from '../../core/gates/state.js';
import { itemOf } from '../../core/queue/queries.js';
import { initialState, type MutableState, type State } from '../../core/state.js';

/** A run's state, and what the state forgets about how it got there. */
export interface History {
  state: MutableState;
  isAlive: boolean;
  /** By attempt. */
  attemptSpans: Map<number, Span>;
  /** By gate run, narrow ones too. */
  gateSpans: Map<number, GateSpan>;
  breaks: Break[];
  /** Summed over the items that were at each stage. */
  stageMs: Record<Stage, number>;
  /** By text. */
  warnings: Map<string, { count: number; lastAt: number }>;
  /** By `healthKey`: each agent that was down. */
  outages: Map<string, Outage>;
}

export interface Outage {
  who: string;
  reason: string;
  standIn?: string;
  count: number;
  from: number;
  /** Absent while it lasts. */
  to?: number;
}

/** Counted in the run's time alive, so that no span holds downtime. It has no end while it is open. */
export interface Span {
  fromMs: number;
  toMs?: number;
}

/** A gate run's span. If it has an end but no result, the run died with its supervisor. */
export type GateSpan = Span & { run: GateRun; result?: GateResult };

/** A time with no supervisor, or with the machine asleep. */
export interface Break {
  aliveMs: number;
  from: number;
  to: number;
}

export type Stage = 'setup' | 'attempt' | 'queue' | 'gate';

/** The journal's last run. `now` is given only while a supervisor is alive. */
export function historyOf(events: Recorded[], now?: number): History | undefined {
  const first = events.findLastIndex(({ type }) => type === 'run-started');
  const start = events[first];
  if (start?.type !== 'run-started') return undefined;
  const history: History = {
    state: initialState(start),
    isAlive: false,
    attemptSpans: new Map(),
    gateSpans: new Map(),
    breaks: [],
    stageMs: { setup: 0, attempt: 0, queue: 0, gate: 0 },
    warnings: new Map(),
    outages: new Map(),
  };
  for (const event of events.slice(first + 1)) advance(history, event);
  // What was recorded after the run's end is no break in it.
  if (history.state.run.ended && history.breaks.at(-1)?.aliveMs === history.state.run.aliveMs)
    history.breaks.pop();
  history.isAlive = now !== undefined && !history.state.run.ended;
  if (now !== undefined && history.isAlive) passTime(history, now);
  return history;
}

function advance(history: History, event: Recorded): void {
  const { state } = history;
  const isStart = event.type === 'supervisor-started';
  if (!followsDowntime(event)) passTime(history, event.at);
  else if (state.policy.gateWidth > 0) noteBreak(history, event.at);
  if (isStart) for (const id of state.gates.running.keys()) end(history.gateSpans.get(id), state);
  apply(state, event);
  remember(history, event);
}

/** The fold alone decides how much of a gap counts as time alive. */
function passTime(history: History, to: number): void {
  const { state, stageMs } = history;
  const { aliveMs, setBackMs } = state.run;
  const lastEventAt = state.run.lastEventAt - setBackMs;
  if (to <= lastEventAt) return;
  apply(state, { type: 'heartbeat', at: to });
  const elapsedMs = state.run.aliveMs - aliveMs;
  if (elapsedMs === 0) {
    noteBreak(history, to, lastEventAt);
    return;
  }
  for (const { phase } of state.attempts.running.values())
    stageMs[phase === 'setup' ? 'setup' : 'attempt'] += elapsedMs;
  const gated = new Set([...state.gates.running.values()].flatMap(({ items }) => items));
  for (const entry of [...state.queue.chain.map((candidate) => candidate.entry), ...state.queue.waiting]) {
    const item = itemOf(entry);
    if (item !== undefined) stageMs[gated.has(item) ? 'gate' : 'queue'] += elapsedMs;
  }
}

/** Gaps with no time alive between them are one break. */
function noteBreak(
  { state, breaks }: History,
  to: number,
  from = state.run.lastEventAt - state.run.setBackMs,
): void {
  const last = breaks.at(-1);
  if (last?.aliveMs === state.run.aliveMs) last.to = to;
  else breaks.push({ aliveMs: state.run.aliveMs, from, to });
}

function remember({ state, attemptSpans, gateSpans, warnings, outages }: History, event: Recorded): void {
  switch (event.type) {
    case 'attempt-started':
      attemptSpans.set(event.attempt, { fromMs: state.run.aliveMs });
      break;
    case 'attempt-ended':
      end(attemptSpans.get(event.attempt), state);
      break;
    case 'gate-started':
    case 'narrow-run-started': {
      const run = state.gates.running.get(event.gate);
      if (run) gateSpans.set(event.gate, { fromMs: state.run.aliveMs, run });
      break;
    }
    case 'gate-ended': {
      const span = gateSpans.get(event.gate);
      if (span) span.result = event.result;
      end(span, state);
      break;
    }
    case 'narrow-run-ended': {
      const span = gateSpans.get(event.gate);
      if (span)
        span.result = event.result?.failure
          ? { verdict: 'red', failure: event.result.failure }
          : { verdict: event.result?.passed.length ? 'green' : 'cancelled' };
      end(span, state);
      break;
    }
    case 'agent-down': {
      const down = downAgents(state.agents).find((each) => healthKey(each) === healthKey(event));
      const { count = 0, from = event.at, to } = outages.get(healthKey(event)) ?? { to: event.at };
      outages.set(healthKey(event), {
        who: nameOfAgentRole(event),
        reason: event.reason,
        standIn: down && standInFor(state, down),
        count: count + Number(to !== undefined),
        from,
      });
      break;
    }
    case 'agent-worked': {
      const outage = outages.get(
        healthKey({ ...event, host: state.attempts.byId.get(event.attempt ?? 0)?.host }),
      );
      if (outage) outage.to ??= event.at;
      break;
    }
    case 'notice':
      if (event.level !== 'warning') break;
      warnings.set(event.text, { count: (warnings.get(event.text)?.count ?? 0) + 1, lastAt: event.at });
      break;
  }
}

function end(span: Span | undefined, { run }: State): void {
  if (span) span.toMs ??= run.aliveMs;
}
