import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatDuration, listOf, plural } from '../../../base/text.js';
import { runCheck } from '../../../checks/check.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { forgetDoctorsVerdict } from '../../../engine/gates/doctors-verdict.js';
import { explainMissing } from '../../../engine/gates/missing.js';
import { withServices } from '../../../engine/services/services.js';
import { LogFile, olderHalf } from '../../../engine/storage/log-file.js';
import { locateWorktree } from '../../../engine/worktrees/lease.js';
import { Pool } from '../../../engine/worktrees/pool.js';
import type { ProvisionedWorktree } from '../../../engine/worktrees/provisioner.js';
import { checkLaunch } from './agent-launch.js';
import type { AgentInUse } from './agents.js';
import { proveGatesCanFail } from './broken-source.js';
import type { Checkup } from './checkup.js';
import { checkLive } from './live.js';
import type { Report } from './try-gates.js';
import { IGNORED_FILES, tryGates } from './try-gates.js';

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
  forgetDoctorsVerdict(paths);
  const log = new LogFile(logPath, settings.limits.logBytes);

  let startedAt = performance.now();
  const report: Report = (label, line, result, remedy) => {
    const took = formatDuration(performance.now() - startedAt);
    startedAt = performance.now();
    if (result.verdict === 'passed') checkup.pass(label, `${line} (${took})`);
    if (result.verdict === 'failed') {
      const { reason, evidence } = result.failure;
      checkup.fail(label, reason, `${result.failure.remedy ?? remedy} (the log: ${logPath})`, evidence);
    }
    return result.verdict === 'passed';
  };

  try {
    const lease = { label: 'doctor', path, portOffset, log, signal };
    const prepared = await pool.prepare(lease, commit, { isFresh: true });
    const missing =
      prepared.setup.verdict === 'failed'
        ? explainMissing(context, prepared.sandbox, prepared.setup.failure)
        : undefined;
    if (
      !report(
        'set-up',
        settings.setup ?? 'none needed',
        prepared.setup,
        missing ?? `Correct "setup". ${IGNORED_FILES}.`,
      )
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

    for (const agent of agents) await checkLaunch(checkup, context, prepared, agent);
    startedAt = performance.now();

    const areGreen = await tryGates(checkup, context, prepared, { commit, report });
    if (settings.precheck !== undefined) {
      const check = { title: 'precheck', run: settings.precheck, timeoutMs: settings.limits.gateTimeMs };
      const result = await withServices(context, await pool.prepare(lease, commit), ({ sandbox }) =>
        runCheck(sandbox, check),
      );
      report('precheck', check.run, result, 'Commit a fix, or correct "precheck".');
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
