import type { Command } from 'commander';
import { LIMITS_WITH_FLAGS } from '../../config/limit-table.js';

/** The flags of every command that starts a run. */
export function withRunOptions(command: Command): Command {
  command
    .option('--target <branch>', 'the branch to land on (default: the one checked out)')
    .option('--push <remote>', 'push the target there after each landing, never by force')
    .option('--no-push', 'push nothing, whatever the settings or the unfinished run say')
    .option('--pr', 'work on a branch, and keep one pull request up to date through gh')
    .option('--no-pr', 'open no pull request')
    .option('--temporal <address>', 'let other machines join through this Temporal server')
    .option('--repo <remote>', 'the git remote through which code reaches them (default: origin)')
    .option('--agent <name>', 'the agent CLI (default: claude)')
    .option('--agent-command <line>', 'a shell line to run as the agent')
    .option('--gate <line>', 'a shell line that all work must pass; repeatable (default: detected)', collect)
    .option('--no-gates', 'land work that nothing has checked')
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .option('--json', 'print one event a line')
    .option('--plain', 'print one line of progress at a time')
    .option('--detach', 'start the run in the background, and return')
    .option('--dry-run', 'show what would run, and change nothing')
    .option('--new', 'leave the unfinished run behind, and start afresh')
    .option('--forget-flags', 'resume without the flags that the run was last started with')
    .option('--hold', 'keep work that has passed the gates waiting until you accept it')
    .option('--no-hold', 'land work without asking, whatever the settings or the unfinished run say')
    .option('--fix-baseline', 'if the gates are red at the start, make them green first')
    .option('--known-failures', 'let the tests that fail at the start go on failing, and no other')
    .optionsGroup('Limits, as under `limits` in supervise.yaml:');
  for (const { flag, type, help } of LIMITS_WITH_FLAGS)
    command.option(`${flag} <${type === 'count' ? 'n' : type}>`, help);
  return command;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
