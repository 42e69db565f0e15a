import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { shellQuote } from '../../../base/text.js';
import { targetsOf } from '../../audit/gates/makefile.js';
import { scriptsOf } from '../../audit/gates/manifest.js';
import { readSmallFile } from './project-files.js';
import { workspacesOf } from './workspaces.js';

/** The shell that a command such as `npm test` runs. */
export interface Callee {
  /** In the order that they run. Each has a shell of its own. */
  scripts: { text: string; folder: string }[];
  /** `package` scripts find programs in `node_modules/.bin`. `orchestrated` ones also depend on tasks not listed here. */
  kind: 'package' | 'orchestrated' | 'shell';
  /** Whether the scripts may run side by side, go on after one has failed, or be joined by others. */
  isFanOut: boolean;
  /** Whether the text may differ from what runs, as a makefile's does when it uses more than plain variables. */
  isApproximate?: boolean;
}

export interface Invocation {
  words: readonly string[];
  /** The same words as they were written, with their quotes. */
  sources: readonly string[];
  root: string;
  folder: string;
}

const FOLDER_FLAG = /^(-C|--prefix|--dir|--cwd|--directory)$/;
const WORKSPACE_FLAG = /^(-w|-F|--workspace|--filter|--scope)$/;
const FLAG_WITH_VALUE =
  /^(-[CfFw]|--(prefix|dir|cwd|directory|filter|workspace|scope|loglevel|concurrency))$/;
const ALL_WORKSPACES = /^(-r|-ws|--recursive|--workspaces|workspaces)$/;

/** Undefined if the command is a program, with nothing more to follow. */
export function calleeOf(call: Invocation): Callee | undefined {
  const [program = '', ...args] = call.words;
  if (/^(npm|pnpm|yarn|bun|turbo|lerna|nx)$/.test(program)) return packageManagerCallee(call);
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) {
    const named = namesIn(args).map((name) => packageScripts(call.root, call.folder, name, []));
    if (named.some((scripts) => scripts.length === 0)) return undefined;
    const scripts = named.flat();
    return {
      scripts,
      kind: 'package',
      isFanOut: program === 'run-p' || args.some((arg) => /^-(?!s$|-silent)/.test(arg)),
    };
  }
  if (/^g?make$/.test(program)) return makeCallee(call);
  return shellCallee(call);
}

function packageManagerCallee({ words, sources, root, folder }: Invocation): Callee | undefined {
  const [program = '', ...rest] = words;
  const own = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const names = namesIn(own);
  if (program === 'bun' && names[0] !== 'run') return undefined;
  // A script may share its name with one of the manager's own commands.
  if (
    program === 'npm'
      ? !/^(run|run-script|test|t)$/.test(names[0] ?? '')
      : /^(install|i|ci)$/.test(names[0] ?? '')
  )
    return undefined;
  const isOrchestrated = /turbo|lerna|nx/.test(program);
  const chosen = names[0] === 'workspace' ? names.splice(0, 2).slice(1) : valuesOf(own, WORKSPACE_FLAG);
  const tasks = names.filter((word) => !/^(run(-script|-many)?|affected|workspaces|foreach)$/.test(word));
  const [task = ''] = tasks;
  const passed = sources.slice(
    program === 'npm' || isOrchestrated ? own.length + 2 : words.indexOf(task) + 1,
  );
  const within = posix.join(folder, valuesOf(own, FOLDER_FLAG)[0] ?? '.');
  const isForAll = isOrchestrated || own.some((word) => ALL_WORKSPACES.test(word));
  const folders = isForAll || chosen.length > 0 ? workspaceFolders(root, within, chosen) : [within];
  const scripts = folders.flatMap((each) =>
    (isOrchestrated ? tasks : [task === 't' ? 'test' : task]).flatMap((name) =>
      packageScripts(root, each, name, passed[0] === '--' ? passed.slice(1) : passed),
    ),
  );
  if (scripts.length === 0) return undefined;
  return {
    scripts,
    kind: isOrchestrated ? 'orchestrated' : 'package',
    isFanOut: isOrchestrated || folders.length > 1,
  };
}

/** All of them where the filter is one that we can't follow. */
function workspaceFolders(root: string, within: string, chosen: string[]): string[] {
  const all = workspacesOf(root, within);
  const matching = all.filter(({ name, folder }) =>
    chosen.some((each) => each === name || posix.join(within, each) === folder),
  );
  return (matching.length === chosen.length && chosen.length > 0 ? matching : all).map(
    ({ folder }) => folder,
  );
}

function packageScripts(
  root: string,
  folder: string,
  pattern: string,
  passed: readonly string[],
): Callee['scripts'] {
  const scripts = scriptsOf(readSmallFile(join(root, folder, 'package.json')));
  const script = (name: string, args: readonly string[] = []): Callee['scripts'] =>
    scripts.has(name) ? [{ text: [scripts.get(name), ...args].join(' '), folder }] : [];
  return [...scripts.keys()]
    .filter((name) => name === pattern || (pattern.includes('*') && picomatch.isMatch(name, pattern)))
    .flatMap((name) => [...script(`pre${name}`), ...script(name, passed), ...script(`post${name}`)]);
}

function makeCallee({ words: [, ...args], root, folder }: Invocation): Callee | undefined {
  const within = posix.join(folder, valuesOf(args, FOLDER_FLAG)[0] ?? '.');
  const makefile = [...valuesOf(args, /^-f$/), 'GNUmakefile', 'makefile', 'Makefile']
    .map((name) => readSmallFile(join(root, within, name)))
    .find((text) => text !== undefined);
  if (makefile === undefined) return undefined;
  const targets = targetsOf(makefile);
  const goals = namesIn(args).filter((name) => !/=|^\d+$/.test(name));
  if (goals.length === 0)
    goals.push(...[...targets.keys()].filter((each) => !/^\.|%/.test(each)).slice(0, 1));
  if (!goals.every((goal) => targets.has(goal))) return undefined;

  const seen = new Set<string>();
  const recipeOf = (goal: string): string[] => {
    const target = targets.get(goal);
    if (seen.has(goal)) return [];
    seen.add(goal);
    // Some rule that we can't see makes it.
    if (!target) return existsSync(join(root, within, goal)) ? [] : [`make ${shellQuote(goal)}`];
    const own = target.recipe.map(({ script, isIgnored }) => (isIgnored ? `${script} || true` : script));
    return [...target.prerequisites.flatMap(recipeOf), ...own];
  };
  const texts = goals.flatMap(recipeOf);
  return {
    scripts: texts.map((text) => ({ text, folder: within })),
    kind: 'shell',
    isFanOut:
      /^-?include\b|^[\w.-]+::/m.test(makefile) ||
      args.some((arg) => /^(-[jk]|--jobs|--keep-going)/.test(arg)),
    isApproximate:
      texts.some((text) => text.includes('$')) ||
      args.some((arg) => arg.includes('=')) ||
      /^(-?include|export|ifn?(eq|def))\b|%.*:/m.test(makefile),
  };
}

function shellCallee({ words: [program = '', ...args], root, folder }: Invocation): Callee | undefined {
  const isShell = /^(ba|da|z)?sh$/.test(program);
  const [first] = namesIn(args);
  if (isShell && first !== undefined && args.some((arg) => /^-\w*c$/.test(arg))) {
    return {
      scripts: [{ text: first, folder }],
      kind: 'shell',
      isFanOut: false,
      isApproximate: program !== 'sh',
    };
  }
  const path = isShell ? first : program;
  if (path === undefined || !(isShell || path.includes('/'))) return undefined;
  const text = readSmallFile(join(root, folder, path));
  if (text === undefined || !(isShell || /^#!.*\b(ba|da|z)?sh\b/.test(text))) return undefined;
  // Its arguments, its own path and bash's extensions would be lost in another shell.
  const isApproximate = /\$\{?[\d@*#]|BASH|pipefail|\[\[|\bsource\b/.test(text);
  return { scripts: [{ text, folder }], kind: 'shell', isFanOut: false, isApproximate };
}

function namesIn(args: readonly string[]): string[] {
  return args.filter((word, at) => !word.startsWith('-') && !FLAG_WITH_VALUE.test(args[at - 1] ?? ''));
}

function valuesOf(args: readonly string[], flag: RegExp): string[] {
  return args.flatMap((word, at) => {
    const [name = '', ...value] = word.split('=');
    if (!flag.test(name)) return [];
    return value.length > 0 ? [value.join('=')] : args.slice(at + 1, at + 2);
  });
}
