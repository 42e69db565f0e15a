import type { Program } from '../command/steps.js';

export interface OptionRules {
  /** How many words name the program and its subcommand. */
  skip: number;
  /** Options that take no value. Any other is taken to have one, which at worst leaves a filter in. */
  switches: RegExp;
  /** Options that a narrow run replaces or does without. */
  dropped: RegExp;
}

/** A command's options as they were written, without its files and filters. */
export function optionsOf({ words, sources }: Program, { skip, switches, dropped }: OptionRules): string[] {
  const kept: string[] = [];
  for (let at = skip; at < words.length; at += 1) {
    const word = words[at] ?? '';
    if (word === '--') break;
    if (!word.startsWith('-')) continue;
    const [name = ''] = word.split('=');
    const hasValue = name === word && !switches.test(name) && !(words[at + 1] ?? '-').startsWith('-');
    if (!dropped.test(name)) kept.push(...sources.slice(at, at + (hasValue ? 2 : 1)));
    if (hasValue) at += 1;
  }
  return kept;
}

/** A command's arguments as they were written, without some options that take a value and some that don't. */
export function withoutOptions(
  { words, sources }: Program,
  skip: number,
  valued: RegExp,
  plain: RegExp,
): string[] {
  return sources.filter((_, at) => {
    const [name = ''] = (words[at] ?? '').split('=');
    return at >= skip && !valued.test(name) && !plain.test(name) && !valued.test(words[at - 1] ?? '');
  });
}
