import { shellQuote } from '../../base/text.js';

/** A program and its arguments, unquoted. */
export type CommandLine = readonly string[];

/** What the user can do about a problem. */
export interface Remedy {
  /** The advice as it is shown. It may also name work to do by hand first, or another way out. */
  remedy: string;
  /** The commands of the recommended way, in the order to run them. */
  commands: readonly CommandLine[];
}

/** Starts a run, or carries on the unfinished one. */
export const START_RUN: CommandLine = ['supervise'];

/** An argument that the user replaces with their own words. */
export const ANSWER_PLACEHOLDER = 'YOUR ANSWER';

/** `phrase` puts the commands' shell line into a sentence, so that the text and the data cannot disagree. */
export function remedyOf(
  commands: readonly CommandLine[],
  phrase: (shellLine: string) => string = (shellLine) => shellLine,
): Remedy {
  return { remedy: phrase(formatCommands(commands)), commands };
}

export function formatCommands(commands: readonly CommandLine[]): string {
  return commands.map(formatCommand).join(' && ');
}

export function formatCommand(command: CommandLine): string {
  return command.map((word) => (word === ANSWER_PLACEHOLDER ? `"${word}"` : shellQuote(word))).join(' ');
}

/** An id that starts with a dash follows `--`, or it would be read as a flag. */
export function itemCommand(verb: string, id: string, ...rest: string[]): CommandLine {
  return ['supervise', verb, ...(id.startsWith('-') ? ['--'] : []), id, ...rest];
}
