import { posix } from 'node:path';
import { isUnder } from '../base/path-globs.js';
import type { CommitFiles } from '../checks/audit/gates/callees.js';
import { CHECKS, type Check, type Effect, FORBIDDEN } from './commands/effect.js';
import { effectOfName } from './commands/names.js';
import { forbiddenIn, type Traced, traceScript } from './commands/trace.js';
import { type Job, type LeftOut, originOf, type Step } from './job.js';
import { adapted } from './script/adapt.js';
import { type JobState, type Piece, splitStep } from './script/split.js';
import { locates } from './services.js';

/** What the choice of steps needs to know about the repository and the machine. */
export interface Surroundings {
  files: CommitFiles;
  /** The project's folder, from the repository's top. */
  home: string;
  hasFolder(path: string): boolean;
  isInstalled(program: string): boolean;
}

/** A command that is taken, with those that only serve it. */
export interface Taken {
  kind: Check | 'install';
  pieces: Piece[];
  traced: Traced[];
  origin: string;
}

export interface Selection {
  taken: Taken[];
  leftOut: LeftOut[];
  /** The variables that its commands got, those that locate a service included. */
  env: Record<string, string>;
}

/** Whoever works on the project has these, so a gate is kept even if this PATH lacks one. */
const TOOLCHAIN =
  /^(npm|pnpm|yarn|bun|node|python3?|pip3?|uv|poetry|pdm|pipenv|make|cmake|ctest|ninja|mvn|gradlew?|cargo|go|dotnet|bundle|composer|php|git)$/;
const UNKNOWN = 'it is not known to build, lint or test';

/** The installs and the checks of one job, in order, and why each other command is left out. */
export async function selectFrom(job: Job, surroundings: Surroundings): Promise<Selection> {
  const { files, home, hasFolder, isInstalled } = surroundings;
  const origin = originOf(job);
  const selection: Selection = { taken: [], leftOut: [], env: {} };
  const { taken, leftOut } = selection;
  const state: JobState = { env: {} };
  /** The words of the machine-wide installs, which name the tools that only CI may have. */
  const installedByCi = new Set<string>();
  let waiting: { piece: Piece; effect: Effect }[] = [];
  let last: Taken | undefined;
  let missingBuild: string | undefined;
  const leave = (what: string, reason: string): void => void leftOut.push({ origin, what, reason });
  const dropRewrites = (): void => {
    for (const { piece } of waiting.filter(({ effect }) => effect === 'rewrite'))
      leave(piece.text, 'it rewrites files, and nothing checks them');
    waiting = waiting.filter(({ effect }) => effect !== 'rewrite');
  };

  const refusalOf = (step: Step, piece: Piece, traced: Traced[], effect: Effect): string | undefined => {
    const forbidden = forbiddenIn(traced);
    if (forbidden)
      return traced.length > 1 ? `${forbidden.reason}, through ${forbidden.command}` : forbidden.reason;
    if (piece.writes === 'outside') return FORBIDDEN.get('machine');
    if (step.refusal ?? piece.refusal) return step.refusal ?? piece.refusal;
    if (!isUnderHome(piece.folder, home)) return "it runs outside the project's folder";
    if (effect === 'unknown') return UNKNOWN;
    if (effect === 'upgrade') return 'it changes the dependencies';
    if (traced.every((each) => each.isIgnored || each.effect === 'nothing') && effect !== 'prepare')
      return 'CI lets it fail';
    const absent = traced
      .map(({ words: [program = ''] }) => program)
      .find(
        (program) =>
          (step.isAction || installedByCi.has(program)) && !TOOLCHAIN.test(program) && !isInstalled(program),
      );
    if (absent) return `CI installs ${absent}, which is not on the PATH`;
    if (missingBuild && effect !== 'install' && effect !== 'lint')
      return `it follows a build that is left out: ${missingBuild}`;
    const isMade = [...taken.flatMap(({ pieces }) => pieces), ...waiting.map((each) => each.piece)].some(
      ({ text }) => text.includes(posix.basename(piece.folder)),
    );
    return hasFolder(piece.folder) || isMade ? undefined : `only CI has the folder ${piece.folder}`;
  };

  for (const step of job.steps) {
    if (step.isAction && step.refusal) {
      leave(step.script, step.refusal);
      continue;
    }
    for (const written of splitStep(step, state)) {
      const env = Object.entries(written.env).filter(
        ([name, value]) =>
          written.reads.includes(name) || !job.services.some((service) => locates(service, name, value)),
      );
      const piece = adapted({ ...written, env: Object.fromEntries(env) }, surroundings);
      const traced = piece.isUnreadable ? [] : await traceScript(piece.text, piece.folder, files);
      const effect = effectOf(piece, traced, step.label);
      if (effect === 'nothing') continue;
      const refusal = refusalOf(step, piece, traced, effect);
      if (refusal) {
        leave(written.text, refusal);
        for (const { words } of traced.filter((each) => each.effect === 'machine'))
          for (const word of words.join(' ').split(/[\s/@=]/)) installedByCi.add(word);
        if (effect === 'build' && !step.refusal && /^only CI/.test(refusal)) missingBuild ??= written.text;
        if (effect !== 'prepare') last = undefined;
        continue;
      }
      Object.assign(selection.env, written.env);
      if (effect === 'prepare' || effect === 'rewrite') {
        waiting.push({ piece, effect });
      } else if (effect === 'assert') {
        // A gate's edits are undone before the next one, so the comparison belongs in the gate that makes them.
        const pieces = [...waiting.map((each) => each.piece), piece];
        if (waiting.some((each) => each.effect === 'rewrite'))
          taken.push({ kind: 'lint', pieces, traced, origin });
        else if (last && last.kind !== 'install') last.pieces.push(...pieces);
        else leave(piece.text, 'it checks the result of no gate');
        waiting = [];
      } else {
        dropRewrites();
        const kind = CHECKS.find((check) => check === effect) ?? 'install';
        last = { kind, pieces: [...waiting.map((each) => each.piece), piece], traced, origin };
        taken.push(last);
        waiting = [];
      }
    }
  }
  dropRewrites();
  return selection;
}

/** What a command comes to as a whole. Its step's name may say what a script of the project's own is for. */
function effectOf(piece: Piece, traced: Traced[], label = ''): Effect {
  const has = (effect: Effect): boolean => traced.some((each) => each.effect === effect);
  if (forbiddenIn(traced) || piece.writes === 'outside' || piece.isUnreadable) return 'unknown';
  if (has('unknown')) {
    const named = effectOfName(label);
    const isVouched = traced.every(({ effect, isOwn }) => effect !== 'unknown' || isOwn);
    return (isVouched && CHECKS.find((check) => check === named)) || 'unknown';
  }
  if (has('rewrite') && has('assert')) return 'lint';
  const found = (['upgrade', ...CHECKS, 'pip', 'install', 'rewrite', 'assert', 'prepare'] as const).find(has);
  if (found === 'pip') return 'install';
  // A condition that only prints asserts nothing.
  if (found === 'assert' && traced.every(({ effect, isIgnored }) => effect === 'nothing' || isIgnored))
    return 'nothing';
  return found ?? (piece.writes ? 'prepare' : 'nothing');
}

function isUnderHome(folder: string, home: string): boolean {
  return home === '.' ? !/^(\.\.|\/|~)/.test(folder) : isUnder(folder, home);
}
