import { formatDuration } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { ItemState } from '../../core/plan/state.js';
import type { State } from '../../core/state.js';
import { explainer } from '../../core/views/explain.js';
import { formatUsage } from '../../report/figures.js';
import type { FleetClient, LogSource } from '../client.js';
import type { Span, Tone } from '../../report/terminal/line.js';
import { linesOf, type Text } from './pager.js';

const TAIL_BYTES = 32 * 1024;
const HELD_BYTES = 1024 * 1024;

export function fixedText(text: string, tone: Tone = 'plain'): Text {
  const lines = linesOf(text, () => tone);
  return { isLog: false, read: () => lines };
}

export function logText(client: FleetClient, source: LogSource): Text {
  return {
    isLog: true,
    read(isTail) {
      const { text, isCut } = client.readLog(source, isTail ? TAIL_BYTES : HELD_BYTES);
      if (text === '') return faint('No output.');
      const note = isCut && !isTail ? faint('This is the last megabyte. For more: supervise logs ITEM') : [];
      return [...note, ...linesOf(text, logTone)];
    },
  };
}

export function diffText(client: FleetClient, attempt: number, onLoad: () => void): Text {
  let lines = faint('Reading the diff…');
  const show = (loaded: Span[]): void => {
    lines = loaded;
    onLoad();
  };
  client.diff(attempt).then(
    (diff) => show(diff.trim() === '' ? faint('No changes.') : linesOf(diff, diffTone)),
    (error) => show(linesOf(messageOf(error), () => 'bad')),
  );
  return { isLog: false, read: () => lines };
}

/** What the plan says of an item, then its attempts, newest first, and why each ended. */
export function attemptsText(client: FleetClient, id: string): Text {
  let lines: Span[] = [];
  let readAt: number | undefined;
  return {
    isLog: false,
    read() {
      const { state } = client;
      const itemState = state.plan.items.get(id);
      if (readAt !== state.run.lastEventAt)
        lines = itemState ? itemLines(state, itemState) : faint('It has left the plan.');
      readAt = state.run.lastEventAt;
      return lines;
    },
  };
}

function itemLines(state: State, itemState: ItemState): Span[] {
  const { title, detail, after, touches, verify } = itemState.item;
  const why = explainer(state)(itemState);
  const fields = Object.entries({ after: after.join(', '), touches: touches.join(', '), verify });
  return [
    ...linesOf(title, () => 'strong'),
    ...(why ? linesOf(`${itemState.status}: ${why}`, () => 'warn') : []),
    ...(detail.trim() === '' ? [] : linesOf(detail)),
    ...fields.flatMap(([name, value]) => (value ? faint(`${name}: ${value}`) : [])),
    ...itemState.replies.flatMap(({ question, answer }) =>
      linesOf(`\nAsked: ${question}\nAnswered: ${answer}`),
    ),
    ...(itemState.attempts.length === 0
      ? faint('\nNo attempt yet.')
      : itemState.attempts.toReversed().flatMap(attemptLines)),
  ];
}

function attemptLines(attempt: Attempt): Span[] {
  const { number, worker, outcome, refusal, startedAt, endedAt, usage, summary, work } = attempt;
  const failure = refusal ?? (outcome && 'reason' in outcome ? outcome : undefined);
  const evidence = failure && 'evidence' in failure ? failure.evidence : undefined;
  const ending = refusal ? 'sent back' : (outcome?.kind ?? 'running');
  const facts = [`worker ${worker}`, endedAt && formatDuration(endedAt - startedAt), formatUsage(usage)];
  const indented = (text: string | undefined, tone: Tone): Span[] =>
    text ? linesOf(text.replace(/^/gm, '  '), () => tone) : [];
  return [
    ...linesOf(`\nAttempt ${number}: ${ending} (${facts.filter(Boolean).join(', ')})`, () => 'title'),
    ...indented(failure?.reason ?? summary, failure ? 'bad' : 'plain'),
    ...indented(failure && work && `its work is on ${work.ref}`, 'faint'),
    ...indented(evidence, 'faint'),
  ];
}

function faint(text: string): Span[] {
  return linesOf(text, () => 'faint');
}

function logTone(line: string): Tone {
  if (/^[>$] /.test(line)) return 'accent';
  if (/^ {0,2}! /.test(line)) return 'bad';
  return line.startsWith('  | ') ? 'faint' : 'plain';
}

function diffTone(line: string): Tone {
  if (line.startsWith('diff ')) return 'strong';
  if (/^(?:index |\+\+\+ |--- |new file|deleted file)/.test(line)) return 'faint';
  if (line.startsWith('@@')) return 'accent';
  if (line.startsWith('+')) return 'good';
  return line.startsWith('-') ? 'bad' : 'plain';
}
