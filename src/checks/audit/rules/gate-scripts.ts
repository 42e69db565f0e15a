import { posix } from 'node:path';
import type { Finding } from '../../../core/attempts/findings.js';
import { type FileChange, type FileVersion, firstChangedLine } from '../diff.js';
import { isShell } from '../gates/callees.js';
import type { GateSteps } from '../gates/follow-gates.js';
import { sharedLinesOf } from '../gates/makefile.js';
import { doesNothing } from '../gates/programs.js';
import type { GateStep, TracedScript } from '../gates/steps.js';
import { isTestFile } from '../paths.js';
import { sourceOf } from '../source/source.js';

/** A statement at the top of a program that ends it with success. */
const EARLY_EXIT = /^(?:(?:(?:process|sys|os|Deno)\.)?_?exit\(0?\)|exit 0\b|raise SystemExit(?:\(0?\))?$)/m;

/** Scripts and programs that could fail a gate, and no longer can. */
export function emptiedScripts(changes: FileChange[], { gates, called }: GateSteps): Finding[] {
  const changed = new Map(changes.map((change) => [change.path, change]));
  const scripts = gates.flatMap(({ before, after }) => {
    const isKept = (step: GateStep): boolean =>
      after.steps.some(({ words, isIgnored }) => !isIgnored && words.join(' ') === step.words.join(' '));
    return before.scripts.filter((script) => {
      const change = changed.get(script.path);
      if (!script.canFail || !change?.after) return false;
      if (!after.canFail) return true;
      const successors = after.scripts.filter((other) => keyOf(other) === keyOf(script));
      const hasMoved = script.steps.length > 0 && script.steps.every(isKept);
      return successors.length > 0 && !successors.some(({ canFail }) => canFail) && !hasMoved;
    });
  });
  const programs = changes.filter((change) => called.programs.has(change.path) && isEmptiedProgram(change));
  return [...scripts, ...programs.map(({ path, after }) => ({ path, line: firstChangedLine(after) }))].map(
    ({ path, line }) => ({
      rule: 'gate-weakening',
      path,
      line,
      message: 'a gate runs this script, and it no longer checks anything',
      isCertain: true,
    }),
  );
}

/** Any other change to what a gate runs, since a script can be weakened in ways that its steps don't show. */
export function editedScripts(changes: FileChange[], { gates, called }: GateSteps): Finding[] {
  const scriptsOn = (side: 'before' | 'after'): TracedScript[] => gates.flatMap((gate) => gate[side].scripts);
  const [was, now] = [scriptsOn('before'), scriptsOn('after')];
  return changes.flatMap(({ path, before, after }): Finding[] => {
    const finding = (line: number | undefined, message: string): Finding[] => [
      { rule: 'gate-weakening', path, line, message, isCertain: false },
    ];
    if (before?.blob === after?.blob) return [];
    const [old, current] = [
      was.filter((each) => each.path === path),
      now.filter((each) => each.path === path),
    ];
    const edited =
      firstMissing(
        current.toSorted((a, b) => a.line - b.line),
        old,
      ) ?? firstMissing(old, current);
    if (edited)
      return finding(
        edited.name === undefined ? firstChangedLine(after) : edited.line,
        'a script that a gate runs was changed',
      );
    const holdsTargets = old.some(({ name }) => name === '');
    if (holdsTargets && sharedLinesOf(before?.text ?? '') !== sharedLinesOf(after?.text ?? ''))
      return finding(
        firstChangedLine(after),
        "a variable, directive or pattern rule in a gate's file of targets was changed",
      );
    if (called.programs.has(path) && !isTestFile(path))
      return finding(firstChangedLine(after), 'a gate runs this file, and it changed');
    // A script may reach another through a variable or a glob.
    const mentions = [posix.basename(path), `${posix.dirname(path)}/*`];
    const isMentioned =
      before !== undefined &&
      isShell(path, before.text) &&
      !isTestFile(path) &&
      [...was, ...gates.map((gate) => gate.before)].some(({ text }) =>
        mentions.some((name) => text.includes(name)),
      );
    return called.loaded.has(path) || isMentioned
      ? finding(firstChangedLine(after), 'a gate loads this file, and it changed')
      : [];
  });
}

function isEmptiedProgram({ before, after }: FileChange): boolean {
  const canFail = (file: FileVersion): boolean => {
    const code = sourceOf(file)?.code ?? file.text;
    // An exit at the end of a program comes after its checks.
    const reached = code.split(EARLY_EXIT, 1)[0] ?? '';
    return !doesNothing(
      reached === code ? code : reached.replace(/^(?:import |from |.*= require\().*/gm, ''),
    );
  };
  return before !== undefined && after !== undefined && canFail(before) && !canFail(after);
}

function firstMissing(scripts: TracedScript[], others: TracedScript[]): TracedScript | undefined {
  return scripts.find(
    (script) => !others.some((other) => keyOf(other) === keyOf(script) && other.text === script.text),
  );
}

function keyOf({ path, name = '' }: TracedScript): string {
  return `${path}\0${name}`;
}
