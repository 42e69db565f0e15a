import { describeFinding } from '../../../core/attempts/findings.js';
import { driftRemedy } from '../../../core/drift/advice.js';
import { landedFindings } from '../../../core/views/landed-findings.js';
import { type Section, tableSection } from '../document.js';
import { formatMoment } from '../format.js';
import type { History } from '../history.js';

export function warnings(history: History): Section | undefined {
  return tableSection(
    'Warnings',
    [{ title: 'Warning' }, { title: 'Times', isFigure: true }, { title: 'Last', isFigure: true }],
    [...history.warnings].map(([text, { count, lastAt }]) => [text, String(count), formatMoment(lastAt)]),
  );
}

export function signs({ state }: History): Section | undefined {
  return tableSection(
    'Signs',
    [{ title: 'Added to every prompt' }, { title: 'Why' }],
    state.plan.signs.map(({ text, reason }) => [text, reason]),
  );
}

export function drift({ state }: History): Section | undefined {
  return tableSection(
    'Drift',
    [{ title: 'What was noticed' }, { title: 'Response' }, { title: 'When', isFigure: true }],
    state.drift.noticed.map((noticed) => {
      const response = [noticed.note ?? noticed.status, driftRemedy(noticed)?.remedy]
        .filter(Boolean)
        .join('. ');
      return [noticed.reason, response, formatMoment(noticed.at)];
    }),
  );
}

export function doubts({ state }: History): Section | undefined {
  return tableSection(
    'Worth a look',
    [{ title: 'Landed item' }, { title: 'What the audit could not judge' }, { title: 'Seen by a reviewer' }],
    [...state.plan.items.values()].flatMap((itemState) =>
      landedFindings(itemState).map((finding) => [
        { code: itemState.item.id },
        describeFinding(finding),
        finding.isReviewed ? 'yes' : 'no',
      ]),
    ),
  );
}

export function outages(history: History): Section | undefined {
  return tableSection(
    'Agent outages',
    [
      { title: 'Who' },
      { title: 'Its last error' },
      { title: 'Stand-in' },
      { title: 'Times', isFigure: true },
      { title: 'From', isFigure: true },
      { title: 'Until', isFigure: true },
    ],
    [...history.outages.values()].map(({ who, reason, standIn = 'none', count, from, to }) => [
      who,
      reason,
      standIn,
      String(count),
      formatMoment(from),
      to === undefined ? 'not over' : formatMoment(to),
    ]),
  );
}
