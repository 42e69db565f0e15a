import type { Command } from 'commander';

/** Adds examples to a command's help. Each is what follows `supervise`. */
export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    'after',
    `\nExamples:\n${examples.map((line) => `  supervise ${line}`).join('\n')}`,
  );
}
