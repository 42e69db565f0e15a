import { posix } from 'node:path';
import type { Finding } from '../../../core/attempts/findings.js';
import { type FileChange, firstChangedLine } from '../diff.js';
import { isShell } from '../gates/callees.js';
import type { GateSteps } from '../gates/follow-gates.js';
import type { GateStep } from '../gates/steps.js';
import { isTestPath } from '../paths.js';
import { looserConfiguration } from './gate-configuration.js';

const TEST_RUNNER =
  /\b(jest|vitest|mocha|ava|tape?|borp|jasmine|pytest|unittest|tox|nextest|(go|cargo|bun|deno|playwright) test)\b| --test\b/;

/** Flags that leave tests out, or turn a run into something that cannot fail. */
const NARROWING =
  /^(-k|-t|-g|-run|-skip|--(grep|skip|deselect|testNamePattern|test-(name|skip)-pattern|test-only|collect-only|listTests|no-run|dry-run|help|version))(=|$)/;
const NEVER_FAILS = /^(--exit-zero|--noCheck|--issues-exit-code=0|--help|--version)$/;

export function weakenedGates(changes: FileChange[], { before, after }: GateSteps): Finding[] {
  if (before.length === 0) return [];
  const changed = new Set(changes.map(({ path }) => path));
  const counted = (steps: GateStep[]): GateStep[] => steps.filter(({ isIgnored }) => !isIgnored);
  const missingFrom = (steps: GateStep[], step: GateStep): boolean =>
    !counted(steps).some((other) => isSame(step, other));
  const gained = counted(after).filter((step) => missingFrom(before, step));

  const lost = counted(before)
    .filter((step) => missingFrom(after, step))
    .map((step): Finding => {
      const { message, isCertain, successor = step } = describeLostStep(step, after, gained);
      const place = [...step.callSites, ...successor.callSites].findLast(({ path }) => changed.has(path));
      // The finding is uncertain if the step's package was deleted, since nothing is left to check.
      const isRetired =
        step.folder !== '.' && changes.some(({ path, after }) => path === place?.path && !after);
      return { rule: 'gate-weakening', path: '.', ...place, message, isCertain: isCertain && !isRetired };
    });
  const edited = editedPrograms(changes, before).filter(
    ({ path }) => !lost.some((other) => other.path === path),
  );
  return [...lost, ...edited, ...looserConfiguration(changes, before.map(textOf))];
}

function describeLostStep(
  step: GateStep,
  after: GateStep[],
  gained: GateStep[],
): { message: string; isCertain: boolean; successor?: GateStep } {
  const was = `\`${textOf(step)}\``;
  const isTest = TEST_RUNNER.test(textOf(step));
  const sameProgram = (other: GateStep): boolean => other.words[0] === step.words[0];

  const ignored = after.find(
    (other) => other.isIgnored && (isSame(step, other) || (sameProgram(other) && !gained.some(sameProgram))),
  );
  if (ignored)
    return { message: `a gate no longer fails when ${was} does`, isCertain: true, successor: ignored };

  const successor = gained.find(sameProgram) ?? gained[0];
  if (successor) {
    const added = successor.words.filter((word) => !step.words.includes(word));
    const isNarrowed = added.some((word) => NEVER_FAILS.test(word) || (isTest && NARROWING.test(word)));
    const message = `a gate now runs \`${textOf(successor)}\` in place of ${was}`;
    return { message, isCertain: sameProgram(successor) && isNarrowed, successor };
  }
  // Two calls of one program may have been merged into one, so that finding is uncertain.
  const mayBeMerged = after.some(
    (other) => !other.isIgnored && sameProgram(other) && other.words[1] === step.words[1],
  );
  return { message: `a gate no longer runs ${was}`, isCertain: !mayBeMerged };
}

/** A gate's own program or shell script can be weakened in ways that its steps don't show. */
function editedPrograms(changes: FileChange[], steps: GateStep[]): Finding[] {
  const programs = new Set(
    steps.flatMap(({ words, folder }) => {
      const isInterpreted = /^(node|tsx|python3?|ruby|perl)$/.test(words[0] ?? '');
      return words.slice(0, isInterpreted ? 2 : 1).map((word) => posix.join(folder, word));
    }),
  );
  const followed = new Set(steps.flatMap(({ callSites }) => callSites.map(({ path }) => path)));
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

function isSame(a: GateStep, b: GateStep): boolean {
  return a.folder === b.folder && textOf(a) === textOf(b);
}

function textOf({ words }: GateStep): string {
  return words.join(' ');
}
