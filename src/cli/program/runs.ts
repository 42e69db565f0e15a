import type { Command } from 'commander';
import { collect, withRunOptions } from '../run/options.js';
import { withExamples } from './examples.js';

export function addRunCommands(program: Command): void {
  const run = program
    .command('run', { isDefault: true })
    .description('run or resume the plan')
    .option('--workers <n>', 'how many agents work at once (default: 4)')
    .option('--plan <file>', 'the plan, or github:LABEL (default: the one in the usual places)')
    .allowExcessArguments();
  withRunOptions(run).action(async (options) => {
    const names = program
      .createHelp()
      .visibleCommands(program)
      .map((command) => command.name());
    if (run.args[0] !== undefined) (await import('../unknown-command.js')).refuseCommand(run.args[0], names);
    process.exitCode = await (await import('../commands/run.js')).run(options);
  });

  withExamples(run, '--workers 8 --detach', '--gate "npm test" --plan TODO.md', '--hold --target review');

  const task = program.command('do <text...>').description('run one task, with no plan');
  withRunOptions(task).action(async (words, options) => {
    process.exitCode = await (await import('../commands/do.js')).doTask(words.join(' '), options);
  });

  const goal = program
    .command('goal [text...]')
    .description('work until a condition holds; with no text, show the goal')
    .option('--until <line>', 'a shell line that exits 0 once the goal is met (default: the reviewer judges)')
    .option('--protect <glob>', 'paths that agents may not change; repeatable', collect)
    .option('--clear', 'drop the goal')
    .option('--workers <n>', 'how many agents work at once (default: 4)');
  withRunOptions(goal).action(async (words, options) => {
    process.exitCode = await (await import('../commands/goal.js')).goal(words.join(' '), options);
  });

  withExamples(goal, 'goal "Make the type check pass" --until "npx tsc"');

  const loop = program
    .command('loop <prompt>')
    .description('feed one prompt to a fresh agent again and again, and land each green iteration')
    .option('--promise <text>', 'the words with which the agent ends the loop', '<promise>COMPLETE</promise>')
    .option('--patience <n>', 'end after this many iterations in a row that land nothing', '3')
    .option('--every <duration>', 'start an iteration at most this often');
  withRunOptions(loop).action(async (file, options) => {
    process.exitCode = await (await import('../commands/loop.js')).loop(file, options);
  });

  const gauntlet = program
    .command('gauntlet [file]')
    .description('improve each piece until blind critics prefer it to a real reference')
    .option('--gaps', "print the last gauntlet's gaps as a plan, and run nothing")
    .option('--workers <n>', 'how many agents work at once (default: 4)');
  withRunOptions(gauntlet).action(async (file, options) => {
    process.exitCode = await (await import('../commands/gauntlet.js')).gauntlet(file, options);
  });

  program
    .command('worker')
    .description('lend this machine to a run elsewhere')
    .requiredOption('--temporal <address>', "the run's Temporal server")
    .requiredOption('--repo <url>', 'the git remote through which its code travels')
    .option('--workers <n>', 'how many agents work here at once', '4')
    .option('--slot <name=size>', "the size of a slot here; repeatable (default: the run's)", collect)
    .option('--name <name>', 'what the run calls this machine (default: its host name)')
    .option('--agent <name>', "the agent CLI here (default: the run's)")
    .option('--agent-command <line>', 'a shell line to run as the agent here')
    .option('--copy-from <folder>', "holds this machine's versions of the files under `copy`")
    .option('--ports <n>', "the first port handed out here (default: the run's)")
    .action(async (options) => {
      process.exitCode = await (await import('../commands/worker.js')).worker(options);
    });
}
