import { posix } from 'node:path';
import { isUnder } from '../base/path-globs.js';
import type { Command } from './command.js';
import { FORBIDDEN } from './commands/effect.js';
import { forbiddenIn } from './commands/trace.js';
import { IN_BACKGROUND } from './script/split.js';
import type { Surroundings } from './surroundings.js';

/** Whoever works on the project has these, so a gate is kept even if this PATH lacks one. */
export const TOOLCHAIN =
  /^(npm|npx|pnpm|yarn|bun|node|python3?|pip3?|uvx?|poetry|pdm|pipenv|make|cmake|ctest|ninja|mvn|gradlew?|cargo|go|dotnet|bundle|composer|php|git)$/;

const CARGO_PLUGIN = /^(hack|nextest|llvm-cov|tarpaulin|deny|machete)$/;

/** A command of the same job that came before, and why it was left out if it was. */
export type Earlier = Command & { refusal?: string };

/** Why a command is left out, if it is. */
export function refusalOf(
  command: Command,
  earlier: Earlier[],
  surroundings: Surroundings,
): string | undefined {
  const { step, piece, traced, effect } = command;
  const { home } = surroundings;
  const forbidden = FORBIDDEN.get(effect);
  const culprit = traced.length > 1 ? forbiddenIn(traced)?.command : undefined;
  if (forbidden)
    return culprit && !piece.text.startsWith(culprit.slice(0, 10))
      ? `${forbidden}, through ${culprit}`
      : forbidden;
  if (step.refusal ?? piece.refusal) return step.refusal ?? piece.refusal;
  if (home === '.' ? /^(\.\.|\/|~)/.test(piece.folder) : !isUnder(piece.folder, home))
    return "it runs outside the project's folder";
  if (effect === 'unknown') return 'it is not known to build, lint or test';
  if (effect === 'upgrade') return 'it changes the dependencies';
  if (effect !== 'prepare' && traced.every((each) => each.isIgnored || each.effect === 'nothing'))
    return 'CI lets it fail';
  return missingTool(command, earlier, surroundings) ?? missingOutput(command, earlier, surroundings);
}

/** A program that CI fetched for itself, or that its runner came with, and that this machine lacks. */
function missingTool(
  { step, piece, traced }: Command,
  earlier: Earlier[],
  { isInstalled, hasPath }: Surroundings,
): string | undefined {
  const fetched = earlier
    .filter(
      ({ effect, piece }) =>
        effect === 'machine' || (effect === 'unknown' && /\b(curl|wget)\b/.test(piece.text)),
    )
    .flatMap((each) => each.traced.flatMap(({ words }) => words.join(' ').split(/[\s/@=]/)));
  const absent = traced
    .flatMap(({ words: [program = '', subcommand = ''] }) => {
      if (program === 'cargo') return CARGO_PLUGIN.test(subcommand) ? `cargo-${subcommand}` : [];
      return (step.isAction || fetched.includes(program)) && !TOOLCHAIN.test(program) ? program : [];
    })
    .find((program) => !isInstalled(program) && !hasPath(posix.join(piece.folder, program)));
  return absent && `CI installs ${absent}, which is not on the PATH`;
}

/** What an earlier command that is left out would have made or chosen. */
function missingOutput(
  { piece, effect }: Command,
  earlier: Earlier[],
  { hasPath }: Surroundings,
): string | undefined {
  const firstTest = earlier.findIndex((each) => each.effect === 'test' && !each.refusal);
  const cause = earlier.find((each, at) => {
    if (each.step.refusal) return false;
    if (each.effect === 'toolchain')
      return each.piece.text.startsWith('rustup ') && !each.piece.text.includes(' target ');
    // The job's earlier tests do without it.
    if (changesConditions(each)) return firstTest >= 0 && at > firstTest && effect === 'test';
    // The job builds a second project against the installed one.
    if (each.effect === 'machine')
      return (
        /^(cmake|make|ninja) .*install/.test(each.piece.text) &&
        /^(cmake (?!--build)|ctest --build-and-test)/.test(piece.text)
      );
    return (
      each.effect === 'build' &&
      /^(only CI|it follows)/.test(each.refusal ?? '') &&
      (effect === 'build' || effect === 'test')
    );
  });
  if (cause) return `it follows a command that is left out: ${cause.written.text}`;
  const isMade = earlier.some(
    (each) =>
      !each.refusal &&
      !each.piece.text.startsWith('rm ') &&
      each.piece.text.includes(posix.basename(piece.folder)),
  );
  return hasPath(piece.folder) || isMade ? undefined : `only CI has the folder ${piece.folder}`;
}

/** Whether a command starts a server or changes the dependencies, for the tests after it. */
export function changesConditions({ effect, step, piece }: Command): boolean {
  return (
    !step.refusal &&
    (effect === 'upgrade' ||
      piece.refusal === IN_BACKGROUND ||
      (effect === 'container' && /\b(up|run|start)\b/.test(piece.text)))
  );
}
