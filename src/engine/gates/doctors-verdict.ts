// `supervise doctor && supervise` would gate the same tree twice, with the workers idle the second time.

import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { formatDuration } from '../../base/text.js';
import type { GatesOutcome } from '../../checks/gates/run-gates.js';
import { testListSchema } from '../../core/blame/vanished-tests.js';
import { gateResultSchema } from '../../core/gates/events.js';
import { fields } from '../../git/git.js';
import type { AgentContext } from '../agents/context.js';
import type { RunContext } from '../context.js';
import { LogFile } from '../storage/log-file.js';
import { gateLog, type Paths } from '../storage/paths.js';
import { stampOfOriginal } from '../worktrees/setup.js';
import type { GateJob } from './gate-job.js';

/** After longer, a database or a login that the gates need may well have gone. */
const MAX_AGE_MS = 30 * 60_000;

/** A shell sets these anew for each command. */
const PASSING_VARIABLES = ['_', 'PWD', 'OLDPWD', 'SHLVL', 'COLUMNS', 'LINES'];

const verdictSchema = z.object({
  at: z.number(),
  commit: z.string(),
  conditions: z.string(),
  outcome: z.object({ result: gateResultSchema, lists: z.array(testListSchema) }),
});

/** For gates that have all passed on `commit`, in a brand-new checkout. */
export function saveDoctorsVerdict(context: AgentContext, commit: string, outcome: GatesOutcome): void {
  const verdict = { at: Date.now(), commit, conditions: conditionsOf(context), outcome };
  writeFileSync(fileOf(context.paths), JSON.stringify(verdict), { mode: 0o600 });
}

export function forgetDoctorsVerdict(paths: Paths): void {
  rmSync(fileOf(paths), { force: true });
}

/** It serves one run, on the same tree but for the plan, under the same conditions. */
export async function takeDoctorsVerdict(
  context: RunContext,
  { id, commit }: GateJob,
): Promise<GatesOutcome | undefined> {
  const { paths, repository, planFiles, settings, recorder } = context;
  const verdict = readVerdict(paths);
  if (!verdict) return undefined;
  forgetDoctorsVerdict(paths);
  const ageMs = Date.now() - verdict.at;
  if (ageMs < 0 || ageMs > MAX_AGE_MS || verdict.conditions !== conditionsOf(context)) return undefined;
  const changed = await repository.git.tryRun([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    verdict.commit,
    commit,
  ]);
  if (changed.exitCode !== 0 || fields(changed.stdout.toString()).some((path) => path !== planFiles.planPath))
    return undefined;

  const text = `The gates passed on this tree in supervise doctor ${formatDuration(ageMs)} ago, and are not run again`;
  const log = new LogFile(gateLog(paths, id), settings.limits.logBytes);
  log.line(text);
  log.close();
  recorder.inform(text);
  return verdict.outcome;
}

function readVerdict(paths: Paths): z.infer<typeof verdictSchema> | undefined {
  try {
    return verdictSchema.parse(JSON.parse(readFileSync(fileOf(paths), 'utf8')));
  } catch {
    return undefined;
  }
}

/** A digest of all but the tree that a verdict depends on. */
function conditionsOf(context: AgentContext): string {
  const { folder, gates, setup, services, keep, ports } = context.settings;
  const variables = Object.entries(context.env).filter(([name]) => !PASSING_VARIABLES.includes(name));
  const copies = [...context.copies].sort().map((path) => [path, stampOfOriginal(context, path)]);
  const conditions = [
    folder,
    gates,
    setup,
    services,
    keep,
    ports,
    context.launcher.isolation.level,
    variables.sort(),
    copies,
  ];
  return createHash('sha256').update(JSON.stringify(conditions)).digest('hex');
}

function fileOf({ home }: Paths): string {
  return join(home, 'doctor-verdict.json');
}
