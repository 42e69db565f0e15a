import { z } from 'zod';

/** An answer that cannot be used. Its message is what the agent is told when it is asked again. */
export class BadAnswer extends Error {}

export function parseAnswer<Schema extends z.ZodType>(schema: Schema, answer: unknown): z.output<Schema> {
  if (answer === undefined) throw new BadAnswer('It ended with no JSON object.');
  const parsed = schema.safeParse(answer);
  if (!parsed.success) throw new BadAnswer(z.prettifyError(parsed.error).slice(0, 2000));
  return parsed.data;
}
