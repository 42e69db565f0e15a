import type { Command } from 'commander';
import { collect } from '../run/options.js';

export function addPreparations(program: Command): void {
  program
    .command('demo')
    .description('run the whole fleet on a bundled project, with a scripted agent and no network')
    .option('--workers <n>', 'how many agents work at once', '4')
    .option('--json', 'print one event a line')
    .option('--plain', 'print one line of progress at a time')
    .action(async (options) => {
      process.exitCode = await (await import('../commands/demo.js')).demo(options);
    });

  program
    .command('init')
    .description('write settings for this project, and a plan where there is none; overwrites nothing')
    .option('--here', "take this folder for the project, whatever the repository's top has")
    .action(async (flags) => (await import('../commands/init.js')).init(flags));

  program
    .command('doctor')
    .description('check that a run would work, and say what it would bill')
    .option('--live', "also spend one tiny request on each role's agent and model")
    .option('--plan <file>', 'the plan, or github:LABEL (default: the one in the usual places)')
    .option('--target <branch>', 'the branch to land on (default: the one checked out)')
    .option('--push <remote>', 'check for a run that pushes there')
    .option('--pr', 'check for a run that opens a pull request')
    .option('--agent <name>', 'the agent CLI (default: claude)')
    .option('--agent-command <line>', 'a shell line to run as the agent')
    .option('--gate <line>', 'a shell line that all work must pass; repeatable (default: detected)', collect)
    .option('--no-gates', 'check for a run without gates')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (options) => {
      process.exitCode = await (await import('../commands/doctor/doctor.js')).doctor(options);
    });

  program
    .command('plan')
    .description('have the scheduler write or revise the plan, from the specs or from your words')
    .argument('[text...]', 'what is wanted (default: what the specs say)')
    .option('--reverse', 'write specs from the code instead')
    .option('--plan <file>', 'the plan (default: the one in the usual places, or plans/plan.md)')
    .option('--agent <name>', 'the agent CLI (default: claude)')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (words, options) =>
      (await import('../commands/plan/plan.js')).plan(words.join(' '), options),
    )
    .command('show')
    .description('show how the plan was read, and the order in which it can run')
    .option('--plan <file>', 'the plan, or github:LABEL (default: the one in the usual places)')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .option('--json', 'print it as JSON')
    .action(async (options) => (await import('../commands/plan/show.js')).planShow(options));

  program
    .command('add <text...>')
    .description('add an item to the plan; lines after the first are its detail')
    .option('--plan <file>', 'the plan (default: that of the run, or the one in the usual places)')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (words, options) => (await import('../commands/add.js')).add(words.join(' '), options));
}
