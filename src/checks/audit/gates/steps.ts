import { posix } from 'node:path';
import { type CommitFiles, calleesOf, type GateScript } from './callees.js';
import { canCheckCode } from './programs.js';
import { commandsOf } from './shell.js';

/** A program that a gate runs in the end, after following every script that leads to it. */
export interface GateStep {
  words: string[];
  folder: string;
  isIgnored: boolean;
  /** The script lines that lead to the program, the innermost last. Empty if the gate's own line names it. */
  callSites: { path: string; line: number }[];
}

const MAX_DEPTH = 8;
const MAX_SCRIPTS = 500;

export async function stepsOf(gates: string[], tree: CommitFiles): Promise<GateStep[]> {
  const steps: GateStep[] = [];
  let scriptsLeft = MAX_SCRIPTS;

  const follow = async (script: GateScript, outer: GateStep['callSites']): Promise<void> => {
    let { folder } = script;
    for (const { words, lineOffset, ...command } of commandsOf(script.text, script.stopsOnError)) {
      if (words[0] === 'cd' && /^[\w./-]+$/.test(words[1] ?? '')) folder = posix.join(folder, words[1] ?? '');
      if (!canCheckCode(words)) continue;
      const isIgnored = command.isIgnored || script.isIgnored === true;
      const callSites =
        script.path === '' ? outer : [...outer, { path: script.path, line: script.line + lineOffset }];
      const callees =
        outer.length < MAX_DEPTH && scriptsLeft > 0 ? await calleesOf(words, folder, tree) : undefined;
      if (!callees) steps.push({ words, folder, isIgnored, callSites });
      scriptsLeft -= callees?.length ?? 0;
      for (const callee of callees ?? [])
        await follow({ ...callee, isIgnored: isIgnored || callee.isIgnored }, callSites);
    }
  };
  for (const text of gates) await follow({ text, path: '', line: 1, folder: '.' }, []);
  return steps;
}
