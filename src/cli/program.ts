import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { assetPath } from '../base/asset-path.js';
import { addItemControls, addRunControls } from './program/controls.js';
import { addPreparations } from './program/preparations.js';
import { addRunCommands } from './program/runs.js';
import { addUtilities } from './program/utilities.js';
import { addViews } from './program/views.js';

const AFTER_HELP = `
Examples:
  supervise demo              watch a scripted fleet, with no account
  supervise init              write settings for this project
  supervise --workers 4       run the plan
  supervise do "Fix the typo in the README"
  supervise status            see what needs you
  supervise show 3            read the story of the third item

An item is named by its id, its number, or the start of its id.
For a command's flags: supervise help COMMAND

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
    .configureHelp({
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage().replace(/\[(options|command)\] ?/g, '')}`.trim(),
    })
    .showHelpAfterError('See supervise --help, or supervise run --help for the flags of a run.')
    .addHelpText('after', AFTER_HELP);
  addPreparations(program.commandsGroup('Prepare:'));
  addRunCommands(program.commandsGroup('Run:'));
  addViews(program.commandsGroup('Look:'));
  addItemControls(program.commandsGroup('Act on an item:'));
  addRunControls(program.commandsGroup('Steer the run:'));
  addUtilities(program.commandsGroup('Other:'));
  for (const command of program.commands)
    command.showHelpAfterError(`See supervise ${command.name()} --help.`);
  return program.helpCommand(true);
}
