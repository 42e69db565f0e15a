import { formatDuration, oneLine, plural, stripControlCodes } from '../base/text.js';
import { describeDownAgent } from '../core/agents/describe.js';
import { downAgents } from '../core/agents/health.js';
import { describeFinding } from '../core/attempts/findings.js';
import { driftRemedy } from '../core/drift/advice.js';
import type { NoticedDrift } from '../core/drift/state.js';
import { countByStatus } from '../core/plan/queries.js';
import type { ItemState } from '../core/plan/state.js';
import type { End } from '../core/run/events.js';
import { formatCommand, itemCommand, START_RUN } from '../core/run/remedy.js';
import type { State } from '../core/state.js';
import { explainer, savedWorkRef } from '../core/views/explain.js';
import { type ItemFindings, unreviewedFindings } from '../core/views/landed-findings.js';
import { commandsAfterEnd } from '../core/views/next-action.js';
import { flakeRows, knownFailureRows } from '../core/views/tests.js';
import { formatUsage, shortId } from './figures.js';
import { pieceLines } from './gauntlet.js';
import { publishingLines } from './publishing.js';

const MAX_ROWS = 20;
const MAX_FINDINGS_PER_ITEM = 3;

/**
 * How a run closes: what landed, what did not and why, and what to type next. `startLine` is the shell line that
 * starts the run with its flags.
 */
export function closingSummary(state: State, end: End, startLine = 'supervise'): string {
  const next = `Next: ${nextLine(state, end, startLine)}`;
  const evidence =
    end.evidence === undefined ? [] : [stripControlCodes(end.evidence).trimEnd().replace(/^/gm, '    ')];
  if (end.cannotRun && state.attempts.lastId === 0) {
    return [`Cannot start: ${stripControlCodes(end.reason)}`, ...evidence, next].join('\n\n');
  }
  const landed = [...state.plan.items.values()].filter((itemState) => itemState.landed).sort(byLanding);
  const explain = explainer(state);
  const sections = [
    [
      `${capitalised(end.state)}: ${stripControlCodes(end.reason)}`,
      totals(state),
      ...publishingLines(state),
    ].join('\n'),
    ...evidence,
    section('Pieces, by round from 0', pieceLines(state), (line) => line),
    section(
      landedTitle(state),
      landed,
      (itemState) => `${shortId(itemState.landed?.commit ?? '')}  ${name(itemState)}`,
    ),
    section('Findings that no reviewer saw', unreviewedFindings(state), findingsRow, 'supervise report'),
    section('Not landed', unlanded(state), (itemState) => unlandedRow(itemState, explain(itemState))),
    section('Agents that are still failing', end.cannotRun ? [] : downAgents(state.agents), (down) =>
      oneLine(describeDownAgent(down).reason, 400),
    ),
    section(
      'Drift',
      state.drift.noticed.filter((drift) => !isOvercome(state, drift)),
      driftRow,
    ),
    section(
      'Flaky gates and tests',
      flakeRows(state).filter(({ isInThisRun }) => isInThisRun),
      ({ name, rate }) => `${oneLine(name)}: ${rate}`,
    ),
    section(
      'Known failures',
      knownFailureRows(state).filter(({ isFixed }) => !isFixed),
      ({ name }) => oneLine(name),
    ),
    next,
  ];
  return sections.filter(Boolean).join('\n\n');
}

export function totals(state: State): string {
  return [
    `${countByStatus(state).landed} of ${plural(state.plan.items.size, 'item')} landed in ${formatDuration(state.run.aliveMs)}`,
    plural(state.attempts.counted, 'attempt'),
    state.policy.isUngated ? 'no gates' : plural(state.gates.lastId - state.gates.narrowRuns, 'gate run'),
    state.gates.narrowRuns > 0 && plural(state.gates.narrowRuns, 'narrow run'),
    formatUsage(state.run.usage),
  ]
    .filter(Boolean)
    .join(', ');
}

function landedTitle({ line, target }: State): string {
  return target.commit === line.commit
    ? 'Landed'
    : `Landed on supervise/green, which ${oneLine(target.name)} has not caught up with`;
}

function nextLine(state: State, end: End, startLine: string): string {
  // Many remedies are journalled as text alone, so the start command is found in the text.
  if (end.remedy !== undefined) return end.remedy.replace(/supervise(?=$| --| \()/g, () => startLine);
  return commandsAfterEnd(state, end)
    .map((command) => (command === START_RUN ? startLine : formatCommand(command)))
    .join(' && ');
}

/** What needs the user comes first. */
function unlanded(state: State): ItemState[] {
  const open = [...state.plan.items.values()].filter(({ status }) => status !== 'landed');
  return open.sort((a, b) => Number(b.status === 'parked') - Number(a.status === 'parked'));
}

function unlandedRow(itemState: ItemState, reason: string | undefined): string {
  const ref = savedWorkRef(itemState);
  const notes = [
    reason && oneLine(reason, 600),
    ref && `its work is on ${ref}`,
    itemState.status === 'parked' &&
      `see what happened: ${formatCommand(itemCommand('logs', itemState.item.id))}`,
  ].filter(Boolean);
  return [`${itemState.status.padEnd(7)}  ${name(itemState)}`, ...notes].join(`\n${' '.repeat(13)}`);
}

function findingsRow({ itemState, findings }: ItemFindings): string {
  const shown = findings
    .slice(0, MAX_FINDINGS_PER_ITEM)
    .map((finding) => oneLine(describeFinding(finding), 400));
  const left = findings.length - shown.length;
  return [name(itemState), ...shown, ...(left > 0 ? [`… and ${left} more: supervise report`] : [])].join(
    '\n    ',
  );
}

function driftRow(drift: NoticedDrift): string {
  const notes = [drift.reason, drift.note, driftRemedy(drift)?.remedy].flatMap((note) =>
    note ? oneLine(note, 400) : [],
  );
  return notes.join('\n    ');
}

function section<Row>(
  title: string,
  rows: readonly Row[],
  render: (row: Row) => string,
  showsAll = 'supervise status',
): string {
  if (rows.length === 0) return '';
  const more = rows.length > MAX_ROWS ? [`… and ${rows.length - MAX_ROWS} more: ${showsAll}`] : [];
  return [title, ...rows.slice(0, MAX_ROWS).map(render), ...more].join('\n  ');
}

function name({ item }: ItemState): string {
  return `${oneLine(item.id)}: ${oneLine(item.title, 80)}`;
}

function byLanding(a: ItemState, b: ItemState): number {
  return (a.landed?.at ?? 0) - (b.landed?.at ?? 0);
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Drift that was left to the user is of no more concern once work has landed again, or the run is achieved. */
function isOvercome({ drift, run }: State, { status, at }: NoticedDrift): boolean {
  return (
    status === 'reported' && (at < (drift.tallies.lastLandingAt ?? 0) || run.ended?.state === 'achieved')
  );
}
