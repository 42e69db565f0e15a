import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { listOf, oneLine } from '../../base/text.js';
import { messageOf, UserError } from '../../base/user-error.js';
import type { End } from '../../core/run/events.js';
import type { State } from '../../core/state.js';
import { readWithLiveness } from '../../engine/control/liveness.js';
import { noRunError } from '../../engine/control/queries.js';
import { readJournal } from '../../engine/journal/journal.js';
import type { Project } from '../../engine/startup/project.js';
import type { Repository } from '../../git/repository.js';
import type { Report } from '../../report/morning/document.js';
import { historyOf } from '../../report/morning/history.js';
import { toHtml } from '../../report/morning/html/html.js';
import { toMarkdown } from '../../report/morning/markdown/markdown.js';
import { morningReport } from '../../report/morning/report.js';
import { toTerminal } from '../../report/morning/terminal.js';
import { currentRepository } from '../current-repository.js';
import type { ViewFlags } from '../terminal/output.js';
import { isForPeople, outputColumns } from '../terminal/output.js';
import { showLines } from '../terminal/pager.js';
import { readItemWork } from './report-diffs.js';

const STYLE_SHEET = assetPath('src/report/morning/html/page.css');

export async function report({ html, ...flags }: ViewFlags & { html?: string }): Promise<void> {
  const { repository, state, content, warning } = await readReport(flags);
  if (warning) console.error(warning);
  if (html !== undefined) {
    const items = await readItemWork(repository, state);
    writePage(html, toHtml(content, readFileSync(STYLE_SHEET, 'utf8'), items));
  } else if (isForPeople()) await showLines(toTerminal(content, outputColumns()), flags);
  else process.stdout.write(toMarkdown(content));
}

interface ReadReport {
  repository: Repository;
  state: State;
  content: Report;
  /** Says what the report may lack. */
  warning?: string;
}

export async function readReport({ run }: ViewFlags): Promise<ReadReport> {
  const { repository, paths } = await currentRepository(run);
  const [{ events, damaged }, isAlive] = readWithLiveness(paths, () => readJournal(paths.journal));
  const history = historyOf(events, isAlive ? Date.now() : undefined);
  if (!history) throw noRunError();
  const warning =
    damaged.length > 0
      ? `Warning: ${oneLine(paths.journal)}: skipped the unreadable line ${listOf(damaged.map(String))}`
      : undefined;
  const content = morningReport(history, basename(repository.root));
  return { repository, state: history.state, content, warning };
}

/**
 * The report of the run in this process, for its pull request. With `end`, as it will read once the run has ended so.
 */
export function liveReport({ repository, paths }: Project, end: End | undefined): string {
  const { events } = readJournal(paths.journal);
  const at = Date.now();
  const history = historyOf(end ? [...events, { type: 'run-ended', end, at }] : events, at);
  return history ? toMarkdown(morningReport(history, basename(repository.root))) : '';
}

function writePage(file: string, page: string): void {
  try {
    writeFileSync(file, page);
  } catch (error) {
    throw new UserError(
      `cannot write the report: ${messageOf(error)}`,
      'Give --html a file in a folder that exists, and that you may write to.',
    );
  }
  console.error(`Wrote ${oneLine(file, 1000)}`);
}
