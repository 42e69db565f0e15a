import { posix } from 'node:path';
import { isUnder } from '../base/path-globs.js';
import type { Command } from './command.js';
import { FORBIDDEN } from './commands/effect.js';
import { forbiddenIn } from './commands/trace.js';
import type { Surroundings } from './surroundings.js';

/** Whoever works on the project has these, so a gate is kept even if this PATH lacks one. */
const TOOLCHAIN =
  /^(npm|pnpm|yarn|bun|node|python3?|pip3?|uv|poetry|pdm|pipenv|make|cmake|ctest|ninja|mvn|gradlew?|cargo|go|dotnet|bundle|composer|php|git)$/;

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

function missingTool(
  { step, traced }: Command,
  earlier: Earlier[],
  { isInstalled }: Surroundings,
): string | undefined {
  const installed = earlier
    .filter(({ effect }) => effect === 'machine')
    .flatMap((each) => each.traced.flatMap(({ words }) => words.join(' ').split(/[\s/@=]/)));
  const absent = traced
    .map(({ words: [program = ''] }) => program)
    .find(
      (program) =>
        (step.isAction || installed.includes(program)) && !TOOLCHAIN.test(program) && !isInstalled(program),
    );
  return absent && `CI installs ${absent}, which is not on the PATH`;
}

function missingOutput(
  { piece, effect }: Command,
  earlier: Earlier[],
  { hasFolder }: Surroundings,
): string | undefined {
  const build = earlier.find(
    (each) => each.effect === 'build' && !each.step.refusal && each.refusal?.startsWith('only CI'),
  );
  if (build && (effect === 'build' || effect === 'test'))
    return `it follows a build that is left out: ${build.written.text}`;
  const isMade = earlier.some(
    (each) => !each.refusal && each.piece.text.includes(posix.basename(piece.folder)),
  );
  return hasFolder(piece.folder) || isMade ? undefined : `only CI has the folder ${piece.folder}`;
}
