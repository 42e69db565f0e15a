import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatDuration, listOf, plural } from '../../../base/text.js';
import { type CheckResult, runCheck } from '../../../checks/check.js';
import { runAndRead } from '../../../checks/gates/run-and-read.js';
import { describeEdits } from '../../../checks/gates/run-gates.js';
import type { TestResults } from '../../../checks/results/test-results.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { GateChanges } from '../../../engine/gates/changes.js';
import { LogFile, olderHalf } from '../../../engine/storage/log-file.js';
import { locateWorktree } from '../../../engine/worktrees/lease.js';
import { Pool } from '../../../engine/worktrees/pool.js';
import type { ProvisionedWorktree } from '../../../engine/worktrees/provisioner.js';
import { restoreTrackedFiles } from '../../../engine/worktrees/restore.js';
import { checkLaunch } from './agent-launch.js';
import type { AgentInUse } from './agents.js';
import { proveGatesCanFail } from './broken-source.js';
import type { Checkup } from './checkup.js';
import { checkLive } from './live.js';

const IGNORED_FILES =
  'A new worktree has no ignored files: have "setup" make those that it needs, or list them under "copy"';

interface Trial {
  commit: string;
  agents: AgentInUse[];
  /** Also spend one request on each agent. */
  live: boolean;
}

/** Runs the set-up and every gate as a run would, in a worktree that is new and is then removed. */
export async function tryWorktree(
  checkup: Checkup,
  context: AgentContext,
  { commit, agents, live }: Trial,
  signal: AbortSignal,
): Promise<void> {
  const { settings, paths } = context;
  const pool = new Pool(context);
  const { path, portOffset } = locateWorktree(paths, { kind: 'doctor' });
  const logPath = join(paths.store, 'doctor.log');
  for (const old of [logPath, olderHalf(logPath)]) rmSync(old, { force: true });
  const log = new LogFile(logPath, settings.limits.logBytes);

  let startedAt = performance.now();
  const report = (label: string, line: string, result: CheckResult, remedy: string): boolean => {
    const took = formatDuration(performance.now() - startedAt);
    startedAt = performance.now();
    if (result.verdict === 'passed') checkup.pass(label, `${line} (${took})`);
    if (result.verdict === 'failed') {
      const { reason, evidence } = result.failure;
      checkup.fail(label, reason, `${result.failure.remedy ?? remedy} The log: ${logPath}`, evidence);
    }
    return result.verdict === 'passed';
  };

  try {
    const lease = { label: 'doctor', path, portOffset, log, signal };
    const prepared = await pool.prepare(lease, commit, { isFresh: true });
    if (
      !report('set-up', settings.setup ?? 'none needed', prepared.setup, `Correct "setup". ${IGNORED_FILES}.`)
    )
      return checkup.note(
        'gates',
        `not tried, ${live ? 'and nor are the agents, ' : ''}as the set-up did not pass`,
      );
    describeInputs(checkup, context, prepared);
    const borrowed = await pool.toolsFromCheckout();
    if (borrowed.length > 0)
      checkup.pass(
        'tools',
        `jobs may use ${listOf(borrowed, 5)} from your checkout, where their worktree has none`,
      );

    for (const agent of agents) await checkLaunch(checkup, context, prepared.sandbox, agent);
    startedAt = performance.now();

    if (settings.precheck !== undefined) {
      const check = { title: 'precheck', run: settings.precheck, timeoutMs: settings.limits.gateTimeMs };
      report(
        'precheck',
        check.run,
        await runCheck(prepared.sandbox, check),
        'Commit a fix, or correct "precheck".',
      );
      await restoreTrackedFiles(prepared);
    }
    const envFor = await new GateChanges(context.repository.git).environment(commit);
    const tools = { reader: context.resultsReader, scratch: paths.scratch };
    let areGreen = settings.gates.length > 0;
    for (const gate of settings.gates) {
      const { result, results } = await runAndRead(
        prepared.sandbox,
        { ...gate, title: gate.name, env: envFor(gate) },
        tools,
      );
      const areKnown = result.verdict === 'failed' && results?.isWhole === true && results.counts.failed > 0;
      const flags = areKnown ? '--fix-baseline or --known-failures' : '--fix-baseline';
      if (areKnown && settings.knownFailures) checkup.pass('gate', `${gate.run}, but for its known failures`);
      else report('gate', gate.run, result, `Commit a fix, or run with ${flags}. ${IGNORED_FILES}.`);
      if (results) checkup.pass('results', describeResults(results));
      if (results?.runner === 'go' && !results.namesAll)
        checkup.note(
          'results',
          'go test counts packages, so a test that vanishes is not seen',
          'Add -v to it.',
        );
      areGreen &&= result.verdict === 'passed';
      const edited = await restoreTrackedFiles(prepared);
      if (edited.length > 0)
        checkup.note('gate', describeEdits(gate.name, edited), 'Make it check rather than fix.');
    }
    if (areGreen)
      await proveGatesCanFail(checkup, context, { commit, prepare: (to) => pool.prepare(lease, to) });
    for (const agent of live ? agents : [])
      if (!signal.aborted) await checkLive(checkup, context, await pool.prepare(lease, commit), agent);
  } finally {
    log.close();
    await pool.remove(path);
  }
}

function describeInputs(
  checkup: Checkup,
  { settings }: AgentContext,
  { record, sandbox }: ProvisionedWorktree,
): void {
  if (!record) return;
  const { reads } = record.facts;
  if (reads) {
    const { files, folders } = reads;
    sandbox.log(`The set-up read:\n${[...files, ...folders.map((folder) => `${folder}/`)].join('\n')}\n`);
    const which = (paths: string[]): string => (paths.length > 0 ? ` (${listOf(paths, 6)})` : '');
    checkup.pass(
      'inputs',
      `the set-up read ${plural(files.length, 'file')}${which(files)} and listed ${plural(folders.length, 'folder')}${which(folders)}`,
    );
  } else if (settings.setupInputs.length === 0) {
    checkup.note(
      'inputs',
      'this file system does not record reads, so the set-up will run again for every commit',
      'List what it depends on under "setup.inputs", or keep the worktrees on a mount without noatime.',
    );
  }
}

function describeResults({ runner, counts: { passed, failed, skipped } }: TestResults): string {
  return `read as ${runner}: ${passed} passed, ${failed} failed, ${skipped} skipped`;
}
