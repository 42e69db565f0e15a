import { posix } from 'node:path';
import {
  type CommitFiles,
  calleesOf,
  type GateScript,
  wrappedScripts,
} from '../../checks/audit/gates/callees.js';
import { fieldsOf } from '../../checks/audit/gates/manifest.js';
import { commandsOf } from '../../checks/audit/gates/shell.js';
import { asList, isMapping } from '../yaml-file.js';
import { CHECKS, type Effect, FORBIDDEN } from './effect.js';
import { programName, withoutLaunchers } from './launchers.js';
import { effectOfProgram } from './programs.js';
import { effectByNames, NAMES_NO_TASK, TASK_RUNNER } from './tasks.js';

/** One command that a script leads to. */
export interface Traced {
  effect: Effect;
  /** From the program's bare name on. */
  words: string[];
  /** It is, or is called by, a script, target or file of the project. */
  isOwn?: boolean;
  /** Its failure would not fail the script. */
  isIgnored?: boolean;
}

const MAX_DEPTH = 10;
const MAX_SCRIPTS = 3000;

const INTERPRETER = /^(node|tsx|ts-node|zx|bun|ruby|perl|(ba|da|z)?sh|source|\.)$/;
/** A command line in a script that is not shell, as one string or as a list of words. */
const PUBLISHING_CALL =
  /\b((npm|pnpm|yarn|cargo|poetry|uv|changeset)\W{1,6}publish|(git|docker|gem)\W{1,6}push|twine\W{1,6}upload|gh\W{1,6}release)\b/;

/** Every command that a script runs, through package scripts, make targets and shell files. */
export function traceScript(script: string, folder: string, files: CommitFiles): Promise<Traced[]> {
  let scriptsLeft = MAX_SCRIPTS;

  const inScripts = async (scripts: GateScript[], outer: string[]): Promise<Traced[]> => {
    const traced: Traced[] = [];
    for (const { text, folder: start } of scripts) {
      const key = `${start}\0${text}`;
      if (outer.includes(key)) continue;
      if (outer.length >= MAX_DEPTH || --scriptsLeft < 0)
        return [...traced, { effect: 'unknown', words: [text] }];
      let current = start;
      for (const { words, isIgnored } of commandsOf(text, true)) {
        if (words[0] === 'cd' && /^[\w./-]+$/.test(words[1] ?? ''))
          current = posix.join(current, words[1] ?? '');
        const found = await inCommand(withoutLaunchers(words), current, [...outer, key]);
        traced.push(...found.map((each) => ({ ...each, isIgnored: outer.length === 0 && isIgnored })));
      }
    }
    return traced;
  };

  const inCommand = async (given: string[], cwd: string, outer: string[]): Promise<Traced[]> => {
    const [first, ...args] = given.map((word) => word.replace(/^(\$\{?\w+\}?|\$\(.*\))\//, './'));
    if (first === undefined) return [];
    const words = [programName(first), ...args];
    const isFile = first.includes('/') && !/^(gradlew|mvnw|configure)$/.test(words[0] ?? '');
    const called = isFile ? await calleesOf([first, ...args], cwd, files) : undefined;
    const known = called ? undefined : effectOfProgram(words);
    const written = /^(rm|rimraf|mv|mkdir)$/.test(words[0] ?? '') ? given.slice(1) : given.slice(-1);
    const leavesProject = written.some((path) => isOutside(path) || posix.join(cwd, path).startsWith('..'));
    if (known) return [{ effect: known === 'prepare' && leavesProject ? 'machine' : known, words }];

    const callees =
      called ??
      (await composerScripts(words, cwd, files)) ??
      (await workspaceOrOwnCallees(words, cwd, files)) ??
      wrappedScripts(words, cwd);
    const inner = await inScripts(callees, outer);
    const file = INTERPRETER.test(words[0] ?? '')
      ? args.find((word) => !word.startsWith('-') && /[./]/.test(word))
      : first;
    const source = file === undefined ? undefined : await files.read(posix.join(cwd, file));
    if (source !== undefined && callees.length === 0 && PUBLISHING_CALL.test(source))
      return [{ effect: 'publish', words }];

    const isOwn = source !== undefined || TASK_RUNNER.test(words[0] ?? '');
    const named = effectByNames(
      words,
      source === undefined ? undefined : file,
      inner.map(({ effect }) => effect),
    );
    if (
      named === undefined &&
      inner.length === 0 &&
      /^(pnpm|yarn|bun)$/.test(words[0] ?? '') &&
      args.length > 0
    ) {
      // These run an installed program where no script has the name.
      const program = args.findIndex(
        (word, at) => !/^(-|run$|exec$|workspace$)/.test(word) && !NAMES_NO_TASK.test(args[at - 1] ?? ''),
      );
      if (program >= 0)
        return [
          { effect: 'nothing', words },
          ...(await inCommand(withoutLaunchers(args.slice(program)), cwd, outer)),
        ];
    }
    return withName(named, words, inner).map((each) => ({ ...each, isOwn: isOwn || each.isOwn }));
  };

  return inScripts([{ text: script, path: '', line: 1, folder }], []);
}

/** Whether a path is in the home folder or the system's. */
export function isOutside(path = ''): boolean {
  return /^(~|\$\{?HOME\b|\/(?!tmp\b|dev\/))/.test(path);
}

export function forbiddenIn(
  traced: Traced[],
): { effect: Effect; reason: string; command: string } | undefined {
  for (const [effect, reason] of FORBIDDEN) {
    const found = traced.find((each) => each.effect === effect);
    if (found) return { effect, reason, command: found.words.join(' ') };
  }
  return undefined;
}

/** A name that says "test" vouches for the unknown commands behind it, but never for a forbidden one. */
function withName(named: Effect | undefined, words: string[], inner: Traced[]): Traced[] {
  if (named === undefined) return [{ effect: inner.length > 0 ? 'nothing' : 'unknown', words }, ...inner];
  if (FORBIDDEN.has(named)) return [{ effect: named, words }];
  const isVague = ({ effect }: Traced): boolean => effect === 'unknown' || effect === 'upgrade';
  const hasCheck = inner.some(({ effect }) => CHECKS.some((check) => check === effect));
  // A build often checks the types on its way.
  const parts = inner.map(
    (each): Traced => (named === 'build' && each.effect === 'lint' ? { ...each, effect: named } : each),
  );
  if (hasCheck && !inner.some(isVague)) return [{ effect: 'nothing', words }, ...parts];
  return [
    { effect: named, words },
    ...parts.map((each): Traced => (isVague(each) ? { ...each, effect: 'nothing' } : each)),
  ];
}

/** A task runner such as turbo is given several scripts at once, and the audit's reader follows only the first. */
async function workspaceOrOwnCallees(
  words: string[],
  folder: string,
  files: CommitFiles,
): Promise<GateScript[] | undefined> {
  const [program = '', ...args] = words;
  if (!/^(turbo|nx)$/.test(program)) return calleesOf(words, folder, files);
  const tasks = args.flatMap((word) => word.replace(/^--targets?=/, '').split(','));
  const members = { ...files, workspaces: files.workspaces.filter((each) => each !== folder) };
  const found = await Promise.all(tasks.map((task) => calleesOf(['turbo', 'run', task], folder, members)));
  return found.flatMap((scripts) => scripts ?? []);
}

async function composerScripts(
  [program, ...args]: string[],
  folder: string,
  files: CommitFiles,
): Promise<GateScript[] | undefined> {
  if (program !== 'composer') return undefined;
  const path = posix.join(folder, 'composer.json');
  const { scripts } = fieldsOf(await files.read(path));
  const name = args.find((word) => !/^(-|run(-script)?$)/.test(word)) ?? '';
  return asList(isMapping(scripts) && scripts[name])
    .filter((text) => typeof text === 'string')
    .map((text) => ({
      text: text.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer '),
      path,
      line: 1,
      folder,
    }));
}
