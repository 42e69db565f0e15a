import { UserError } from '../../../base/user-error.js';
import { progressOfPieces } from '../../../core/gauntlet/progress.js';
import { findAttempts, findItem } from '../../../core/plan/find-item.js';
import { readLog } from '../../../engine/storage/log-file.js';
import { linesOf } from '../../../report/terminal/layout.js';
import type { Line } from '../../../report/terminal/line.js';
import { currentRepository } from '../../current-repository.js';
import type { ViewFlags } from '../../terminal/output.js';
import { showLines } from '../../terminal/pager.js';
import type { LogSubject } from './follow.js';
import { followProgress, followSections } from './follow.js';
import { JournalFeed } from './journal-feed.js';
import { logLines, titleLines } from './lines.js';
import type { LogSection } from './sections.js';
import { consultSections, itemSections, trialSections } from './sections.js';

export interface LogFlags extends ViewFlags {
  follow?: boolean;
  attempt?: string;
}

export async function logs(name: string | undefined, flags: LogFlags): Promise<void> {
  if (!flags.follow) return showLines(await readLogs(name, flags), flags);
  const feed = await openFeed(name, flags);
  return name === undefined ? followProgress(feed) : followSections(feed, subjectOf(feed, name, flags));
}

/** The run's progress so far, or the logs of what `name` names. */
export async function readLogs(name: string | undefined, flags: LogFlags): Promise<Line[]> {
  const feed = await openFeed(name, flags);
  if (name === undefined) return feed.readProgress();
  const subject = subjectOf(feed, name, flags);
  const sections = subject.sections();
  return sections.length > 0 ? sections.flatMap(sectionLines) : linesOf(subject.whenEmpty);
}

async function openFeed(name: string | undefined, flags: LogFlags): Promise<JournalFeed> {
  const { paths } = await currentRepository(flags.run);
  if (name === undefined && flags.attempt !== undefined)
    throw new UserError('--attempt needs an item', 'For example: supervise logs 3 --attempt 2');
  return new JournalFeed(paths);
}

function subjectOf(feed: JournalFeed, name: string, flags: LogFlags): LogSubject {
  feed.readProgress();
  const { paths, events, state } = feed;
  if (name === 'scheduler' && !state.plan.items.has(name))
    return {
      sections: () => consultSections(paths, events),
      whenEmpty: 'This run has not asked the scheduler.',
    };
  if (progressOfPieces(state).some(({ piece }) => piece.id === name))
    return {
      sections: () => trialSections(paths, events, name),
      whenEmpty: `${name} has not been judged yet.`,
    };
  const itemState = findItem(state, name);
  const { id } = itemState.item;
  const number = flags.attempt === undefined ? undefined : findAttempts(itemState, flags.attempt)[0]?.number;
  return {
    sections: () => itemSections(paths, events, state, id, number),
    whenEmpty: `${id} has had no attempt yet.`,
    isOver: () =>
      !['waiting', 'running', 'queued'].includes(itemState.status) ||
      (number !== undefined && itemState.attempts.at(-1)?.number !== number),
  };
}

function sectionLines(section: LogSection): Line[] {
  const text = 'path' in section ? readLog(section.path) : section.text;
  return [...titleLines(section), ...logLines(text), []];
}
