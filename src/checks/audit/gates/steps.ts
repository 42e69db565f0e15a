import { posix } from 'node:path';
import { calleesOf, type Script, type Tree } from './callees.js';
import { canCheckCode } from './programs.js';
import { commandsOf } from './shell.js';

/** A program that a gate comes down to, once every script on the way is opened. */
export interface Step {
  words: string[];
  folder: string;
  isIgnored: boolean;
  /** The places on the way to it, the innermost last. Empty if the gate's own line names it. */
  trail: { path: string; line: number }[];
}

const MAX_DEPTH = 8;
const MAX_SCRIPTS = 500;

export async function stepsOf(gates: string[], tree: Tree): Promise<Step[]> {
  const steps: Step[] = [];
  let scriptsLeft = MAX_SCRIPTS;

  const follow = async (script: Script, outer: Step['trail']): Promise<void> => {
    let { folder } = script;
    for (const { words, lineOffset, ...command } of commandsOf(script.text, script.stopsOnError)) {
      if (words[0] === 'cd' && /^[\w./-]+$/.test(words[1] ?? '')) folder = posix.join(folder, words[1] ?? '');
      if (!canCheckCode(words)) continue;
      const isIgnored = command.isIgnored || script.isIgnored === true;
      const trail =
        script.path === '' ? outer : [...outer, { path: script.path, line: script.line + lineOffset }];
      const callees =
        outer.length < MAX_DEPTH && scriptsLeft > 0 ? await calleesOf(words, folder, tree) : undefined;
      if (!callees) steps.push({ words, folder, isIgnored, trail });
      scriptsLeft -= callees?.length ?? 0;
      for (const callee of callees ?? [])
        await follow({ ...callee, isIgnored: isIgnored || callee.isIgnored }, trail);
    }
  };
  for (const text of gates) await follow({ text, path: '', line: 1, folder: '.' }, []);
  return steps;
}
