import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { launcherLength, runnerOf, type TestRunner } from './runners.js';
import { type Callee, calleeOf } from './scripts.js';

interface Written {
  /** The step as it was written. */
  text: string;
}

interface SimpleCommand extends Written {
  /** What comes before the program, as written: assignments, and a launcher such as `npx`. */
  lead: string;
  /** Where it runs, relative to the worktree's root. */
  folder: string;
}

export interface Program extends SimpleCommand {
  type: 'program';
  /** From the program on, without quotes. */
  words: string[];
  /** The same words as they were written. */
  sources: string[];
  runner: TestRunner | undefined;
}

/** A command that runs scripts of the project's, as `npm test` does. */
export interface Call extends SimpleCommand, Omit<Callee, 'scripts'> {
  type: 'call';
  scripts: { folder: string; steps: Step[] }[];
}

/** A subshell, or any syntax in which commands do not simply follow each other: a pipe, a loop, `||`. */
export interface Block extends Written {
  type: 'subshell' | 'other';
  steps: Step[];
}

export type Step = Program | Call | Block;

interface Shell {
  source: string;
  root: string;
  folder: string;
  depth: number;
  budget: { scriptsLeft: number };
}

const MAX_DEPTH = 8;
const MAX_SCRIPTS = 500;

/** What a shell line runs, in order, following package scripts, make targets and shell files. */
export function stepsOf(line: string, root: string): Step[] {
  return stepsInScript({ source: line, root, folder: '.', depth: 0, budget: { scriptsLeft: MAX_SCRIPTS } });
}

export function programsIn(steps: readonly Step[]): Program[] {
  return steps.flatMap((step) => (step.type === 'program' ? [step] : programsIn(stepsWithin(step))));
}

/** The commands that start one runner in one folder. */
export function commandsOf(programs: readonly Program[], runner: string, folder: string): Program[] {
  return programs.filter((program) => program.runner === runner && program.folder === folder);
}

export function stepsWithin(step: Call | Block): Step[] {
  return step.type === 'call' ? step.scripts.flatMap(({ steps }) => steps) : step.steps;
}

function stepsInScript(shell: Shell): Step[] {
  const script = parse(shell.source);
  const steps = stepsIn(script, shell);
  return script.errors?.length ? [{ type: 'other', text: shell.source, steps }] : steps;
}

function stepsIn(node: SyntaxNode, shell: Shell): Step[] {
  const text = shell.source.slice(node.pos, node.end);
  const inChildren = (within: Shell): Step[] => {
    const steps: Step[] = [];
    forEachChild(node, (child) => steps.push(...stepsIn(child, within)));
    return steps;
  };
  if (node.type === 'Command') return [commandStep(node, shell)];
  if (node.type === 'Word') return [];
  if (node.type === 'Subshell') return [{ type: 'subshell', text, steps: inChildren({ ...shell }) }];
  const isSequence =
    ['Script', 'CompoundList', 'BraceGroup', 'Redirected'].includes(node.type) ||
    (node.type === 'Statement' && !node.background) ||
    (node.type === 'AndOr' && !node.operators.includes('||'));
  return isSequence ? inChildren(shell) : [{ type: 'other', text, steps: inChildren(shell) }];
}

function commandStep(node: Command, shell: Shell): Program | Call {
  const { source, root, folder, depth, budget } = shell;
  const all = node.name ? [node.name, ...node.args] : [];
  const values = all.map((word) => (word.type === 'Word' ? word.value : word.text));
  const start = launcherLength(values);
  const words = values.slice(start);
  const sources = all.slice(start).map(({ text }) => text);
  const text = source.slice(node.pos, node.end);
  const command = { text, folder, lead: source.slice(node.pos, all[start]?.pos ?? node.end) };
  if (words[0] === 'cd' && /^[^$`~/-][^$`]*$/.test(words[1] ?? '')) {
    shell.folder = posix.join(folder, words[1] ?? '', '.');
  }

  const runner = runnerOf(words);
  const canFollow = !runner && depth < MAX_DEPTH && budget.scriptsLeft > 0;
  const callee = canFollow ? calleeOf({ words, sources, root, folder }) : undefined;
  if (!callee) return { ...command, type: 'program', words, sources, runner };
  budget.scriptsLeft -= callee.scripts.length;
  const scripts = callee.scripts.map((script) => ({
    folder: script.folder,
    steps: stepsInScript({ ...shell, source: script.text, folder: script.folder, depth: depth + 1 }),
  }));
  return { ...command, ...callee, type: 'call', scripts };
}
