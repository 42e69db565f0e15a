import { posix } from 'node:path';
import { escapeRegExp, shellQuote } from '../../../base/text.js';
import type { TestRunner } from '../command/runners.js';
import type { Program } from '../command/steps.js';
import { MAX_TESTS } from '../parsers/run.js';
import type { Selector } from '../selector.js';
import { optionsOf, withoutOptions } from './options.js';

/** A test to run. Its file is relative to the worktree's root. */
export type Target = Selector & { file: string | undefined };

type Narrower = (program: Program, targets: Target[]) => string | undefined;

const NARROWERS: Partial<Record<TestRunner, Narrower>> = {
  'node:test': nodeTest,
  vitest,
  jest,
  mocha,
  pytest,
  unittest,
  rspec,
  go,
  cargo,
  ctest,
  maven,
};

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

function vitest(program: Program, targets: Target[]): string | undefined {
  const files = filesOf(program, targets);
  const options = optionsOf(program, {
    skip: 1,
    switches: /^--(run|coverage|globals|dom|isolate|silent|typecheck|passWithNoTests|allowOnly|no-.*)$/,
    dropped: /^(-t|--(run|testNamePattern|reporter|outputFile.*|coverage.*|bail|shard|changed))$/,
  });
  const filter = hasWholeFile(targets) ? [] : ['-t', shellQuote(fullNamePattern(targets))];
  // A filter is any part of a path, which holds whatever folder the settings make the root.
  const paths = files?.map((file) => shellQuote(file.replace(/^\.\/(?!-)/, '')));
  return (
    paths &&
    commandOf(program, 1, [
      'run',
      ...paths,
      ...options,
      '--reporter=verbose',
      '--coverage.enabled=false',
      ...filter,
    ])
  );
}

function jest(program: Program, targets: Target[]): string | undefined {
  const skip = program.words[1] === 'test' && !program.words[0]?.includes('jest') ? 2 : 1;
  const options = optionsOf(program, {
    skip,
    switches:
      /^(-[bi]|--(ci|coverage|runInBand|verbose|silent|forceExit|detectOpenHandles|passWithNoTests|colors?|no-.*))$/,
    dropped:
      /^(-[bto]|--(testNamePattern|testPathPatterns?|reporters|(no-|collect)?[cC]overage|verbose|bail|shard|onlyChanged|changedSince))$/,
  });
  const filter = hasWholeFile(targets) ? [] : ['-t', shellQuote(fullNamePattern(targets))];
  // As patterns, paths that are missing do no harm. They come first because some options take every word after them.
  const paths = filesOf(program, targets)?.map((file) =>
    shellQuote(`${escapeRegExp(file.replace(/^[./]*\//, '/'))}$`),
  );
  return (
    paths &&
    commandOf(program, skip, [
      ...paths,
      ...options,
      '--verbose',
      '--reporters=default',
      '--coverage=false',
      ...filter,
    ])
  );
}

/** mocha keeps its files: some of them may only set up, and a failure's file is a guess from its stack. */
function mocha(program: Program, targets: Target[]): string | undefined {
  if (hasWholeFile(targets) || program.words.some((word) => /^(-[fi]|--(fgrep|invert))\b/.test(word)))
    return undefined;
  const args = withoutOptions(program, 1, /^(-[gR]|--(grep|reporter))$/, /^(-b|--bail)$/);
  return commandOf(program, 1, [
    ...args,
    '--reporter=spec',
    '--no-bail',
    `--grep=${shellQuote(fullNamePattern(targets))}`,
  ]);
}

/** By file and function, since one node id that is missing would stop the whole run. */
function pytest(program: Program, targets: Target[]): string | undefined {
  const options = optionsOf(program, {
    skip: 1,
    switches:
      /^(-[qvxsl]+|-[a-zA-Z].+|--(quiet|verbose|exitfirst|strict.*|doctest-modules|disable-.*|no-.*|showlocals))$/,
    dropped: /^(-[kx]|--(exitfirst|maxfail|lf|last-failed|cov.*))$/,
  });
  const functions = unique(targets.map(({ titles }) => titles.at(-1)?.replace(/\[.*/s, '') ?? ''));
  const filter = functions.every((name) => /^\w+$/.test(name))
    ? ['-k', shellQuote(functions.join(' or '))]
    : [];
  const reporting = ['-rfEp', '--maxfail=0', '--continue-on-collection-errors'];
  return withExisting(
    filesOf(program, targets),
    commandOf(program, 1, [...options, ...reporting, ...filter]),
  );
}

/** A filter without a wildcard is any part of a test's dotted name. */
function unittest(program: Program, targets: Target[]): string {
  const args = withoutOptions(program, 1, /^-k$/, /^(-[fq]|--(failfast|quiet))$/);
  const filters = unique(targets.map(({ titles }) => titles.join('.'))).flatMap((name) => [
    '-k',
    shellQuote(name),
  ]);
  // Alone, `unittest` discovers its tests, and it takes the options on either side of their names.
  return commandOf(program, 1, [...args, '-v', ...filters]);
}

/** By file, because an example's line moves, and one without a description can't be picked by name. */
function rspec(program: Program, targets: Target[]): string | undefined {
  const options = optionsOf(program, {
    skip: 1,
    switches: /^(-[bcw]|-[a-zA-Z].+|--(backtrace|(force-)?colou?r|warnings|fail-fast|no-.*))$/,
    dropped: /^(-[eEpP]|--(example.*|(no-)?profile|pattern|fail-fast))$/,
  });
  return withExisting(
    filesOf(program, targets),
    commandOf(program, 1, [...options, '--no-fail-fast', `--profile=${MAX_TESTS}`]),
  );
}

function go(program: Program, targets: Target[]): string | undefined {
  const packages = unique(targets.map(({ group }) => group ?? ''));
  if (!packages.every((path) => /^\w/.test(path) && path !== 'command-line-arguments')) return undefined;
  if (program.words.includes('-args')) return undefined;
  const options = optionsOf(program, {
    skip: 2,
    switches: /^--?(v|race|short|cover|json|failfast|trimpath|benchmem|fullpath)$/,
    dropped: /^--?(v|run|count|json|failfast|cover.*)$/,
  });
  const names = unique(targets.map(({ titles }) => escapeRegExp(titles[0] ?? '')));
  const filter = hasWholeFile(targets) ? [] : ['-run', shellQuote(`^(${names.join('|')})$`)];
  return commandOf(program, 2, [...options, '-v', '-count=1', ...filter, ...packages.map(shellQuote)]);
}

function cargo(program: Program, targets: Target[]): string | undefined {
  const filters = unique(targets.flatMap((target) => target.filters ?? []));
  if (hasWholeFile(targets) || filters.some((filter) => filter.startsWith('-'))) return undefined;
  const skip = program.words[1]?.startsWith('+') ? 3 : 2;
  const options = optionsOf(program, {
    skip,
    switches:
      /^(-[qvr]|--(quiet|verbose|release|workspace|all.*|no-.*|lib|bins|tests|doc|examples|locked|offline|frozen))$/,
    dropped: /^--no-fail-fast$/,
  });
  const harness =
    program.words.join(' ').match(/(?<= -- (?:.* )?)--((include-)?ignored|test-threads[= ]\d+)/g) ?? [];
  return commandOf(program, skip, [
    ...options,
    '--no-fail-fast',
    '--',
    ...harness,
    '--format=pretty',
    ...filters.map(shellQuote),
  ]);
}

function ctest(program: Program, targets: Target[]): string {
  const args = withoutOptions(program, 1, /^(-R|--tests-regex)$/, /^--(stop-on-failure|rerun-failed)$/);
  const names = unique(targets.map(({ titles }) => escapeRegExp(titles.join(''))));
  return commandOf(program, 1, [...args, '-R', shellQuote(`^(${names.join('|')})$`)]);
}

/** By class, because a report may give a method's display name. */
function maven(program: Program, targets: Target[]): string | undefined {
  const classes = unique(targets.map(({ titles }) => titles[0] ?? ''));
  // Later phases would run, install or deploy far more than these tests.
  if (!program.words.includes('test') || !classes.every((name) => /^[\w.$]+$/.test(name))) return undefined;
  const args = withoutOptions(program, 1, /^-Dtest$/, /^(verify|package|install|deploy)$/);
  return commandOf(program, 1, [
    ...args,
    shellQuote(`-Dtest=${classes.join(',')}`),
    '-Dsurefire.failIfNoSpecifiedTests=false',
  ]);
}

/** Matches a test, or all in a suite. Runners join titles with a space, and a title may hold what we split them at. */
function fullNamePattern(targets: Target[]): string {
  const names = unique(targets.map(({ titles }) => titles.map(escapeRegExp).join('(?: [>›])? ')));
  return `^ ?(?:${names.join('|')})(?: |$)`;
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
