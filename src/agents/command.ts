import { z } from 'zod';
import type { AgentSpec, Prices } from '../core/agents/agent-spec.js';
import type { Invocation, OutputReader } from './adapter.js';
import { ANSWER_KEYS, type JsonObject, ObjectFinder } from './json-objects.js';
import { withEstimatedCost } from './prices.js';
import type { AgentEvent } from './types.js';

const MAX_TEXT_CHARACTERS = 16_000;

const tokens = z.int().nonnegative().default(0);
const usageLineSchema = z
  .object({
    inputTokens: tokens,
    outputTokens: tokens,
    cachedTokens: tokens,
    costUsd: z.number().nonnegative().nullish(),
  })
  .transform(({ costUsd, ...counts }) => (typeof costUsd === 'number' ? { ...counts, costUsd } : counts));

/** Any shell line as an agent. */
export function startCommand(
  spec: Extract<AgentSpec, { command: string }>,
  env: Record<string, string>,
): Invocation {
  const finders = {
    stdout: new ObjectFinder({ afterProse: false }),
    stderr: new ObjectFinder({ afterProse: false }),
  };
  const answers: { stdout?: JsonObject; stderr?: JsonObject } = {};

  const reader: OutputReader = {
    read(line, stream) {
      const text = line.length > MAX_TEXT_CHARACTERS ? `${line.slice(0, MAX_TEXT_CHARACTERS)}…` : line;
      const events: AgentEvent[] = [{ type: 'text', text }];
      const object = finders[stream].add(line);
      if (!object) return events;

      const isAnswer = ANSWER_KEYS.some((key) => key in object);
      if ('usage' in object) events.push(...readUsage(object.usage, spec.prices));
      if (isAnswer || !('usage' in object)) answers[stream] = object;
      if (isAnswer) events.push({ type: 'result', text: '', answer: object });
      return events;
    },
    // The order between two pipes is not defined, so standard output wins.
    finish: () => ({ message: '', answer: answers.stdout ?? answers.stderr }),
  };
  return { command: ['sh', '-c', spec.command], env: { ...env, ...spec.env }, reader };
}

function readUsage(value: unknown, prices: Prices | undefined): AgentEvent[] {
  const { data: usage, error } = usageLineSchema.safeParse(value);
  if (!usage) {
    const issues = error.issues.map(({ path, message }) => `${['usage', ...path].join('.')}: ${message}`);
    return [{ type: 'text', text: `supervise: that usage line was not counted. ${issues.join('; ')}` }];
  }
  const isEmpty = Object.values(usage).every((amount) => amount === 0) && !('costUsd' in usage);
  return isEmpty ? [] : [{ type: 'usage', usage: withEstimatedCost(usage, prices) }];
}
