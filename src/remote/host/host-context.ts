import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { requireAgent } from '../../agents/probe.js';
import { didYouMean } from '../../base/did-you-mean.js';
import { listOf } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { Auditor } from '../../checks/audit/auditor.js';
import { chooseAgent, loadSettings, type Settings } from '../../config/settings.js';
import { billsFor } from '../../engine/agents/billing.js';
import { openAgentContext } from '../../engine/agents/context.js';
import type { AttemptContext } from '../../engine/context.js';
import { GateRunner } from '../../engine/gates/runner.js';
import { policyFor } from '../../engine/startup/policy.js';
import { editInPlace } from '../../engine/storage/files.js';
import { copyInto } from '../../engine/worktrees/copies.js';
import { Pool } from '../../engine/worktrees/pool.js';
import type { JobSpec } from '../protocol.js';
import { adoptSettings, PROMPTS_FOLDER } from '../shared-settings.js';
import type { Clone } from './clone.js';
import type { HostOptions } from './options.js';
import type { HostAvailability } from './progress-recorder.js';

/** What a host needs to run jobs under one supervisor's settings. It mirrors what `openRun` makes locally. */
export interface HostContext {
  context: AttemptContext;
  pool: Pool;
  gates: GateRunner;
  /** Usage limits belong to a login, so each host keeps its own. */
  availability: HostAvailability;
  isMetered: boolean;
}

export async function openHostContext(
  options: HostOptions,
  { repository, paths }: Clone,
  jobSpec: JobSpec,
): Promise<HostContext> {
  const { root } = repository;
  const { env, say } = options;
  for (const name of readdirSync(root)) if (name !== '.git') rmSync(join(root, name), { recursive: true });
  const settings = hostSettings(options, loadSettings(root, {}, root), jobSpec);
  const copies = new Set(jobSpec.copies);
  if (options.copyFrom !== undefined) await copyInto(options.copyFrom, root, copies);
  const context: AttemptContext = {
    ...(await openAgentContext({ repository, settings, paths }, { env, copies, self: options.self })),
    recorder: { record: () => {}, warn: say, inform: say },
    auditor: new Auditor(),
  };
  const pool = new Pool(context);
  const isMetered = billsFor({ root, settings, env, copies }, []).some(({ metered }) => metered);
  const policy = policyFor(settings, { attended: false, fixBaseline: false, isResetOnly: false, isMetered });
  return {
    context,
    pool,
    gates: new GateRunner(context, pool),
    availability: { agents: { limited: new Map(), health: new Map() }, policy },
    isMetered,
  };
}

/** Applies what may change during a run: the limits, the slots, and the files that no commit holds. */
export function applyJobSpec({ context }: HostContext, options: HostOptions, jobSpec: JobSpec): void {
  const { settings, repository, launcher, copies } = context;
  const { files } = jobSpec;
  Object.assign(settings.limits, jobSpec.settings.limits);
  const slots = { ...jobSpec.settings.slots, ...options.slots };
  if (!isDeepStrictEqual(slots, settings.slots)) launcher.resizeSlots(slots);
  settings.slots = slots;
  copies.clear();
  for (const path of jobSpec.copies) copies.add(path);
  const prompts = join(repository.root, PROMPTS_FOLDER);
  for (const name of existsSync(prompts) ? readdirSync(prompts) : [])
    if (!(`${PROMPTS_FOLDER}/${name}` in files)) rmSync(join(prompts, name));
  for (const [path, base64] of Object.entries(files))
    editInPlace(join(repository.root, path), () => Buffer.from(base64, 'base64'));
}

/** Throws unless this machine has what the run's attempts need. */
export function checkHostRequirements(
  { context: { settings, repository, copies, env } }: HostContext,
  options: HostOptions,
  jobSpec: JobSpec,
): void {
  const slots = Object.keys(jobSpec.settings.slots);
  const unknown = Object.keys(options.slots).find((name) => !slots.includes(name));
  if (unknown !== undefined)
    throw new UserError(
      `--slot: the run has no slot ${unknown}`,
      `${didYouMean(unknown, slots)}Name one of ${slots.join(', ')}.`,
    );
  const missing = [...copies].filter((path) => !existsSync(join(repository.root, path)));
  if (missing.length > 0) {
    throw new UserError(
      `the run's worktrees need ${listOf(missing)}, and ignored files never travel`,
      'Put them in a folder on this machine, under the same paths, and name it with --copy-from.',
    );
  }
  const { agent, agents, fallback, escalate, juries } = settings;
  const specs =
    options.workers === 0 ? [] : [agent, fallback, escalate, ...Object.values(agents), ...juries.reviewer];
  for (const spec of specs) if (spec) requireAgent(spec, env);
}

function hostSettings({ agent, slots, ports }: HostOptions, defaults: Settings, jobSpec: JobSpec): Settings {
  const settings = adoptSettings(defaults, jobSpec.settings);
  return {
    ...settings,
    agent: agent ? chooseAgent(agent, settings.agent) : settings.agent,
    slots: { ...settings.slots, ...slots },
    ports: ports ?? settings.ports,
  };
}
