import { z } from 'zod';
import { oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import { AGENT_NAMES, type AgentSpec } from '../core/agents/agent-spec.js';
import { agentSchema } from './agent.js';
import { orWord, text } from './values.js';

export const namedAgentsSchema = z.record(
  z.string().regex(/^[A-Za-z][\w.-]*$/),
  agentSchema,
  'one-word names with agents, such as {quick: {use: claude, model: haiku}}',
);

/** A word may name a CLI, one of `agents` or a model, which only the whole file tells apart. */
export const escalateSchema = orWord(text('an agent, or the name of a model'), agentSchema);

interface Choices {
  agent: AgentSpec;
  agents: Record<string, AgentSpec>;
  escalate?: AgentSpec | string;
}

/** `agent` is the run's, which a flag may have replaced. `place` starts a message about the key. */
export function chooseEscalation(file: Choices, agent: AgentSpec, place: string): AgentSpec | undefined {
  const { escalate } = file;
  if (typeof escalate !== 'string') return escalate;
  if (Object.hasOwn(file.agents, escalate)) return file.agents[escalate];
  const use = AGENT_NAMES.find((name) => name === escalate);
  if (use) return { use, args: [], env: {} };
  // The model was chosen for the file's agent, and another CLI would not know it.
  if (agent !== file.agent) return undefined;
  if ('use' in agent) return { ...agent, model: escalate };
  throw new UserError(
    `${place}: "${oneLine(escalate)}" reads as a model, but the agent is ${'acp' in agent ? 'an ACP line' : 'a command'}`,
    `Give a whole agent, such as {${'acp' in agent ? 'acp' : 'command'}: LINE} or {use: claude, model: opus}.`,
  );
}
