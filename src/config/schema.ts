import { z } from 'zod';
import { type OptionalRole, ROLE_TRAITS } from '../core/agents/roles.js';
import { AUDIT_RULES } from '../core/attempts/findings.js';
import { agentSchema } from './agent.js';
import { commitSchema } from './commit.js';
import { driftSchema } from './drift.js';
import { githubSchema } from './github.js';
import { limitsSchema } from './limits.js';
import { escalateSchema, namedAgentsSchema } from './other-agents.js';
import { gitRemote, temporalAddress } from './remote.js';
import { servicesSchema } from './services.js';
import {
  count,
  durationMs,
  innerPath,
  list,
  orOff,
  scalar,
  section,
  shellLine,
  shorthand,
  text,
  yesOrNo,
} from './values.js';

export const workerCount = count(0, 256);
export const pathName = text('a path');
export const branchName = scalar('a branch name', (typed) =>
  /^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(typed) ? typed : undefined,
);

const role = orOff(agentSchema).optional();
const roles = Object.fromEntries(ROLE_TRAITS.map(([name]) => [name, role])) as Record<
  OptionalRole,
  typeof role
>;
const jury = z
  .union([count(1, 9), z.array(agentSchema).min(1).max(9)], 'a number from 1 to 9, or a list of agents')
  .default(1);
const slotName = z.string().regex(/^[A-Za-z][\w-]*$/);

const gate = shorthand(
  'run',
  section({
    name: text('a name').optional(),
    run: shellLine,
    slot: text('the name of a slot').optional(),
    timeout: durationMs().optional(),
    paths: list(innerPath).optional(),
    results: innerPath.optional(),
    only: scalar(
      'a shell line with {files}, {names} or {pattern} in it, such as npm test -- {files}',
      (typed) => (/\{(files|names|pattern)\}/.test(typed) && !typed.includes('\0') ? typed : undefined),
    ).optional(),
    needs: list(text('the name of a gate')).optional(),
  }),
);

const setup = shorthand(
  'run',
  section({
    run: shellLine.optional(),
    inputs: list(innerPath).prefault([]),
    share: list(innerPath).optional(),
  }),
);

const webhook = scalar('an http or https URL', (typed) =>
  /^https?:\/\//i.test(typed) && URL.canParse(typed) ? typed : undefined,
);

export const settingsSchema = section({
  plan: pathName.optional(),
  specs: pathName.default('specs'),
  signs: pathName.default('plans/SIGNS.md'),
  prompts: pathName.default('plans/prompts'),
  target: branchName.optional(),
  push: orOff(text('the name of a remote')).optional(),
  pr: yesOrNo.default(false),
  github: githubSchema.prefault({}),
  tags: yesOrNo.optional(),
  temporal: shorthand(
    'address',
    section({ address: temporalAddress, repo: gitRemote.optional() }),
  ).optional(),
  workers: workerCount.default(4),
  agent: agentSchema.prefault('claude'),
  agents: namedAgentsSchema.prefault({}),
  fallback: agentSchema.optional(),
  escalate: escalateSchema.optional(),
  roles: section(roles).prefault({}),
  jury: section({ reviewer: jury, critic: jury }).prefault({}),
  setup: orOff(setup).optional(),
  keep: list(innerPath).optional(),
  copy: list(innerPath).prefault([]),
  services: servicesSchema.prefault([]),
  gates: list(gate).optional(),
  precheck: shellLine.optional(),
  knownFailures: yesOrNo.default(false),
  hold: yesOrNo.default(false),
  commit: commitSchema.prefault({}),
  slots: z.record(slotName, count(1, 256), 'one-word names with sizes, such as {test: 2}').prefault({}),
  heavy: z.record(slotName, list(shellLine), 'slots with commands, such as {test: [pytest]}').prefault({}),
  batch: count(1).default(32),
  conflicts: z.enum(['agent', 'person'], '"agent" or "person"').default('agent'),
  lockFiles: z
    .record(z.string(), shellLine, 'files with commands, such as {deps.lock: make deps.lock}')
    .prefault({}),
  protect: list(text('a glob')).prefault([]),
  allow: list(
    scalar(`an audit rule (${AUDIT_RULES.join(', ')})`, (typed) =>
      AUDIT_RULES.find((rule) => rule === typed),
    ),
  ).prefault([]),
  goal: section({ until: shellLine }).optional(),
  regression: shorthand(
    'run',
    section({ run: shellLine, every: count(1).default(10), timeout: durationMs().optional() }),
  ).optional(),
  drift: driftSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  isolation: orOff(z.literal('auto', '"auto" or "off"')).default('auto'),
  worktrees: pathName.optional(),
  notify: section({ command: shellLine.optional(), webhook: webhook.optional() }).prefault({}),
  ports: count(1024, 65_000).default(20_000),
});

/** What supervise.yaml says, with the defaults that depend on nothing else. `null` is "off". */
export type FileSettings = z.output<typeof settingsSchema>;
export type GateEntry = z.output<typeof gate>;
