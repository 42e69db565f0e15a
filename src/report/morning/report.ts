import { oneLine } from '../../base/text.js';
import type { Report, Section } from './document.js';
import type { History } from './history.js';
import { cost } from './sections/cost.js';
import { gauntlet } from './sections/gauntlet.js';
import { landed, notLanded } from './sections/items.js';
import { needsSection } from './sections/needs-you.js';
import { doubts, drift, outages, signs, warnings } from './sections/notes.js';
import { overview } from './sections/overview.js';
import { flakes, knownFailures, skippedGates } from './sections/tests.js';
import { timeSpent } from './sections/time-spent.js';
import { timeline } from './sections/timeline.js';

/** In reading order. A section with nothing to say returns nothing. */
const SECTIONS: ((history: History) => Section | undefined)[] = [
  needsSection,
  gauntlet,
  timeline,
  landed,
  notLanded,
  cost,
  timeSpent,
  doubts,
  drift,
  flakes,
  knownFailures,
  skippedGates,
  outages,
  warnings,
  signs,
];

export function morningReport(history: History, project: string): Report {
  return {
    title: oneLine(project),
    lead: overview(history),
    sections: SECTIONS.flatMap((section) => section(history) ?? []),
  };
}
