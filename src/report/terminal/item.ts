import { formatDuration, listOf, plural } from '../../base/text.js';
import { describeFinding } from '../../core/attempts/findings.js';
import { failureIn } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import { nameOfWorker } from '../../core/hosts/placement.js';
import { itemNumbers } from '../../core/plan/find-item.js';
import { hasOwnId, type Item } from '../../core/plan/item.js';
import { effectiveItem, parkedText, prerequisites } from '../../core/plan/queries.js';
import type { ItemState } from '../../core/plan/state.js';
import { unparkCommands } from '../../core/plan/unpark.js';
import { type CommandLine, formatCommand, itemCommand } from '../../core/run/remedy.js';
import type { State } from '../../core/state.js';
import { explainer } from '../../core/views/explain.js';
import { nameOfAttempt } from '../describe.js';
import { formatUsage, shortId } from '../figures.js';
import { hang, indent, linesOf, section, wrapLine } from './layout.js';
import { type Line, span, type Tone } from './line.js';
import { STATUS_STYLES } from './tones.js';

const LABEL_COLUMNS = 9;

export interface StoryOptions {
  columns: number;
  /** How much of each failure's output is shown. */
  evidenceLines: number;
}

/** An item's title, after its id unless that was only made from the title. */
export function itemTitle(item: Item, tone: Tone = 'plain'): Line {
  return [
    ...(hasOwnId(item) ? [span(`${item.id} `, tone === 'faint' ? tone : 'strong')] : []),
    span(item.title, tone),
  ];
}

export function statusBadge(status: ItemState['status']): Line {
  const [mark, tone] = STATUS_STYLES[status];
  return [span(`${mark} ${status}`, tone)];
}

/** With no supervisor, nothing is running. */
export function shownStatus({ status }: ItemState, isAlive: boolean): ItemState['status'] {
  return status === 'running' && !isAlive ? 'waiting' : status;
}

/** What `supervise show` prints. */
export function itemPage(
  state: State,
  itemState: ItemState,
  isAlive: boolean,
  options: StoryOptions,
): Line[] {
  const { item, attempts } = itemState;
  const number = span(`${itemNumbers(state).get(item.id)}  `, 'faint');
  const commands: CommandLine[] = [
    ...(itemState.status === 'parked' || itemState.status === 'skipped' ? unparkCommands(itemState) : []),
    ...(attempts.some(({ work }) => work) ? [itemCommand('diff', item.id)] : []),
    ...(attempts.length > 0 ? [itemCommand('logs', item.id)] : []),
  ];
  return [
    ...hang([number], [span(item.title, 'strong')], options.columns),
    ...itemStory(state, itemState, isAlive, options),
    ...section(
      'Next',
      commands.map((command) => [span(`  ${formatCommand(command)}`)]),
    ),
  ];
}

/** Where an item stands, what the plan says of it, and what came of each attempt. */
export function itemStory(
  state: State,
  itemState: ItemState,
  isAlive: boolean,
  options: StoryOptions,
): Line[] {
  const { columns } = options;
  const { id, detail, touches, verify } = effectiveItem(itemState);
  const why = explainer(state)(itemState) ?? (itemState.landed && `as ${shortId(itemState.landed.commit)}`);
  const dependants = [...state.plan.backlog].filter((other) => prerequisites(other).includes(id));
  const fields = Object.entries({
    id,
    after: prerequisites(itemState).join(', '),
    before: listOf(
      dependants.map(({ item }) => item.id),
      8,
    ),
    touches: touches.join(', '),
    verify,
  });
  const question = itemState.parked?.kind === 'question' ? parkedText(itemState) : '';
  const field = (name: string, line: Line): Line[] =>
    hang([span(name.padEnd(LABEL_COLUMNS), 'faint')], line, columns);
  return [
    ...field('state', [...statusBadge(shownStatus(itemState, isAlive)), span(why ? `  ${why}` : '')]),
    ...fields.flatMap(([name, value]) => (value ? field(name, [span(value)]) : [])),
    ...itemState.replies.flatMap(({ question, answer }) => [
      ...(question === '' ? [] : field('asked', [span(question)])),
      ...field('you said', [span(answer)]),
    ]),
    ...(detail.trim() === '' ? [] : [[], ...indent(linesOf(detail), 0, columns)]),
    ...itemState.attempts.flatMap((attempt) => attemptLines(attempt, options)),
    ...section('Its question', question.includes('\n') ? indent(linesOf(question), 2, columns) : []),
  ];
}

function attemptLines(attempt: Attempt, { columns, evidenceLines }: StoryOptions): Line[] {
  const { kind, number, outcome, refusal, startedAt, endedAt, usage, summary, work } = attempt;
  const failure = refusal ?? failureIn(outcome);
  const name = nameOfAttempt(kind, number).replace(/^./, (letter) => letter.toUpperCase());
  const facts = [nameOfWorker(attempt), endedAt && formatDuration(endedAt - startedAt), formatUsage(usage)];
  const heading = [
    span(`${name}: `, 'strong'),
    span(refusal ? 'sent back' : (outcome?.kind ?? 'running'), failure ? 'bad' : outcome ? 'good' : 'accent'),
    span(`  ${facts.filter(Boolean).join(', ')}`, 'faint'),
  ];
  const evidence = failure?.evidence?.trim() ? linesOf(failure.evidence, 'faint') : [];
  const hidden = evidence.length - evidenceLines;
  const body = [
    ...linesOf(failure?.reason ?? summary ?? ''),
    ...evidence.slice(0, evidenceLines),
    ...(hidden > 0 ? linesOf(`… and ${plural(hidden, 'more line')}`, 'faint') : []),
    ...(attempt.doubts ?? []).flatMap((finding) => linesOf(describeFinding(finding), 'warn')),
    ...(failure && work ? linesOf(`Its work is commit ${shortId(work.commit)}.`, 'faint') : []),
  ];
  return [[], ...wrapLine(heading, columns), ...indent(body, 2, columns)];
}
