import { didYouMean } from '../base/did-you-mean.js';
import { oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';

/** `run` is the default command, so a misspelt one arrives as its argument. It must not start a fleet. */
export function refuseCommand(word: string, commands: string[]): never {
  if (commands.includes(word)) {
    throw new UserError(`the command "${word}" comes after a flag`, `Put it first: supervise ${word} …`);
  }
  throw new UserError(
    `unknown command "${oneLine(word)}"`,
    `${didYouMean(word, commands)}See supervise --help.`,
  );
}
