import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { assetPath } from '../base/asset-path.js';
import type { Command as ControlCommand } from '../core/run/commands.js';
import { collect, withRunOptions } from './run/options.js';

const EXIT_CODES = `
Exit codes: 0 achieved, 1 internal error, 2 bad usage or cannot start, 3 unmet,
4 a run limit was reached, 130 interrupted.`;

/** Each command's code is loaded only when it runs, so that --help and status start quickly. */
export function buildProgram(): Command {
  const { version } = JSON.parse(readFileSync(assetPath('package.json'), 'utf8'));
  const program = new Command('supervise')
    .description('Runs a fleet of coding agents on a plan, and lands only work that passed the gates.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('See supervise --help, or supervise run --help for the flags of a run.')
    .addHelpText('after', `\nWith no command it runs the plan: supervise --workers 4\n${EXIT_CODES}`);
  addRunCommands(program);
  addPreparations(program);
  addViews(program);
  addControls(program);
  return program;
}

function addRunCommands(program: Command): void {
  const run = program
    .command('run', { isDefault: true })
    .description('run or resume the plan')
    .option('--workers <n>', 'how many agents work at once (default: 4)')
    .option('--plan <file>', 'the plan (default: the one in the usual places)')
    .allowExcessArguments();
  withRunOptions(run).action(async (options) => {
    const names = program.commands.map((command) => command.name());
    if (run.args[0] !== undefined) (await import('./unknown-command.js')).refuseCommand(run.args[0], names);
    process.exitCode = await (await import('./commands/run.js')).run(options);
  });

  const goal = program
    .command('goal [text...]')
    .description('work until a condition holds; with no text, show the goal')
    .option('--until <line>', 'a shell line that exits 0 once the goal is met (default: the reviewer judges)')
    .option('--protect <glob>', 'paths that agents may not change; repeatable', collect)
    .option('--clear', 'drop the goal')
    .option('--workers <n>', 'how many agents work at once (default: 4)');
  withRunOptions(goal).action(async (words, options) => {
    process.exitCode = await (await import('./commands/goal.js')).goal(words.join(' '), options);
  });

  const loop = program
    .command('loop <prompt>')
    .description('feed one prompt to a fresh agent again and again, and land each green iteration')
    .option('--promise <text>', 'the words with which the agent ends the loop', '<promise>COMPLETE</promise>')
    .option('--patience <n>', 'end after this many iterations in a row that land nothing', '3')
    .option('--every <duration>', 'start an iteration at most this often');
  withRunOptions(loop).action(async (file, options) => {
    process.exitCode = await (await import('./commands/loop.js')).loop(file, options);
  });

  const gauntlet = program
    .command('gauntlet [file]')
    .description('improve each piece until blind critics prefer it to a real reference')
    .option('--gaps', "print the last gauntlet's gaps as a plan, and run nothing")
    .option('--workers <n>', 'how many agents work at once (default: 4)');
  withRunOptions(gauntlet).action(async (file, options) => {
    process.exitCode = await (await import('./commands/gauntlet.js')).gauntlet(file, options);
  });

  program
    .command('demo')
    .description('run the whole fleet on a bundled project, with a scripted agent and no network')
    .option('--workers <n>', 'how many agents work at once', '4')
    .option('--json', 'print one event a line')
    .option('--plain', 'print one line of progress at a time')
    .action(async (options) => {
      process.exitCode = await (await import('./commands/demo.js')).demo(options);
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
      process.exitCode = await (await import('./commands/worker.js')).worker(options);
    });

  program
    .command('slot <name> <command...>')
    .description('run a command under a build or test slot: supervise slot test -- npm test')
    .action(async (name, command) => {
      process.exitCode = await (await import('./commands/slot.js')).slot(name, command);
    });

  program
    .command('clean')
    .description("remove the fleet's worktrees, logs and refs")
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .option('--yes', 'also remove work that has not landed, and the unfinished run')
    .action(async (options) => (await import('./commands/clean.js')).clean(options));
}

function addPreparations(program: Command): void {
  program
    .command('init')
    .description('write settings for this project, and a plan where there is none; overwrites nothing')
    .action(async () => (await import('./commands/init.js')).init());

  program
    .command('doctor')
    .description('check that a run would work, and say what it would bill')
    .option('--live', "also spend one tiny request on each role's agent and model")
    .option('--plan <file>', 'the plan (default: the one in the usual places)')
    .option('--target <branch>', 'the branch to land on (default: the one checked out)')
    .option('--push <remote>', 'check for a run that pushes there')
    .option('--pr', 'check for a run that opens a pull request')
    .option('--agent <name>', 'the agent CLI (default: claude)')
    .option('--agent-command <line>', 'a shell line to run as the agent')
    .option('--gate <line>', 'a shell line that all work must pass; repeatable (default: detected)', collect)
    .option('--no-gates', 'check for a run without gates')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (options) => {
      process.exitCode = await (await import('./commands/doctor/doctor.js')).doctor(options);
    });
}

function addViews(program: Command): void {
  program
    .command('status')
    .description('show the run and each item')
    .option('--json', 'print it as JSON')
    .action(async (options) => (await import('./commands/status.js')).status(options));

  program
    .command('attach')
    .description('watch and steer the live run')
    .option('--plain', 'print one line of progress at a time')
    .action(async (options) => {
      process.exitCode = await (await import('./commands/attach.js')).attach(options);
    });

  program
    .command('logs [item]')
    .description("show what happened in the run, or an item's attempts and gate runs in full")
    .action(async (item) => (await import('./commands/logs.js')).logs(item));

  program
    .command('report')
    .description('print what happened and what needs you, as Markdown')
    .option('--html <file>', 'write it as one self-contained page instead')
    .action(async (options) => (await import('./commands/report.js')).report(options));

  program
    .command('plan')
    .description('have the scheduler write or revise the plan, from the specs or from your words')
    .argument('[text...]', 'what is wanted (default: what the specs say)')
    .option('--reverse', 'write specs from the code instead')
    .option('--plan <file>', 'the plan (default: the one in the usual places, or plans/plan.md)')
    .option('--agent <name>', 'the agent CLI (default: claude)')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (words, options) =>
      (await import('./commands/plan/plan.js')).plan(words.join(' '), options),
    )
    .command('show')
    .description('show how the plan was read, and in what command it can run')
    .option('--plan <file>', 'the plan (default: the one in the usual places)')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .option('--json', 'print it as JSON')
    .action(async (options) => (await import('./commands/plan/show.js')).planShow(options));
}

function addControls(program: Command): void {
  const send = async (command: ControlCommand): Promise<void> =>
    (await import('./commands/control.js')).control(command);
  const add = (usage: string, description: string): Command =>
    program.command(usage).description(description);

  add('pause', 'start no new attempts').action(() => send({ name: 'pause' }));
  add('resume', 'go on after a pause').action(() => send({ name: 'resume' }));
  add('stop', 'save what is running, and stop').action(() => send({ name: 'stop' }));
  add('scale <n>', 'change the number of workers').action((n) =>
    send({ name: 'scale', workers: /^\d{1,9}$/.test(n) ? Number(n) : -1 }),
  );
  add('kill <item>', "end an item's running attempt").action((item) => send({ name: 'kill', item }));
  add('retry <item>', 'give an item its attempts back')
    .option('--allow <rule>', 'an audit rule that this item may break; repeatable', collect)
    .action((item, { allow = [] }) => send({ name: 'retry', item, allow }));
  add('skip <item>', 'leave an item undone').action((item) => send({ name: 'skip', item }));
  add('answer <item> <text...>', "answer a parked item's question").action((item, words) =>
    send({ name: 'answer', item, text: words.join(' ') }),
  );
  add('resolve [item]', 'settle a conflict that the agents could not')
    .option('--take <side>', "ours (the green line's side) or theirs (the item's), without asking")
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .action(async (item, options) => (await import('./commands/resolve.js')).resolve(item, options));
  add('approve', 'allow the response to drift that waits for your word').action(() =>
    send({ name: 'approve' }),
  );
  add('dismiss', 'leave that drift alone').action(() => send({ name: 'dismiss' }));
  add('reset [tag]', "revert the fleet's commits since a green tag, and reopen their items")
    .option('--yes', 'do it without asking')
    .action(async (tag, options) => {
      process.exitCode = await (await import('./commands/reset.js')).reset(tag, options);
    });
  add('sign <text...>', 'add a standing instruction to every prompt').action((words) =>
    send({ name: 'sign', text: words.join(' ') }),
  );
}
