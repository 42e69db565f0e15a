import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { UserError } from '../base/user-error.js';
import { type AgentSpec, SMALL_MODELS } from '../core/agents/agent-spec.js';
import { type OptionalRole, ROLE_TRAITS } from '../core/agents/roles.js';
import type { DriftPolicy, PushPolicy } from '../core/policy.js';
import { detectCaches } from './detect/caches.js';
import type { DetectedSetup } from './detect/setup.js';
import { detectSetup } from './detect/setup.js';
import { readSettingsFile } from './file.js';
import { checkFlags, type Flags } from './flags.js';
import { type ChosenGates, checkedSlots, chooseGates, type Gate, requireKnownNeeds } from './gates.js';
import { locatePlan } from './github.js';
import { globFromTop, requireInsideRepository } from './inner-paths.js';
import type { Limits } from './limit-table.js';
import { chooseEscalation } from './other-agents.js';
import { choosePublishing } from './publishing.js';
import { chooseRemote, type RemoteSettings } from './remote.js';
import type { FileSettings } from './schema.js';
import type { Service } from './services.js';

export type { Flags, Gate, Limits };

export interface Settings extends ChosenGates {
  /** Where the project is, and its commands start. Like every relative path here, it is from the repository's top, `.`. */
  folder: string;
  /** The absolute path of the settings file, whether or not it exists. */
  file: string;
  /** Absolute, or `github:LABEL`. */
  plan?: string;
  specs: string;
  signs: string;
  prompts: string;
  target?: string;
  /** The remote that the target is published to. */
  push?: string;
  pr: boolean;
  /** `trust` has the logins whose words reach an agent, beside those with write access. */
  github: { trust: string[] };
  /** With `pr`, once `inspectRun` has worked it out. */
  pullRequest?: PushPolicy['pr'];
  /** Whether green points are tags. Absent: unless the project takes its version from tags. */
  tags?: boolean;
  temporal?: RemoteSettings;
  /** On this machine. */
  workers: number;
  agent: AgentSpec;
  /** What an item's `agent:` may name, beside the CLIs. */
  agents: Record<string, AgentSpec>;
  /** Stands in for an agent that is at its usage limit. */
  fallback?: AgentSpec;
  /** Takes an item after a failed attempt. */
  escalate?: AgentSpec;
  /** A role that is absent is off. */
  roles: Partial<Record<OptionalRole, AgentSpec>>;
  /** The settings name no reviewer, so the worker's own model may stand in for it. */
  hasDefaultReviewer?: boolean;
  /** Who judges, by majority. Empty where the role is off. */
  juries: Record<'reviewer' | 'critic', AgentSpec[]>;
  setup?: string;
  /** Globs that the set-up depends on, beside those that are detected. */
  setupInputs: string[];
  /** Globs of what the set-up makes once for all worktrees. */
  setupShare: string[];
  /** Globs of the untracked paths that survive a worktree's reset. */
  keep: string[];
  copy: string[];
  services: Service[];
  /** A cheap shell line that each attempt's work must pass before it is queued. */
  precheck?: string;
  /** Tests that fail at the start may go on failing. */
  knownFailures: boolean;
  /** Work that has passed the gates waits for the user's yes. */
  hold: boolean;
  commit: { subject?: string };
  slots: Record<string, number>;
  heavy: Record<string, string[]>;
  batch: number;
  conflicts: 'agent' | 'person';
  /** The shell line that makes each file again, by its name or path. */
  lockFiles: Record<string, string>;
  protect: string[];
  allow: string[];
  goal?: { until: string };
  /** A check that is too slow to be a gate. `timeout` is in milliseconds. */
  regression?: { run: string; every: number; timeout?: number };
  drift: DriftPolicy;
  isolation: 'auto' | 'off';
  /** Absolute. */
  worktrees?: string;
  notify: { command?: string; webhook?: string };
  /** The first port handed out. */
  ports: number;
  limits: Limits;
}

/** Flags over the file over defaults. Paths in flags are relative to `cwd`, and those in the file to `folder`. */
export function loadSettings(root: string, flags: Flags, cwd: string, folder = '.'): Settings {
  const given = checkFlags(flags);
  const project = join(root, folder);
  const file = readSettingsFile(project, given.config, cwd);
  const { values } = file;
  requireKnownNeeds(file);
  requireInsideRepository(folder, file);
  const absolute = (path: string): string => resolve(project, path.replace(/^~(?=\/|$)/, homedir));
  const fromRoot = (path: string): string => relative(root, absolute(path)) || '.';
  const fromTop = (globs: string[]): string[] => globs.map((glob) => globFromTop(folder, glob));
  const { gates, gatesFrom } = chooseGates(project, given.gates, values);
  const setup = chooseSetup(project, values.setup, gatesFrom === 'detected');
  const agent = chooseAgent(given.agent, values.agent);
  const roles = chooseRoles(values.roles, agent);
  return {
    ...values,
    folder,
    gates: gates.map((gate) => (gate.paths ? { ...gate, paths: fromTop(gate.paths) } : gate)),
    gatesFrom,
    file: file.path,
    knownFailures: flags.knownFailures ?? values.knownFailures,
    hold: flags.hold ?? values.hold,
    plan: given.plan
      ? locatePlan(given.plan, (path) => resolve(cwd, path))
      : values.plan && locatePlan(values.plan, absolute),
    specs: fromRoot(values.specs),
    signs: fromRoot(values.signs),
    prompts: fromRoot(values.prompts),
    target: given.target ?? values.target,
    ...choosePublishing(flags, values),
    temporal: chooseRemote(given.temporal, values.temporal, cwd),
    workers: given.workers ?? values.workers,
    agent,
    escalate: chooseEscalation(values, agent, file.describe(['escalate'])),
    roles,
    hasDefaultReviewer: values.roles.reviewer === undefined,
    juries: {
      reviewer: juryOf(values.jury.reviewer, roles.reviewer),
      critic: juryOf(values.jury.critic, roles.critic),
    },
    limits: { ...values.limits, ...given.limits },
    setup: setup?.run,
    setupInputs: fromTop(values.setup?.inputs ?? []),
    setupShare: fromTop(setup?.share ?? []),
    keep: fromTop(values.keep ?? detectCaches(project)),
    copy: fromTop(values.copy),
    protect: fromTop(values.protect),
    lockFiles: Object.fromEntries(
      Object.entries(values.lockFiles).map(([name, line]) => [
        name.includes('/') ? fromRoot(name) : name,
        line,
      ]),
    ),
    slots: checkedSlots(file),
    isolation: values.isolation ?? 'off',
    worktrees: values.worktrees && absolute(values.worktrees),
  };
}

/** Refuses a run that nothing would check, unless the user asked for one. */
export function requireGates(settings: Settings, flags: Flags): void {
  if (settings.gates.length > 0 || flags.noGates) return;
  throw new UserError(
    "no gates are set or detected, so nothing would check the agents' work",
    `Name one with --gate "npm test" or under "gates" in ${basename(settings.file)}, or pass --no-gates to land unchecked work.`,
  );
}

export function requireWorkers({ workers, temporal }: Settings): void {
  if (workers > 0 || temporal) return;
  throw new UserError(
    'with --workers 0, nothing would work',
    'Ask for at least 1, or add remote workers with --temporal.',
  );
}

/** Naming the CLI that the file already uses keeps the file's model and options. */
export function chooseAgent(flag: AgentSpec | undefined, file: AgentSpec): AgentSpec {
  const isSameCli = flag && 'use' in flag && 'use' in file && flag.use === file.use;
  return flag && !isSameCli ? flag : file;
}

/** Only a detected install is known to work in another folder, whether or not the file repeats its line. */
function chooseSetup(
  project: string,
  given: FileSettings['setup'],
  areGatesDetected: boolean,
): DetectedSetup | undefined {
  if (given === null) return undefined;
  const detected = detectSetup(project, areGatesDetected || given?.run !== undefined);
  const run = given?.run ?? detected?.run;
  if (run === undefined) return undefined;
  return { run, share: given?.share ?? (run === detected?.run ? detected.share : []) };
}

/** A number stands for that many runs of the role's own agent. */
function juryOf(given: number | AgentSpec[], spec: AgentSpec | undefined): AgentSpec[] {
  if (typeof given !== 'number') return given;
  return spec ? Array.from({ length: given }, () => spec) : [];
}

/** A role that the file does not name gets the run's agent, unless that is a command, which may know only how to work. */
function chooseRoles(given: FileSettings['roles'], agent: AgentSpec): Settings['roles'] {
  const roles: Settings['roles'] = {};
  for (const [role, { usesSmallModel }] of ROLE_TRAITS) {
    const spec = given[role];
    if (spec) roles[role] = spec;
    else if (spec === undefined && 'acp' in agent) roles[role] = agent;
    else if (spec === undefined && 'use' in agent)
      roles[role] = usesSmallModel ? { ...agent, model: SMALL_MODELS[agent.use] ?? agent.model } : agent;
  }
  return roles;
}
