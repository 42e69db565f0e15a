import { z } from 'zod';
import type { Settings } from '../config/settings.js';
import { AGENT_NAMES, type AgentSpec } from '../core/agents/agent-spec.js';
import { secretsAmong } from '../engine/secrets/find-secrets.js';

/** Where a host keeps the project's prompts, wherever the supervisor does. */
export const PROMPTS_FOLDER = '.prompts';

const texts = z.array(z.string());
const options = {
  env: z.record(z.string(), z.string()),
  prices: z.object({ input: z.number(), output: z.number(), cached: z.number() }).optional(),
};
const agent = z.union([
  z.object({ ...options, use: z.enum(AGENT_NAMES), model: z.string().optional(), args: texts }),
  z.object({ ...options, command: z.string() }),
  z.object({ ...options, acp: z.string() }),
]);

export const sharedSettingsSchema = z.object({
  agent,
  agents: z.record(z.string(), agent),
  fallback: agent.optional(),
  escalate: agent.optional(),
  reviewers: z.array(agent),
  folder: z.string().default('.'),
  setup: z.string().optional(),
  setupInputs: texts.default([]),
  setupShare: texts.default([]),
  keep: texts.default([]),
  services: z
    .array(
      z.object({
        name: z.string(),
        run: z.string(),
        ready: z.string().optional(),
        stop: z.string().optional(),
        env: z.record(z.string(), z.string()),
        timeoutMs: z.number(),
      }),
    )
    .default([]),
  precheck: z.string().optional(),
  gates: z.array(z.object({ name: z.string(), run: z.string(), slot: z.string(), timeoutMs: z.number() })),
  slots: z.record(z.string(), z.number()),
  heavy: z.record(z.string(), texts),
  protect: texts,
  allow: texts,
  goal: z.object({ until: z.string() }).optional(),
  regression: z.object({ run: z.string(), every: z.number() }).optional(),
  specs: z.string(),
  isolation: z.enum(['auto', 'off']),
  ports: z.number(),
  limits: z.record(z.string(), z.number().optional()),
});

/** The run's settings that a host works under, so that its results mean the same as the supervisor's own. */
export type SharedSettings = z.infer<typeof sharedSettingsSchema>;

export function shareSettings(settings: Settings): SharedSettings {
  const { agent, agents, fallback, escalate, juries } = settings;
  return sharedSettingsSchema.parse({
    ...settings,
    agent: withoutKeys(agent),
    agents: Object.fromEntries(Object.entries(agents).map(([name, spec]) => [name, withoutKeys(spec)])),
    fallback: fallback && withoutKeys(fallback),
    escalate: escalate && withoutKeys(escalate),
    reviewers: juries.reviewer.map(withoutKeys),
  });
}

/** A host's settings: the shared ones over the defaults. Of the other roles, only the reviewer works there. */
export function adoptSettings(
  defaults: Settings,
  { reviewers, limits, ...shared }: SharedSettings,
): Settings {
  return {
    ...defaults,
    ...shared,
    setup: shared.setup,
    prompts: PROMPTS_FOLDER,
    roles: {},
    juries: { reviewer: reviewers, critic: [] },
    limits: { ...defaults.limits, ...limits },
  };
}

/** A host uses its own login. */
function withoutKeys(spec: AgentSpec): AgentSpec {
  const harmless = Object.entries(spec.env).filter(
    ([name, value]) => secretsAmong({ [name]: value }).length === 0,
  );
  return { ...spec, env: Object.fromEntries(harmless) };
}
