import { z } from 'zod';
import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';

const MAX_NAME_CHARACTERS = 1000;

/** A name or a path. It may become the argument of a command, which can hold no NUL. */
export const name = z
  .string()
  .min(1)
  .max(MAX_NAME_CHARACTERS)
  .refine((text) => !text.includes('\0'), 'Invalid input: it holds a NUL character');

/** A model that reads "its number" often sends one. */
export const item = z
  .union([name, z.int().min(1)], { error: "Invalid input: expected an item's id or number" })
  .transform(String)
  .describe("The item's id, its number in the plan, or the start of only one id");

/** What a tool has to say, before it is redacted and cut to size. */
export interface Reply {
  text: string;
  /** For a view: where the reader asked to start, or `end` for the last part. */
  offset?: number | 'end';
  isError?: boolean;
}

interface ToolSpec<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  /** `decides`: it overrules a check, or drops work or a decision, so a client may want to ask first. */
  effect: 'reads' | 'steers' | 'decides';
  input: Shape;
  call(input: z.output<z.ZodObject<Shape>>): Promise<string | Reply>;
}

export interface Tool extends Pick<ToolSpec<never>, 'name' | 'description' | 'effect'> {
  schema: z.ZodObject;
  /** Throws a UserError for arguments that do not fit the schema. */
  call(input: unknown): Promise<Reply>;
}

export function defineTool<Shape extends z.ZodRawShape>({ input, call, ...rest }: ToolSpec<Shape>): Tool {
  const schema = z.strictObject(input);
  return {
    ...rest,
    schema,
    async call(given) {
      const parsed = schema.safeParse(given ?? {});
      if (!parsed.success) throw badArgumentsError(rest.name, Object.keys(input), parsed.error);
      const reply = await call(parsed.data);
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
}

function badArgumentsError(tool: string, names: string[], { issues }: z.ZodError): UserError {
  const faults = issues.map(({ path, message }) =>
    oneLine(path.length > 0 ? `${path.join('.')}: ${message}` : message),
  );
  return new UserError(
    `bad arguments for ${tool}: ${listOf(faults)}`,
    names.length > 0 ? `It takes: ${names.join(', ')}.` : 'It takes no arguments.',
  );
}
