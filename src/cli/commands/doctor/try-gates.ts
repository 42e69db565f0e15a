import type { CheckResult } from '../../../checks/check.js';
import { runAndRead } from '../../../checks/gates/run-and-read.js';
import { describeEdits, greenOutcome, type PassedGate } from '../../../checks/gates/run-gates.js';
import type { TestResults } from '../../../checks/results/test-results.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { GateChanges } from '../../../engine/gates/changes.js';
import { saveDoctorsVerdict } from '../../../engine/gates/doctors-verdict.js';
import { explainMissing } from '../../../engine/gates/missing.js';
import { withServices } from '../../../engine/services/services.js';
import type { ProvisionedWorktree } from '../../../engine/worktrees/provisioner.js';
import { restoreTrackedFiles } from '../../../engine/worktrees/restore.js';
import type { Checkup } from './checkup.js';

export const IGNORED_FILES =
  'A new worktree has no ignored files: have "setup" make those that it needs, or list them under "copy"';

/** Prints a check's result, with the time since the last one. Returns whether it passed. */
export type Report = (label: string, line: string, result: CheckResult, remedy: string) => boolean;

interface Trial {
  commit: string;
  report: Report;
}

/** Runs every gate beside the services. Returns whether all passed, which a run that starts soon is told too. */
export function tryGates(
  checkup: Checkup,
  context: AgentContext,
  prepared: ProvisionedWorktree,
  trial: Trial,
): Promise<boolean> {
  const { gates, services: wanted } = context.settings;
  return withServices(context, prepared, async (services) => {
    const reportServices = (): boolean => {
      const { failure, sandbox } = services;
      const verdict = sandbox.signal.aborted ? 'cancelled' : 'passed';
      const result: CheckResult = failure
        ? { verdict: 'failed', failure, slotWaitMs: 0 }
        : { verdict, slotWaitMs: 0 };
      return trial.report('services', `${wanted.map(({ name }) => name).join(', ')} started`, result, '');
    };
    if (wanted.length > 0 && !reportServices()) {
      checkup.note('gates', 'not tried, as the services did not start');
      return false;
    }
    const passed = await runEach(checkup, context, { ...prepared, sandbox: services.sandbox }, trial);
    await services.probe();
    if (services.failure) return reportServices();
    if (gates.length === 0 || passed.length < gates.length) return false;
    saveDoctorsVerdict(context, trial.commit, context.redactor.data(greenOutcome(passed)));
    return true;
  });
}

async function runEach(
  checkup: Checkup,
  context: AgentContext,
  prepared: ProvisionedWorktree,
  { commit, report }: Trial,
): Promise<PassedGate[]> {
  const { settings, paths, repository, resultsReader } = context;
  const { sandbox } = prepared;
  const envFor = await new GateChanges(repository.git).environment(commit);
  const tools = { reader: resultsReader, scratch: paths.scratch };
  const passed: PassedGate[] = [];
  for (const gate of settings.gates) {
    const startMs = performance.now();
    const { result, results } = await runAndRead(
      sandbox,
      { ...gate, title: gate.name, env: envFor(gate) },
      tools,
    );
    if (result.verdict === 'passed')
      passed.push({ gate, ms: Math.round(performance.now() - startMs), results });
    const areKnown = result.verdict === 'failed' && results?.isWhole === true && results.counts.failed > 0;
    const flags = areKnown ? '--fix-baseline or --known-failures' : '--fix-baseline';
    const missing =
      result.verdict === 'failed' ? explainMissing(context, sandbox, result.failure) : undefined;
    if (areKnown && settings.knownFailures) checkup.pass('gate', `${gate.run}, but for its known failures`);
    else
      report(
        'gate',
        gate.run,
        result,
        missing ?? `Commit a fix, correct the gate, or run with ${flags}. ${IGNORED_FILES}.`,
      );
    if (results) checkup.pass('results', describeResults(results));
    if (results?.runner === 'go' && !results.namesAll)
      checkup.note(
        'results',
        'go test counts packages, so a test that vanishes is not seen',
        'Add -v to it.',
      );
    const edited = await restoreTrackedFiles(prepared);
    if (edited.length > 0)
      checkup.note('gate', describeEdits(gate.name, edited), 'Make it check rather than fix.');
  }
  return passed;
}

function describeResults({ runner, counts: { passed, failed, skipped } }: TestResults): string {
  return `read as ${runner}: ${passed} passed, ${failed} failed, ${skipped} skipped`;
}
