import { Argument, type Command } from 'commander';
import { withExamples } from './examples.js';

export function addUtilities(program: Command): void {
  program
    .command('slot <name> <command...>')
    .description('run a command under a build or test slot: supervise slot test -- npm test')
    .action(async (name, command) => {
      process.exitCode = await (await import('../commands/slot.js')).slot(name, command);
    });

  program
    .command('clean')
    .description("remove the fleet's worktrees and refs")
    .option('--config <file>', 'the settings file (default: supervise.yaml)')
    .option('--dry-run', 'list what would go, and remove nothing')
    .option('--history', "also remove the runs' journals and logs")
    .option('--yes', 'remove everything: also work that has not landed, and the unfinished run')
    .action(async (options) => (await import('../commands/clean.js')).clean(options));

  const mcp = program
    .command('mcp')
    .description('serve the fleet to your own chat agent, as an MCP server on standard input and output')
    .option('--project <folder>', "the project's folder (default: the current one)")
    .option('--config <file>', 'the settings file, from that folder (default: supervise.yaml)')
    .action(async (options) => (await import('../mcp/server.js')).serveMcp(options, program.version() ?? ''));
  withExamples(mcp, 'mcp --project ~/code/shop');

  const completion = program
    .command('completion')
    .description('print the completion script for a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(async (shell) =>
      (await import('../commands/completion/scripts.js')).printCompletionScript(shell),
    );
  withExamples(
    completion,
    'completion bash >> ~/.bashrc',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/supervise.fish',
  );

  program
    .command('complete-words [words...]', { hidden: true })
    .action(async (words) => (await import('../commands/completion/words.js')).completeWords(program, words));
}
