import { posix } from 'node:path';
import { shellQuote } from '../../../base/text.js';
import { isLinter } from '../command/runners.js';
import { type Call, type Program, programsIn, type Step } from '../command/steps.js';

/** These also build what a later step may need. */
const BUILDS_TOO = /^(maven|gradle)$/;

/**
 * The steps that come before `program`, without linters and other tests, and then `command` in its place. Undefined
 * if the program sits in syntax that can't be taken apart, such as a loop.
 */
export function lineUpTo(steps: readonly Step[], program: Program, command: string): string | undefined {
  const at = steps.findIndex((step) => programsIn([step]).includes(program));
  const step = steps[at];
  const last = step && replaced(step, program, command);
  return last && [...steps.slice(0, at).flatMap(preparation), last].join(' && ');
}

function replaced(step: Step, program: Program, command: string): string | undefined {
  if (step.type === 'program') return command;
  if (step.type === 'subshell') return lineUpTo(step.steps, program, command);
  if (step.type !== 'call' || !canInline(step)) return undefined;
  const at = step.scripts.findIndex(({ steps }) => programsIn(steps).includes(program));
  const script = step.scripts[at];
  const last = script && lineUpTo(script.steps, program, command);
  if (!last) return undefined;
  const earlier = step.scripts.slice(0, at).flatMap((each) => scriptPreparation(step, each));
  return [...earlier, inShellOf(step, script.folder, last)].join(' && ');
}

function preparation(step: Step): string[] {
  const programs = programsIn([step]);
  const isCheck = ({ runner, words }: Program): boolean =>
    runner ? !BUILDS_TOO.test(runner) : isLinter(words);
  if (programs.length > 0 && programs.every(isCheck)) return [];
  if (step.type === 'call' && canInline(step) && programs.some(isCheck)) {
    return step.scripts.flatMap((script) => scriptPreparation(step, script));
  }
  return [step.type === 'other' ? `{ ${step.text}\n}` : step.text];
}

function scriptPreparation(call: Call, { folder, steps }: Call['scripts'][number]): string[] {
  const kept = steps.flatMap(preparation);
  return kept.length > 0 ? [inShellOf(call, folder, kept.join(' && '))] : [];
}

function canInline(call: Call): boolean {
  const needsManager = call.scripts.some(({ steps }) => steps.some(({ text }) => /\$\{?npm_/.test(text)));
  // `uv run make test` gives its scripts an environment that we can't repeat.
  const hasOwnEnvironment = /(^|\s)(run|xvfb-run)\s/.test(call.lead);
  return !hasOwnEnvironment && call.kind !== 'orchestrated' && !call.isApproximate && !needsManager;
}

/** Runs `line` as the call would have: in its folder, with its variables, and with its packages' programs. */
function inShellOf(call: Call, folder: string, line: string): string {
  const path = posix.relative(posix.join('/', call.folder), posix.join('/', folder));
  const assignments = call.lead.match(/(?<=^|\s)\w+=(?:'[^']*'|"[^"]*"|\S)*/g) ?? [];
  const depth = folder === '.' ? 0 : folder.split('/').length;
  const bins = Array.from({ length: depth + 1 }, (_, up) => `$PWD/${'../'.repeat(up)}node_modules/.bin`);
  const variables =
    call.kind === 'package' ? [...assignments, `PATH="${bins.join(':')}:$PATH"`] : assignments;
  const setup = [
    ...(path === '' ? [] : [`cd ${shellQuote(`./${path}`)}`]),
    ...(variables.length > 0 ? [`export ${variables.join(' ')}`] : []),
  ];
  // The space keeps two opening brackets from reading as arithmetic.
  return `( ${[...setup, line].join(' && ')} )`;
}
