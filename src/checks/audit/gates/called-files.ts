import { posix } from 'node:path';
import type { FileChange } from '../diff.js';
import { isTestFile } from '../paths.js';
import type { CommitFiles } from './callees.js';
import { isConfiguration, settingsOfFile } from './configuration.js';
import type { GateStep } from './steps.js';

/** The changed files, scripts of the shell aside, that the gates run or load. */
export interface CalledFiles {
  /** Those that a step runs, as `node check.js` does. */
  programs: Set<string>;
  /** Those that a flag, a tool's settings or one of the programs names. */
  loaded: Set<string>;
}

const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|lua|Rscript|pwsh|java|go|awk)$/;
const LOADING_FLAG =
  /^(-[cfpr]|--?[\w-]*(require|import|loader|config|setup|preload|settings|rcfile|project|reporter|file|ignore-path)[\w-]*)$/i;
const LOADING_SETTING =
  /setup|require|import |preset|plugin|environment|runner|reporter|teardown|transform|resolver|extends|bootstrap|addopts|\bfile\b/i;
const PATH = /[\w.@/-]+/g;
const SOURCE_FOLDER = /^(src|lib|app)\//;
const MAX_FILES_READ = 30;

export async function calledFiles(
  steps: GateStep[],
  changes: FileChange[],
  tree: CommitFiles,
): Promise<CalledFiles> {
  const programs = new Set(steps.flatMap(programsOf));
  const named = new Set(steps.flatMap(namedByFlags));
  const settings = await settingsFiles(steps, tree);

  const commands = steps.map(({ words }) => words.join(' '));
  for (const path of [...new Set([...settings, ...named])].slice(0, MAX_FILES_READ)) {
    const lines = settingsOfFile(commands, path, (await tree.read(path)) ?? '', named.has(path));
    for (const { key, text } of lines.filter(({ key, text }) => LOADING_SETTING.test(`${key} ${text}`)))
      for (const each of pathsIn(text.replace(key, '').replaceAll('<rootDir>/', ''), posix.dirname(path)))
        named.add(each);
  }
  for (const path of [...programs].filter((each) => !isTestFile(each)).slice(0, MAX_FILES_READ)) {
    const folder = posix.dirname(path);
    const text = (await tree.read(path)) ?? '';
    // What a program names outside its own folder is what it checks, not how it checks.
    const isHelper = (each: string): boolean =>
      each.endsWith('.sh') || (folder !== '.' && each.startsWith(`${folder}/`) && !SOURCE_FOLDER.test(each));
    for (const each of [...pathsIn(text, folder), ...pathsIn(text, '.')].filter(isHelper)) named.add(each);
  }

  const paths = changes.filter(({ before }) => before).map(({ path }) => path);
  // An import may leave out the extension.
  const isNamed = (path: string): boolean =>
    named.has(path) || named.has(path.replace(/\.([cm]?[jt]s|py)$/, ''));
  return {
    programs: new Set(paths.filter((path) => programs.has(path))),
    loaded: new Set(paths.filter((path) => isNamed(path) && !isTestFile(path))),
  };
}

function programsOf({ words: [program = '', ...args], folder }: GateStep): string[] {
  const operands = args.filter(
    (word, index) => !word.startsWith('-') && word !== 'run' && !LOADING_FLAG.test(args[index - 1] ?? ''),
  );
  if (INTERPRETER.test(posix.basename(program)))
    return operands
      .slice(0, 1)
      .filter((word) => /[./]/.test(word))
      .map((word) => posix.join(folder, word));
  if (program.includes('/')) return [posix.join(folder, program)];
  // The launcher `python -m` has been taken off `tools.check`.
  return program.includes('.') ? [posix.join(folder, `${program.replaceAll('.', '/')}.py`)] : [];
}

function namedByFlags({ words, folder }: GateStep): string[] {
  const split = words.flatMap((word) => (word.startsWith('-') ? word.split('=', 2) : [word]));
  return split
    .filter((word, index) => LOADING_FLAG.test(split[index - 1] ?? '') && /^[\w.@/-]+$/.test(word))
    .map((word) => posix.join(folder, word));
}

async function settingsFiles(steps: GateStep[], tree: CommitFiles): Promise<string[]> {
  const paths: string[] = [];
  for (const folder of new Set(steps.map(({ folder }) => folder)))
    for (const name of (await tree.list?.(folder)) ?? [])
      if (isConfiguration(name)) paths.push(posix.join(folder, name));
  return paths;
}

function pathsIn(text: string, folder: string): string[] {
  return [...new Set(text.match(PATH))].map((word) => posix.join(folder, word));
}
