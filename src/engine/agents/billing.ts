import type { Billing } from '../../agents/adapter.js';
import { billingOf, reportingOf } from '../../agents/probe.js';
import type { Settings } from '../../config/settings.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import type { Item } from '../../core/plan/item.js';
import type { Reporting } from '../../core/run/reporting.js';
import { describeUnpriced } from '../../core/run/reporting.js';
import { type EnvFile, readEnvFiles } from '../secrets/env-files.js';
import type { SecretSources } from '../secrets/find-secrets.js';
import { agentsInUse } from './choose-agent.js';

export interface Bill extends Billing, Reporting {}

/** Who pays for each agent that a run of these items may start. */
export function billsFor({ root, settings, env, copies }: SecretSources, items: Item[]): Bill[] {
  const files = readEnvFiles(root, copies);
  return agentsInUse(settings, items).map(({ name, spec }) => ({
    agent: name,
    ...billOf(spec, env, root, files),
    ...reportingOf(spec),
  }));
}

/** The warning for a limit on cost that the user set, and that misses an agent. */
export function describeUnenforced({ limits }: Settings, bills: Bill[]): string | undefined {
  const unpriced = describeUnpriced(bills);
  const isSet = (limits.costUsd ?? limits.attemptCostUsd) !== undefined;
  return isSet && unpriced ? `your limit on cost cannot bind: ${unpriced}` : undefined;
}

function billOf(spec: AgentSpec, env: SecretSources['env'], root: string, files: EnvFile[]): Billing {
  const billing = billingOf(spec, env, root);
  if (billing.metered) {
    const isOwn = billingOf({ ...spec, env: {} }, {}).description !== billingOf(spec, {}).description;
    const isFromSettings = isOwn && billingOf(spec, {}).description === billing.description;
    return isFromSettings
      ? { ...billing, description: `${billing.description}, from its env setting` }
      : billing;
  }
  // Some CLIs load a .env on their own, and any can be started by a wrapper that does.
  for (const { path, variables } of files) {
    const { metered, description } = billingOf(spec, { ...variables, ...env });
    if (metered)
      return {
        metered,
        description: `${description} if it loads the copied ${path}, or else ${billing.description}`,
      };
  }
  return billing;
}
