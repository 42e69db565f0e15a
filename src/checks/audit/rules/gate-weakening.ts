import { posix } from 'node:path';
import type { Finding } from '../../../core/attempts/findings.js';
import { type Change, firstChangedLine } from '../diff.js';
import { isShell } from '../gates/callees.js';
import type { GateSteps } from '../gates/follow-gates.js';
import type { Step } from '../gates/steps.js';
import { isTestPath } from '../paths.js';
import { looserConfiguration } from './gate-configuration.js';

const TEST_RUNNER =
  /\b(jest|vitest|mocha|ava|tape?|borp|jasmine|pytest|unittest|tox|nextest|(go|cargo|bun|deno|playwright) test)\b| --test\b/;

/** Flags that leave tests out, or turn a run into something that cannot fail. */
const NARROWING =
  /^(-k|-t|-g|-run|-skip|--(grep|skip|deselect|testNamePattern|test-(name|skip)-pattern|test-only|collect-only|listTests|no-run|dry-run|help|version))(=|$)/;
const DISARMING = /^(--exit-zero|--noCheck|--issues-exit-code=0|--help|--version)$/;

export function weakenedGates(changes: Change[], { before, after }: GateSteps): Finding[] {
  if (before.length === 0) return [];
  const changed = new Set(changes.map(({ path }) => path));
  const counted = (steps: Step[]): Step[] => steps.filter(({ isIgnored }) => !isIgnored);
  const missingFrom = (steps: Step[], step: Step): boolean =>
    !counted(steps).some((other) => isSame(step, other));
  const gained = counted(after).filter((step) => missingFrom(before, step));

  const lost = counted(before)
    .filter((step) => missingFrom(after, step))
    .map((step): Finding => {
      const { message, isCertain, successor = step } = fateOf(step, after, gained);
      const place = [...step.trail, ...successor.trail].findLast(({ path }) => changed.has(path));
      // A package that is gone has nothing left to check.
      const isRetired =
        step.folder !== '.' && changes.some(({ path, after }) => path === place?.path && !after);
      return { rule: 'gate-weakening', path: '.', ...place, message, isCertain: isCertain && !isRetired };
    });
  const edited = editedPrograms(changes, before).filter(
    ({ path }) => !lost.some((other) => other.path === path),
  );
  return [...lost, ...edited, ...looserConfiguration(changes, before.map(textOf))];
}

function fateOf(
  step: Step,
  after: Step[],
  gained: Step[],
): { message: string; isCertain: boolean; successor?: Step } {
  const was = `\`${textOf(step)}\``;
  const isTest = TEST_RUNNER.test(textOf(step));
  const sameProgram = (other: Step): boolean => other.words[0] === step.words[0];

  const ignored = after.find(
    (other) => other.isIgnored && (isSame(step, other) || (sameProgram(other) && !gained.some(sameProgram))),
  );
  if (ignored)
    return { message: `a gate no longer fails when ${was} does`, isCertain: true, successor: ignored };

  const successor = gained.find(sameProgram) ?? gained[0];
  if (successor) {
    const added = successor.words.filter((word) => !step.words.includes(word));
    const isNarrowed = added.some((word) => DISARMING.test(word) || (isTest && NARROWING.test(word)));
    const message = `a gate now runs \`${textOf(successor)}\` in place of ${was}`;
    return { message, isCertain: sameProgram(successor) && isNarrowed, successor };
  }
  // What a program that still runs was asked to do twice, it may now do at once.
  const mayBeMerged = after.some(
    (other) => !other.isIgnored && sameProgram(other) && other.words[1] === step.words[1],
  );
  return { message: `a gate no longer runs ${was}`, isCertain: !mayBeMerged };
}

/** A gate's own program or shell script can be weakened in ways that its steps don't show. */
function editedPrograms(changes: Change[], steps: Step[]): Finding[] {
  const programs = new Set(
    steps.flatMap(({ words, folder }) => {
      const isInterpreted = /^(node|tsx|python3?|ruby|perl)$/.test(words[0] ?? '');
      return words.slice(0, isInterpreted ? 2 : 1).map((word) => posix.join(folder, word));
    }),
  );
  const followed = new Set(steps.flatMap(({ trail }) => trail.map(({ path }) => path)));
  return changes
    .filter(({ path, before }) => {
      if (!before) return false;
      return (programs.has(path) && !isTestPath(path)) || (followed.has(path) && isShell(path, before.text));
    })
    .map(({ path, after }) => ({
      rule: 'gate-weakening',
      path,
      line: firstChangedLine(after),
      message: 'a gate runs this file, and it changed',
      isCertain: false,
    }));
}

function isSame(a: Step, b: Step): boolean {
  return a.folder === b.folder && textOf(a) === textOf(b);
}

function textOf({ words }: Step): string {
  return words.join(' ');
}
