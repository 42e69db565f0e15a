import { z } from 'zod';
import { AGENT_NAMES, type AgentSpec } from '../core/agents/agent-spec.js';
import { dollars, list, scalar, section, shellLine, shorthand, text, variables } from './values.js';

export const agentName = scalar(`the name of an agent CLI (${AGENT_NAMES.join(', ')})`, (typed) =>
  AGENT_NAMES.find((name) => name === typed),
);

const price = dollars({ mayBeZero: true });

const prices = section({ input: price, output: price, cached: price.optional() }).transform((typed) => ({
  ...typed,
  // Too high an estimate is the safe side of a budget.
  cached: typed.cached ?? typed.input,
}));

export const agentSchema: z.ZodType<AgentSpec> = shorthand(
  'use',
  section({
    use: agentName.optional(),
    command: shellLine.optional(),
    acp: shellLine.optional(),
    model: text('the name of a model').optional(),
    args: list(z.string('an argument')).optional(),
    env: variables.default(() => ({})),
    prices: prices.optional(),
  }).transform(({ use, command, acp, model, args, ...options }, context): AgentSpec => {
    const refuse = (message: string): never => {
      context.issues.push({ code: 'custom', message, input: undefined });
      return z.NEVER;
    };
    if (acp !== undefined) {
      if (use || command !== undefined) return refuse(`only one of "${use ? 'use' : 'command'}" and "acp"`);
      if (model || args)
        return refuse('"model" and "args" only with "use"; an "acp" line holds its own arguments');
      return { acp, ...options };
    }
    if (command === undefined) {
      return use
        ? { use, ...(model && { model }), args: args ?? [], ...options }
        : refuse('"use", "command" or "acp"');
    }
    if (use) return refuse('only one of "use" and "command"');
    if (model || args) return refuse('"model" and "args" only with "use"; a command holds its own arguments');
    return { command, ...options };
  }),
);
