import { describeSource } from '../../core/mission/mission.js';
import { itemNumbers } from '../../core/plan/find-item.js';
import type { ItemState } from '../../core/plan/state.js';
import { formatCommand } from '../../core/run/remedy.js';
import type { State } from '../../core/state.js';
import { explainer } from '../../core/views/explain.js';
import { type Need, needsYou } from '../../core/views/needs-you.js';
import { shortId } from '../figures.js';
import { pieceLines } from '../gauntlet.js';
import { hostLine } from '../hosts.js';
import { publishingLines } from '../publishing.js';
import { statusOf } from '../status.js';
import { totals } from '../summary.js';
import { itemTitle, shownStatus, statusBadge } from './item.js';
import { hang, indent, linesOf, section, wrapLine } from './layout.js';
import { fit, gap, type Line, span, spread } from './line.js';
import { RUN_TONES } from './tones.js';

const BADGE_COLUMNS = 11;

/** `supervise status` on a terminal: the run, what needs the user, and then every item. */
export function statusLines(state: State, isAlive: boolean, columns: number): Line[] {
  const status = statusOf(state, isAlive);
  const numbers = itemNumbers(state);
  const numberColumns = String([...numbers.values()].at(-1) ?? 0).length;
  const numberOf = (id: string): Line => [
    span(`${String(numbers.get(id)).padStart(numberColumns)}  `, 'faint'),
  ];
  const explain = explainer(state);

  const needLines = ({ subject = '', subjectKind, reason, remedy, commands = [] }: Need): Line[] => {
    const item = subjectKind === 'item' ? state.plan.items.get(subject)?.item : undefined;
    const advice = remedy === undefined ? commands.map(formatCommand) : [remedy];
    const next = advice.flatMap((line) => linesOf(line, 'accent'));
    if (!item) return [...indent(linesOf(reason), 0, columns), ...indent(next, 2, columns)];
    return [
      ...hang(numberOf(item.id), itemTitle(item), columns),
      ...indent([...linesOf(reason, 'warn'), ...next], numberColumns + 2, columns),
    ];
  };

  const itemLines = (itemState: ItemState): Line[] => {
    const { item, landed } = itemState;
    const lead = [...numberOf(item.id), ...fit(statusBadge(shownStatus(itemState, isAlive)), BADGE_COLUMNS)];
    const commit = landed ? [span(shortId(landed.commit), 'faint')] : [];
    // A parked item's reason is above, in full.
    const why = itemState.status === 'parked' ? undefined : explain(itemState);
    return [
      spread(
        [...lead, ...itemTitle(item, itemState.status === 'landed' ? 'faint' : 'plain')],
        commit,
        columns,
      ),
      ...(why ? [fit([gap(numberColumns + 2 + BADGE_COLUMNS), span(why, 'faint')], columns)] : []),
    ];
  };

  const headline = [
    span(`${describeSource(state)} → ${state.target.name}  `, 'strong'),
    span(status.state, RUN_TONES[status.state]),
    span(status.reason ? `  ${status.reason}` : ''),
  ];
  const facts = [
    totals(state),
    ...publishingLines(state),
    ...(status.hosts ?? []).map(hostLine),
    ...(status.waits ?? []),
  ];
  return [
    ...wrapLine(headline, columns),
    ...facts.flatMap((fact) => wrapLine([span(fact, 'faint')], columns)),
    ...section(' Needs you ', needsYou(state).flatMap(needLines), 'alarm'),
    ...section(
      'Pieces',
      status.pieces ? pieceLines(state).flatMap((line) => wrapLine([span(line)], columns)) : [],
    ),
    ...section('Items', [...state.plan.items.values()].flatMap(itemLines)),
  ];
}
