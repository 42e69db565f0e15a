import { z } from 'zod';
import { readRun } from '../../engine/control/queries.js';
import { toMarkdown } from '../../report/morning/markdown/markdown.js';
import { statusText } from '../../report/status.js';
import { readDiff } from '../commands/diff.js';
import { readLogs } from '../commands/logs/logs.js';
import { readReport } from '../commands/report.js';
import { readItemPage } from '../commands/show.js';
import { NO_RUN_TEXT } from '../commands/status.js';
import { currentRepository } from '../current-repository.js';
import { formatLines } from '../terminal/pager.js';
import { defineTool, item, name, type Tool } from './tool.js';

const MAX_DIFF_BYTES = 2 * 1024 * 1024;

const VIEW = {
  run: name.optional().describe('The id of an earlier run. Default: the last run'),
  offset: z.int().min(0).optional().describe('Where to start in a long reply, as the last reply gave it'),
};

const attempt = z.int().min(1).transform(String).optional().describe('Only this attempt, from 1');

export const VIEW_TOOLS: Tool[] = [
  defineTool({
    name: 'status',
    description: "The run's state and totals, what needs the user, and each item with its id and state.",
    effect: 'reads',
    input: VIEW,
    async call({ run, offset = 0 }) {
      const last = readRun((await currentRepository(run)).paths);
      return {
        text: last ? statusText(last.state, last.isAlive, { needsFirst: true }) : NO_RUN_TEXT,
        offset,
      };
    },
  }),
  defineTool({
    name: 'show',
    description: 'One item: its text, the question that it asked if any, and why each of its attempts ended.',
    effect: 'reads',
    input: { item, ...VIEW },
    call: async ({ item, run, offset = 0 }) => ({
      text: formatLines(await readItemPage(item, { run })),
      offset,
    }),
  }),
  defineTool({
    name: 'diff',
    description: "An item's work as a patch, whether it has landed or not, after a list of the files.",
    effect: 'reads',
    input: { item, attempt, ...VIEW },
    async call({ item, offset = 0, ...flags }) {
      const { patch, whenEmpty } = await readDiff(item, flags, { maxBytes: MAX_DIFF_BYTES });
      return { text: patch?.length ? patch.toString() : whenEmpty, offset };
    },
  }),
  defineTool({
    name: 'logs',
    description:
      "The run's progress, or with an item its agents' transcripts and gate output. With no offset, the end of it.",
    effect: 'reads',
    input: { item: item.optional(), attempt, ...VIEW },
    call: async ({ item, offset, ...flags }) => ({
      text: formatLines(await readLogs(item, flags)),
      offset: offset ?? 'end',
    }),
  }),
  defineTool({
    name: 'report',
    description: 'What happened in the run, what needs the user, and what it cost, as Markdown.',
    effect: 'reads',
    input: VIEW,
    async call({ run, offset = 0 }) {
      const { content, warning } = await readReport({ run });
      return { text: `${warning ? `${warning}\n\n` : ''}${toMarkdown(content)}`, offset };
    },
  }),
];
