import type { Command } from 'commander';
import { withExamples } from './examples.js';

export function addViews(program: Command): void {
  const view = (usage: string, description: string): Command =>
    program
      .command(usage)
      .description(description)
      .option('--run <id>', 'an earlier run, from supervise runs')
      .option('--no-pager', 'print to the terminal without a pager');

  view('status', 'show what needs you, the run and each item')
    .option('--json', 'print it as JSON')
    .action(async (options) => (await import('../commands/status.js')).status(options));

  program
    .command('attach')
    .description('watch and steer the live run, or browse a finished one')
    .option('--run <id>', 'an earlier run, from supervise runs')
    .option('--plain', 'print one line of progress at a time')
    .action(async (options) => {
      process.exitCode = await (await import('../commands/attach.js')).attach(options);
    });

  view('show <item>', "show an item's attempts, and why each ended").action(async (item, options) =>
    (await import('../commands/show.js')).show(item, options),
  );

  withExamples(
    view('diff <item>', "show an item's work as a patch, landed or not"),
    'diff 3',
    'diff parser --attempt 1 | git apply',
  )
    .option('--attempt <n>', 'the work of this attempt')
    .action(async (item, options) => (await import('../commands/diff.js')).diff(item, options));

  withExamples(
    view('logs [item]', "show the run's progress, or an item's transcripts and gate output"),
    'logs --follow',
    'logs 3 --attempt 2',
    'logs scheduler',
  )
    .option('-f, --follow', 'go on printing while the run, or the item, does')
    .option('--attempt <n>', 'only this attempt, and its gate runs')
    .action(async (item, options) => (await import('../commands/logs/logs.js')).logs(item, options));

  view('report', 'show what happened and what it cost; Markdown in a pipe')
    .option('--html <file>', "write it as one page, with each item's diff and failures")
    .action(async (options) => (await import('../commands/report.js')).report(options));

  program
    .command('runs')
    .description('list the runs on record, newest first')
    .option('--json', 'print them as JSON')
    .option('--no-pager', 'print to the terminal without a pager')
    .action(async (options) => (await import('../commands/runs.js')).runs(options));
}
