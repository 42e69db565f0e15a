import { posix } from 'node:path';
import picomatch from 'picomatch';
import { shellQuote } from '../../../base/text.js';
import { justfileAsMakefile, targetsOf } from './makefile.js';
import { lineOfKey, scriptsOf } from './manifest.js';

/** The files of one commit. */
export interface CommitFiles {
  read(path: string): Promise<string | undefined>;
  /** The names of the files in a folder. */
  list?(folder: string): Promise<string[]>;
  /** Folders of the packages that the diff touched, which a command for all workspaces may run in. */
  workspaces: string[];
}

/** A piece of shell that a gate runs, and where it is written. */
export interface GateScript {
  text: string;
  path: string;
  /** Of the script or target, where its file holds several. */
  name?: string;
  line: number;
  folder: string;
  isIgnored?: boolean;
  stopsOnError?: boolean;
}

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|make|sh|bash|node|python3?)( |$)/;
const FOLDER_FLAG = /^(-C|--prefix|--dir|--cwd|--directory)$/;
const FLAG_WITH_VALUE = /^(-[CfFw]|--(prefix|dir|cwd|directory|filter|workspace))$/;
const WORKSPACE_FLAG = /^(-r|-w|-F|-ws|--recursive|--filter|--workspaces?|workspaces?)(=|$)/;

/** The scripts that a command runs, as `npm test` does. Undefined if it is a program, with nothing more to follow. */
export async function calleesOf(
  words: string[],
  folder: string,
  tree: CommitFiles,
): Promise<GateScript[] | undefined> {
  const [program = '', ...rest] = words;
  const args = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const names = args.filter(
    (word, index) => !word.startsWith('-') && !FLAG_WITH_VALUE.test(args[index - 1] ?? ''),
  );
  const argumentOf = (flag: RegExp): string | undefined =>
    args.find((_, index) => flag.test(args[index - 1] ?? ''));
  const within = posix.join(folder, argumentOf(FOLDER_FLAG) ?? '.');

  if (/^(npm|pnpm|yarn|bun|turbo|lerna)$/.test(program) || (program === 'node' && args[0] === '--run')) {
    const isForWorkspaces = /turbo|lerna/.test(program) || args.some((word) => WORKSPACE_FLAG.test(word));
    const [name = ''] = names
      .slice(names[0] === 'workspace' ? 2 : 0)
      .filter((word) => !/^(run(-script)?|workspaces|foreach)$/.test(word));
    const passed = program === 'npm' ? rest.slice(args.length + 1) : rest.slice(rest.indexOf(name) + 1);
    const folders = isForWorkspaces ? tree.workspaces : [within];
    const found = await Promise.all(
      folders.map((each) => packageScripts(name === 't' ? 'test' : name, passed, each, tree)),
    );
    const namesScript = program === 'npm' && /^(run|run-script|test|t)$/.test(names[0] ?? '');
    return found.flat().length > 0 || isForWorkspaces || namesScript ? found.flat() : undefined;
  }
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) {
    return (await Promise.all(names.map((name) => packageScripts(name, [], folder, tree)))).flat();
  }
  if (/^(g?make|just)$/.test(program)) {
    const goals = names.filter((name) => !/=|^\d+$/.test(name));
    const file = argumentOf(/^-f$/);
    const usual =
      program === 'just' ? ['justfile', 'Justfile', '.justfile'] : ['GNUmakefile', 'makefile', 'Makefile'];
    return makeRecipes(goals, file ? [file] : usual, within, tree);
  }
  if (!/^((ba|da|z)?sh|source|\.)$/.test(program)) {
    return program.includes('/') ? shellFile(program, folder, tree, false) : undefined;
  }
  // `pipefail` in `bash -eo pipefail check.sh` is no file.
  const [operand] = names.filter((name) => !/^-\w*o$/.test(args[args.indexOf(name) - 1] ?? ''));
  if (operand === undefined) return undefined;
  const isInline = /^-\w*c\w*$/.test(args[args.indexOf(operand) - 1] ?? '');
  const scripts = isInline
    ? [{ text: operand, path: '', line: 1, folder }]
    : await shellFile(operand, folder, tree, true);
  return scripts?.map((script) => ({ ...script, stopsOnError: args.some((word) => /^-\w*e/.test(word)) }));
}

export function isShell(path: string, text: string): boolean {
  return /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|da|z)?sh\b/.test(text);
}

/** The commands that a program such as `nyc` or `concurrently` is given to run. */
export function wrappedScripts(words: string[], folder: string): GateScript[] {
  const args = words.slice(1);
  const start = args.findIndex(
    (word, index) => RUNS_SCRIPTS.test(word) && !word.includes(' ') && index < args.length - 1,
  );
  const quoted = args
    .map((word) => word.replace(/^npm:/, 'npm run '))
    .filter((word) => RUNS_SCRIPTS.test(word) && word.includes(' '));
  const texts = start < 0 ? quoted : [args.slice(start).map(shellQuote).join(' ')];
  return texts.map((text) => ({ text, path: '', line: 1, folder }));
}

/** A shell runs a file with no `#!` line itself. */
function isBareScript(path: string, text: string): boolean {
  return posix.extname(path) === '' && !text.startsWith('#!') && !text.includes('\0');
}

async function packageScripts(
  pattern: string,
  passed: string[],
  folder: string,
  tree: CommitFiles,
): Promise<GateScript[]> {
  const path = posix.join(folder, 'package.json');
  const manifest = (await tree.read(path)) ?? '';
  const scripts = scriptsOf(manifest);
  const script = (name: string, args: string[] = []): GateScript[] => {
    const text = scripts.get(name);
    if (text === undefined) return [];
    return [
      { text: [text, ...args].join(' '), path, name, line: lineOfKey(manifest, 'scripts', name), folder },
    ];
  };
  return [...scripts.keys()]
    .filter((name) => name === pattern || (pattern.includes('*') && picomatch.isMatch(name, pattern)))
    .flatMap((name) => [...script(`pre${name}`), ...script(name, passed), ...script(`post${name}`)]);
}

async function makeRecipes(
  goals: string[],
  files: string[],
  folder: string,
  tree: CommitFiles,
): Promise<GateScript[] | undefined> {
  for (const name of files) {
    const path = posix.join(folder, name);
    const makefile = await tree.read(path);
    if (makefile === undefined) continue;
    const parts = [{ path, text: /justfile$/i.test(name) ? justfileAsMakefile(makefile) : makefile }];
    for (const included of makefile
      .match(/(?<=^[-s]?include\s).*/gm)
      ?.flatMap((line) => line.trim().split(/\s+/)) ?? []) {
      const includedPath = posix.join(folder, included);
      parts.push({ path: includedPath, text: (await tree.read(includedPath)) ?? '' });
    }
    const targets = targetsOf(parts.map(({ text }) => text).join('\n'));
    const wanted = new Set(
      goals.length > 0 ? goals : [...targets.keys()].filter((each) => !/^\.|%/.test(each)).slice(0, 1),
    );
    // Iterating a Set also visits entries added meanwhile, so this finds indirect prerequisites too.
    for (const goal of wanted) for (const next of targets.get(goal)?.prerequisites ?? []) wanted.add(next);
    const recipes = [...wanted].flatMap((goal) =>
      (targets.get(goal)?.recipe ?? []).map(({ script, line, isIgnored }) => ({
        text: script,
        name: goal,
        ...placeOfLine(parts, line),
        folder,
        isIgnored,
      })),
    );
    // A file with no recipe that is run may still set the variables, so each is listed as an empty script.
    return [...recipes, ...parts.map(({ path }) => ({ text: '', path, name: '', line: 1, folder }))];
  }
  return undefined;
}

/** Where a line of the joined parts is written. */
function placeOfLine(
  parts: { path: string; text: string }[],
  joinedLine: number,
): { path: string; line: number } {
  let line = joinedLine;
  for (const { path, text } of parts) {
    const length = text.split('\n').length;
    if (line <= length) return { path, line };
    line -= length;
  }
  return { path: '', line };
}

async function shellFile(
  name: string,
  folder: string,
  tree: CommitFiles,
  isKnownShell: boolean,
): Promise<GateScript[] | undefined> {
  const path = posix.join(folder, name);
  const text = await tree.read(path);
  if (!isKnownShell && /^#!\S*(?:env +)?\b(true|echo)\b/.test(text ?? ''))
    return [{ text: '', path, line: 1, folder }];
  return text !== undefined && (isKnownShell || isShell(path, text) || isBareScript(path, text))
    ? [{ text, path, line: 1, folder }]
    : undefined;
}
