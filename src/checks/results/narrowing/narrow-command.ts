import { posix } from 'node:path';
import { escapeRegExp, shellQuote } from '../../../base/text.js';
import type { Runner } from '../command/runners.js';
import type { Program } from '../command/steps.js';
import type { Selector } from '../selector.js';
import { optionsOf } from './options.js';

/** A test to run. Its file is relative to the worktree's root. */
export type Target = Selector & { file: string | undefined };

type Narrower = (program: Program, targets: Target[]) => string | undefined;

const NARROWERS: Partial<Record<Runner, Narrower>> = { 'node:test': nodeTest };

/** The runner's command with its own options, but for these tests only, and naming those that pass. */
export function narrowCommand(program: Program, targets: Target[]): string | undefined {
  return program.runner && NARROWERS[program.runner]?.(program, targets);
}

function nodeTest(program: Program, targets: Target[]): string | undefined {
  const options = optionsOf(program, {
    skip: 1,
    switches:
      /^--(test|test-(only|force-exit)|no-.*|experimental-(?!loader|.*-(type|file|isolation)$).*|enable-.*|expose.gc|trace-.*)$/,
    dropped: /^--(test-(name-pattern|shard|coverage-.*)|experimental-test-coverage)$/,
  });
  const titles = hasWholeFile(targets) ? [] : targets.flatMap(({ filters, titles }) => filters ?? titles);
  // TAP prints a line break or a tab in a title as an escape.
  const patterns = unique(titles).map(
    (title) => `^${escapeRegExp(title).replace(/\\\\[bfnrtv]/g, '[^]{1,2}')}$`,
  );
  const filters = patterns.map((pattern) => `--test-name-pattern=${shellQuote(pattern)}`);
  return withExisting(filesOf(program, targets), commandOf(program, 1, [...options, ...filters]));
}

/** Coverage tools are left out, because a few tests can't meet a threshold. */
function commandOf({ lead, sources }: Program, skip: number, args: string[]): string {
  return `${lead.replace(/(?<=^|\s)(npx )?(c8|nyc) .*/s, '')}${[...sources.slice(0, skip), ...args].join(' ')}`;
}

/** Some runners refuse to start when one path is missing, as a new test's is on the commits before it. */
function withExisting(paths: string[] | undefined, command: string): string | undefined {
  if (!paths) return undefined;
  if (paths.length === 1) return `${command} ${shellQuote(paths[0] ?? '')}`;
  const collect = `for path in ${paths.map(shellQuote).join(' ')}; do [ ! -e "$path" ] || set -- "$@" "$path"; done`;
  return `set -- && ${collect} && [ $# -gt 0 ] && ${command} "$@"`;
}

/** Relative to where the program runs. Undefined unless every test has one. */
function filesOf({ folder }: Program, targets: Target[]): string[] | undefined {
  if (targets.some(({ file }) => file === undefined)) return undefined;
  return unique(targets.map(({ file }) => `./${posix.relative(posix.join('/', folder), `/${file}`)}`));
}

function hasWholeFile(targets: Target[]): boolean {
  return targets.some(({ titles }) => titles.length === 0);
}

function unique(values: string[]): string[] {
  return [...new Set(values)];
}
