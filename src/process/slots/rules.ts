import { basename } from 'node:path';
import {
  BASIC_TOOLS,
  BUILTINS,
  GENERAL_PROGRAMS,
  KNOWN_BY_OPTION,
  KNOWN_COMMANDS,
  KNOWN_LIGHT,
  LIGHT_OPTIONS,
  VALUE_OPTIONS,
} from './known-commands.js';
import { commandsOf } from './shell-line.js';

type LinesBySlot = Record<string, string[]>;

export interface SlotRule {
  program: string;
  /** Whether `prefix` is held against all arguments, or against those that are not options. */
  against: 'arguments' | 'operands';
  /** Words, each followed by a space. Without the last space, the last word may go on. */
  prefix: string;
  /** None for a light command. */
  slot: string | undefined;
}

const KNOWN_RULES = [
  ...KNOWN_LIGHT.map((line) => ruleOf(line.split(' '), 'arguments', undefined)),
  ...knownRules(KNOWN_BY_OPTION, 'arguments'),
  ...knownRules(KNOWN_COMMANDS, 'operands'),
];

/** The slot that a shell line needs, if any. Unlike the shims, it also sees programs that are run by path. */
export function slotFor(commandLine: string, heavy: LinesBySlot): string | undefined {
  return firstSlot(commandsOf(commandLine), heavy);
}

/** The slot that a line needs for the programs that it runs by path, which no shim can catch. */
export function unshimmedSlotFor(commandLine: string, heavy: LinesBySlot): string | undefined {
  return firstSlot(
    commandsOf(commandLine).filter(([program]) => program?.includes('/')),
    heavy,
  );
}

function firstSlot(commands: string[][], heavy: LinesBySlot): string | undefined {
  const rules = slotRulesFor(heavy);
  for (const [program = '', ...args] of commands) {
    if (args.some((word) => LIGHT_OPTIONS.includes(word))) continue;
    const text = { arguments: spaced(args), operands: spaced(operandsOf(args)) };
    const name = basename(program);
    const rule = rules.find(
      ({ program, against, prefix }) => basename(program) === name && text[against].startsWith(prefix),
    );
    if (rule?.slot !== undefined) return rule.slot;
  }
  return undefined;
}

/** The one table behind `slotFor` and the shims. The first rule that matches decides. */
export function slotRulesFor(heavy: LinesBySlot): SlotRule[] {
  const own = Object.entries(heavy).flatMap(([slot, lines]) =>
    lines.flatMap(heavyCommandsOf).map((words) => ruleOf(words, 'arguments', slot)),
  );
  return [...own.sort((a, b) => b.prefix.length - a.prefix.length), ...KNOWN_RULES];
}

function heavyCommandsOf(line: string): string[][] {
  const commands = commandsOf(line);
  return commands.filter(([program = '', ...args]) => {
    if (program === '' || BUILTINS.includes(program)) return false;
    if (BASIC_TOOLS.includes(basename(program))) return commands.length === 1 && args.length > 0;
    return args.length > 0 || !GENERAL_PROGRAMS.includes(basename(program));
  });
}

function knownRules(lines: LinesBySlot, against: SlotRule['against']): SlotRule[] {
  return Object.entries(lines).flatMap(([slot, commands]) =>
    commands.map((line) => {
      const rule = ruleOf(line.split(' '), against, slot);
      return { ...rule, prefix: rule.prefix.replace(/\* $/, '') };
    }),
  );
}

function ruleOf(
  [program = '', ...args]: string[],
  against: SlotRule['against'],
  slot: string | undefined,
): SlotRule {
  return { program, against, prefix: spaced(args), slot };
}

function operandsOf(args: string[]): string[] {
  return args.filter((word, index) => !/^[-+]/.test(word) && !VALUE_OPTIONS.includes(args[index - 1] ?? ''));
}

function spaced(words: string[]): string {
  return words.map((word) => `${word} `).join('');
}
