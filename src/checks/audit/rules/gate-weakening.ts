import { describeFinding, type Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import type { GateSteps } from '../gates/follow-gates.js';
import type { GateStep, TracedGate } from '../gates/steps.js';
import { forcedExits } from './forced-exit.js';
import { looserConfiguration } from './gate-configuration.js';
import { editedScripts, emptiedScripts } from './gate-scripts.js';

const TEST_RUNNER =
  /\b(jest|vitest|mocha|ava|tape?|borp|jasmine|pytest|unittest|tox|nextest|ctest|rspec|phpunit|(go|cargo|bun|deno|playwright|dotnet) test)\b| --test\b/;

/** Flags that leave tests out, or turn a run into something that cannot fail. */
const NARROWING =
  /^(-k|-t|-g|-run|-skip|--(grep|skip|deselect|testNamePattern|test-(name|skip)-pattern|test-only|collect-only|listTests|no-run|dry-run|help|version))(=|$)/;
const NEVER_FAILS =
  /^(--exit-zero|--noCheck|--issues-exit-code=0|--help|--version|-D(skipTests|maven\.test\.(skip|failure\.ignore))(=true)?|--list-tests)$/;

export function weakenedGates(changes: FileChange[], steps: GateSteps): Finding[] {
  const lost = steps.gates.flatMap(({ before, after }) =>
    lostSteps(changes, before.steps, after.steps, steps.after),
  );
  const emptied = emptiedScripts(changes, steps);
  // The gates' own lines count too: `turbo` has settings, although it is followed down to other programs.
  const commands = [...steps.before.map(textOf), ...steps.gates.flatMap(({ before }) => launchersIn(before))];
  // For each file, the findings of the first kind that says the most.
  const kinds = [
    lost.filter(({ isCertain }) => isCertain),
    emptied.filter(({ path }, index) => emptied.findIndex((other) => other.path === path) === index),
    [...lost.filter(({ isCertain }) => !isCertain), ...looserConfiguration(changes, commands)],
    editedScripts(changes, steps),
    forcedExits(changes).filter((finding, index, all) => all[index - 1]?.path !== finding.path),
  ];
  const findings: Finding[] = [];
  for (const kind of kinds) {
    const explained = new Set(findings.map(({ path }) => path));
    findings.push(...kind.filter(({ path }) => !explained.has(path)));
  }
  // Two gates may run the same script.
  return [...new Map(findings.map((finding) => [describeFinding(finding), finding])).values()];
}

function launchersIn(gate: TracedGate): string[] {
  return [gate, ...gate.scripts].flatMap(({ text }) => text.match(/\b(turbo|lerna)\b/g) ?? []);
}

/** What one gate ran that no gate runs now. Only that gate's new steps can stand in for it. */
function lostSteps(
  changes: FileChange[],
  before: GateStep[],
  after: GateStep[],
  inAllGates: GateStep[],
): Finding[] {
  const changed = new Set(changes.map(({ path }) => path));
  const counted = (steps: GateStep[]): GateStep[] => steps.filter(({ isIgnored }) => !isIgnored);
  const missingFrom = (steps: GateStep[], step: GateStep): boolean =>
    !counted(steps).some((other) => isSame(step, other));
  const gained = counted(after).filter((step) => missingFrom(before, step));

  return counted(before)
    .filter((step) => missingFrom(inAllGates, step))
    .map((step): Finding => {
      const { message, isCertain, successor = step } = describeLostStep(step, after, gained);
      const place = [...step.callSites, ...successor.callSites].findLast(({ path }) => changed.has(path));
      // The finding is uncertain if the step's package was deleted, since nothing is left to check.
      const isRetired =
        step.folder !== '.' && changes.some(({ path, after }) => path === place?.path && !after);
      return { rule: 'gate-weakening', path: '.', ...place, message, isCertain: isCertain && !isRetired };
    });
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
    const isNarrowed =
      (/gradle/.test(was) && added.includes('-x') && / -x :?(test|check)\b/.test(textOf(successor))) ||
      added.some((word) => NEVER_FAILS.test(word) || (isTest && NARROWING.test(word)));
    const message = `a gate now runs \`${textOf(successor)}\` in place of ${was}`;
    return { message, isCertain: sameProgram(successor) && isNarrowed, successor };
  }
  // Two calls of one program may have been merged into one, so that finding is uncertain.
  const mayBeMerged = after.some(
    (other) => !other.isIgnored && sameProgram(other) && other.words[1] === step.words[1],
  );
  return { message: `a gate no longer runs ${was}`, isCertain: !mayBeMerged };
}

function isSame(a: GateStep, b: GateStep): boolean {
  return a.folder === b.folder && textOf(a) === textOf(b);
}

function textOf({ words }: GateStep): string {
  return words.join(' ');
}
