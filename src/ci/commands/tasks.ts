import { posix } from 'node:path';
import { CHECKS, type Effect } from './effect.js';
import { effectOfName, isForSettingUp } from './names.js';

/** Programs whose arguments name tasks that the project defines. */
export const TASK_RUNNER =
  /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all2?|g?make|just|task|mage|composer|gradlew?|rake|rails|tox|nox|hatch|poe|invoke|gulp|grunt|sbt|mise)$/;
/** The word after one of these is a folder, a package or a task to skip. */
export const NAMES_NO_TASK =
  /^(-[CFfwxpj]|--(prefix|dir|cwd|directory|filter|workspace|exclude|projects?|base|head|scope)|workspace)$/;
const CHECKING_SUBCOMMAND = /^(test|lint|check|build|compile|generate|typecheck|analy[sz]e|validate)$/;

/**
 * What a command's names say that it does: those of its tasks, of the project's `file` that it runs, or of its
 * subcommand. `inner` is what its scripts were seen to do.
 */
export function effectByNames(
  [program = '', ...rest]: string[],
  file: string | undefined,
  inner: Effect[],
): Effect | undefined {
  const args = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  if (TASK_RUNNER.test(program)) return effectOfTasks(program, args, inner);
  const [subcommand = '', ...others] = args.filter((word) => /^[a-z][\w:-]*$/.test(word));
  // A later word that follows an option is its value, as in `cargo build --profile release`.
  const second = others.slice(0, 1).filter((word) => !args[args.indexOf(word) - 1]?.startsWith('-'));
  if (
    [program, posix.basename(file ?? ''), subcommand, ...second].some(
      (name) => effectOfName(name) === 'publish',
    )
  )
    return 'publish';
  if (file !== undefined) {
    const isAmongTests = /(^|\/)(tests?|spec)\//.test(file) && !isForSettingUp(file);
    return (
      firstCheck([posix.basename(file), subcommand].map(effectOfName)) ?? (isAmongTests ? 'test' : undefined)
    );
  }
  if (CHECKING_SUBCOMMAND.test(subcommand)) return effectOfName(subcommand);
  return /lint/.test(program) && program !== 'commitlint' ? 'lint' : undefined;
}

function effectOfTasks(program: string, args: string[], inner: Effect[]): Effect | undefined {
  const tasks = args
    .filter((_, at) => !NAMES_NO_TASK.test(args[at - 1] ?? ''))
    .map((word) => word.replace(/^--targets?=/, ''))
    .filter((word) => !/^-|=|^\d+$|^\$/.test(word));
  const effects = tasks.map(effectOfName);
  if (effects.includes('publish')) return 'publish';
  const isMake = /^g?make$/.test(program);
  const installsDependencies = inner.includes('install') || inner.includes('pip');
  if (isMake && tasks.includes('install') && !installsDependencies) return 'machine';
  // By their conventions, these run the tests.
  if (isMake && tasks.includes('check') && !inner.includes('lint')) return 'test';
  if (
    /^gradlew?$/.test(program) &&
    tasks.some((task) => /(^|:)(check|build)$/.test(task)) &&
    !/-x (test|check)\b/.test(args.join(' '))
  )
    return 'test';
  const named = firstCheck(effects);
  if (named || !tasks.every((task) => /^(all|default|run|r|run-parallel|py\S*|3\.\d+)$/.test(task)))
    return named;
  if (/^(tox|nox|rake)$/.test(program)) return 'test';
  return isMake && (!installsDependencies || inner.includes('unknown')) ? 'build' : undefined;
}

function firstCheck(effects: (Effect | undefined)[]): Effect | undefined {
  return [...CHECKS, 'rewrite' as const].find((effect) => effects.includes(effect));
}
