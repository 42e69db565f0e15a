import { didYouMean } from '../../base/did-you-mean.js';
import { oneLine, plural } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Settings } from '../../config/settings.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import { majorityOf } from '../../core/agents/jury.js';
import type { Hearing } from '../../core/gauntlet/events.js';
import type { Gauntlet } from '../../core/gauntlet/spec.js';

/** The round that `expectedCalls` assumes each piece wins. */
const ASSUMED_ROUNDS = 3;

export interface Critics {
  /** The jury for the first and the swapped hearing. */
  jury: [AgentSpec, ...AgentSpec[]];
  confirming: AgentSpec[];
}

/** Throws a UserError if the settings lack a critic that the gauntlet needs. */
export function criticsOf({ juries, agents }: Settings, { confirm, file }: Gauntlet): Critics {
  const [first, ...others] = juries.critic;
  if (!first)
    throw new UserError(
      'a gauntlet needs a critic, and that role is off',
      'Name an agent under roles.critic in supervise.yaml.',
    );
  const named = confirm.map((name) => {
    const spec = Object.hasOwn(agents, name) ? agents[name] : undefined;
    if (spec) return spec;
    throw new UserError(
      `${file}: confirm names the unknown agent "${oneLine(name)}"`,
      `${didYouMean(name, Object.keys(agents))}Define it under "agents" in supervise.yaml.`,
    );
  });
  return { jury: [first, ...others], confirming: named.length > 0 ? named : [first] };
}

export function juryFor(settings: Settings, gauntlet: Gauntlet, stage: Hearing['stage']): AgentSpec[] {
  const { jury, confirming } = criticsOf(settings, gauntlet);
  return stage === 'confirming' ? confirming : jury;
}

/** Estimates the agent calls. A jury that agrees stops at its majority, and a loss usually comes at the first hearing. */
export function expectedCalls(settings: Settings, gauntlet: Gauntlet): string {
  const { jury, confirming } = criticsOf(settings, gauntlet);
  const reviewers = settings.juries.reviewer.length;
  const rounds = Math.min(ASSUMED_ROUNDS, gauntlet.rounds);
  const build = 1 + (reviewers && majorityOf(reviewers));
  const win = 2 * majorityOf(jury.length) + majorityOf(confirming.length);
  const usual = 1 + rounds * (majorityOf(jury.length) + build) + win;
  const most =
    1 + gauntlet.rounds * (1 + reviewers) + (gauntlet.rounds + 1) * (2 * jury.length + confirming.length);
  const pieces = gauntlet.pieces.length;
  return `about ${pieces * usual} agent calls for ${plural(pieces, 'piece')}, if each wins round ${rounds}; up to ${pieces * most} in ${plural(gauntlet.rounds, 'round')}. Retries and tests add to that`;
}
