import type { Recorded } from '../core/events.js';
import type { GatePurpose, GateResult } from '../core/gates/events.js';
import type { State } from '../core/state.js';
import { describe } from '../report/describe.js';
import type { Tone } from '../report/terminal/line.js';
import { eventTone } from '../report/terminal/tones.js';

const KEPT_EVENTS = 500;
const KEPT_GATES = 2000;

export interface EventLine {
  serial: number;
  aliveMs: number;
  text: string;
  tone: Tone;
  item?: string;
}

export interface GateRecord {
  id: number;
  purpose: GatePurpose;
  items: readonly string[];
  host?: string;
  startedAt: number;
  end?: { at: number; verdict: GateResult['verdict']; reason?: string };
}

/** The recent past, which the state forgets. Both lists have the newest first. */
export class History {
  readonly eventLines: EventLine[] = [];
  readonly gates: GateRecord[] = [];
  private serial = 0;

  /** `state` already holds the event. */
  add(event: Recorded, state: State): void {
    this.noteGate(event);
    const text = describe(event, state);
    if (text === undefined) return;
    const item = 'item' in event && typeof event.item === 'string' ? event.item : undefined;
    const eventLine = {
      serial: this.serial++,
      aliveMs: state.run.aliveMs,
      text,
      tone: eventTone(event),
      item,
    };
    prepend(this.eventLines, eventLine, KEPT_EVENTS);
  }

  private noteGate(event: Recorded): void {
    if (event.type === 'gate-started') {
      const { gate: id, purpose, items, host, at: startedAt } = event;
      prepend(this.gates, { id, purpose, items, host, startedAt }, KEPT_GATES);
    } else if (event.type === 'gate-ended') {
      const { result, at } = event;
      const reason = result.verdict === 'red' ? result.failure.reason : undefined;
      const gate = this.gates.find(({ id }) => id === event.gate);
      if (gate) gate.end = { at, verdict: result.verdict, reason };
    } else if (event.type === 'narrow-run-started') {
      const { gate: id, items, at: startedAt } = event;
      prepend(this.gates, { id, purpose: 'narrow', items, startedAt }, KEPT_GATES);
    } else if (event.type === 'narrow-run-ended') {
      const { result, at } = event;
      const verdict = result?.failure ? 'red' : result?.passed.length ? 'green' : 'cancelled';
      const gate = this.gates.find(({ id }) => id === event.gate);
      if (gate) gate.end = { at, verdict, reason: result?.failure?.reason };
    } else if (event.type === 'supervisor-started') {
      for (const gate of this.gates) gate.end ??= { at: event.at, verdict: 'cancelled' };
    }
  }
}

function prepend<Value>(list: Value[], value: Value, most: number): void {
  if (list.unshift(value) > most) list.pop();
}
