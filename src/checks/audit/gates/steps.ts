import { posix } from 'node:path';
import { type CommitFiles, calleesOf, type GateScript, wrappedScripts } from './callees.js';
import { canCheckCode, isShellCheck } from './programs.js';
import { commandsOf } from './shell.js';

/** A program that a gate runs in the end, after following every script that leads to it. */
export interface GateStep {
  words: string[];
  folder: string;
  isIgnored: boolean;
  /** The script lines that lead to the program, the innermost last. Empty if the gate's own line names it. */
  callSites: { path: string; line: number }[];
}

/** A script, with all that it leads to. */
export interface TracedScript extends GateScript {
  steps: GateStep[];
  /** Whether anything in it can fail the gate: a program, or one of the shell's own tests. */
  canFail: boolean;
}

/** A gate's own line, and every script that it leads to. */
export interface TracedGate extends TracedScript {
  scripts: TracedScript[];
}

const MAX_DEPTH = 8;
const MAX_SCRIPTS = 500;

/** `$(dirname "$0")/` or `$ROOT/` at the start of a path. */
const COMPUTED_FOLDER = /^(?:\$\(.*\)|`.*`|\$\{.*\}|\$\w+)\//;

const OWN_FOLDER = /^\$\(dirname [^()]*(?:\$\{?0|BASH_SOURCE)[^()]*\)/;

export async function stepsOf(gates: string[], tree: CommitFiles): Promise<GateStep[]> {
  return (await traceGates(gates, tree)).flatMap(({ steps }) => steps);
}

export async function traceGates(gates: string[], tree: CommitFiles, folder = '.'): Promise<TracedGate[]> {
  let scriptsLeft = MAX_SCRIPTS;

  const follow = async (
    script: GateScript,
    outer: GateStep['callSites'],
    scripts: TracedScript[],
  ): Promise<TracedScript> => {
    const traced: TracedScript = { ...script, steps: [], canFail: false };
    let { folder } = script;
    for (const command of commandsOf(script.text, script.stopsOnError)) {
      const isIgnored = command.isIgnored || script.isIgnored === true;
      const [program, target = ''] = command.words;
      if (program === 'cd' && /^[\w./-]+$/.test(target)) folder = posix.join(folder, target);
      if (program === 'cd' && OWN_FOLDER.test(target))
        folder = posix.join(posix.dirname(script.path), target.replace(OWN_FOLDER, '.'));
      if (!isIgnored && isShellCheck(command.words)) traced.canFail = true;
      if (!canCheckCode(command.words)) continue;
      const words = await withKnownPaths(command.words, script.path, folder, tree);
      const callSites =
        script.path === ''
          ? outer
          : [...outer, { path: script.path, line: script.line + command.lineOffset }];
      const mayFollow = outer.length < MAX_DEPTH && scriptsLeft > 0;
      const callees = mayFollow ? await calleesOf(words, folder, tree) : undefined;
      if (!callees) {
        traced.steps.push({ words, folder, isIgnored, callSites });
        traced.canFail ||= !isIgnored;
      }
      const inners = callees ?? (mayFollow ? wrappedScripts(words, folder) : []);
      scriptsLeft -= inners.length;
      for (const callee of inners) {
        const inner = await follow(
          { ...callee, isIgnored: isIgnored || callee.isIgnored },
          callSites,
          scripts,
        );
        scripts.push(inner);
        traced.steps.push(...inner.steps);
        traced.canFail ||= inner.canFail;
      }
    }
    return traced;
  };

  const traced: TracedGate[] = [];
  for (const text of gates) {
    const scripts: TracedScript[] = [];
    traced.push({ ...(await follow({ text, path: '', line: 1, folder }, [], scripts)), scripts });
  }
  return traced;
}

/** A computed folder is nearly always the script's own or the repository's top, so the file is looked for in both. */
function withKnownPaths(
  words: string[],
  scriptPath: string,
  folder: string,
  tree: CommitFiles,
): Promise<string[]> {
  return Promise.all(
    words.map(async (word) => {
      if (!COMPUTED_FOLDER.test(word)) return word;
      for (const start of [posix.dirname(scriptPath), '.']) {
        const path = posix.join(start, word.replace(COMPUTED_FOLDER, ''));
        if ((await tree.read(path)) !== undefined) return `./${posix.relative(`/${folder}`, `/${path}`)}`;
      }
      return word;
    }),
  );
}
