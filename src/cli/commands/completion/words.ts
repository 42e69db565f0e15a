import type { Command } from 'commander';
import { ADAPTERS } from '../../../agents/adapters.js';
import { oneLine, toSingleLine } from '../../../base/text.js';
import { AUDIT_RULES } from '../../../core/attempts/findings.js';
import { listRuns } from '../../../engine/control/runs.js';
import { foldFromCheckpoint } from '../../../engine/journal/checkpoint.js';
import { readFrom } from '../../../engine/storage/files.js';
import { currentRepository } from '../../current-repository.js';

type Offer = [word: string, meaning: string];

/** Prints what the last of `words` could become, one to a line, with a tab and its meaning. */
export async function completeWords(program: Command, words: string[]): Promise<void> {
  const typed = words.at(-1) ?? '';
  // A completion has nowhere to show an error.
  const offers = await offersAfter(program, words.slice(0, -1), typed).catch((): Offer[] => []);
  for (const [word, meaning] of offers)
    if (word.startsWith(typed) && word === toSingleLine(word))
      console.log(`${word}\t${oneLine(meaning, 80)}`);
}

async function offersAfter(program: Command, before: string[], typed: string): Promise<Offer[]> {
  const help = program.createHelp();
  const child = (parent: Command, name = ''): Command | undefined =>
    parent.commands.find((each) => each.name() === name);
  const named = child(program, before[0]);
  const nested = named && child(named, before[1]);
  const command = nested ?? named ?? child(program, 'run') ?? program;
  const rest = before.slice(nested ? 2 : named ? 1 : 0);
  const takesValue = (word = ''): boolean =>
    command.options.some(({ long, required }) => long === word && required);
  const run = rest.includes('--run') ? rest[rest.indexOf('--run') + 1] : undefined;

  if (takesValue(rest.at(-1))) return valuesOf(rest.at(-1) ?? '');
  if (typed.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  const place = rest.filter((word, index) => !word.startsWith('-') && !takesValue(rest[index - 1])).length;
  const argument = command.registeredArguments[place];
  if (argument?.name() === 'item') return itemsOf(run);
  if (argument?.argChoices) return argument.argChoices.map((choice) => [choice, '']);
  const parent = before.length === 0 ? program : command;
  return place > 0 ? [] : help.visibleCommands(parent).map((each) => [each.name(), each.description()]);
}

async function valuesOf(flag: string): Promise<Offer[]> {
  if (flag === '--run') return listRuns((await currentRepository()).paths).map(({ id }) => [id, '']);
  const values: Record<string, readonly string[]> = {
    '--agent': Object.keys(ADAPTERS),
    '--allow': AUDIT_RULES,
    '--take': ['ours', 'theirs'],
  };
  return (values[flag] ?? []).map((value) => [value, '']);
}

async function itemsOf(run: string | undefined): Promise<Offer[]> {
  const { paths } = await currentRepository(run);
  const state = foldFromCheckpoint(readFrom(paths.journal, 0), paths);
  return [...(state?.plan.items.values() ?? [])].map(({ item, status }) => [
    item.id,
    `${status}: ${item.title}`,
  ]);
}
