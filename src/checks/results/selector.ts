import { z } from 'zod';

const schema = z.object({
  runner: z.string(),
  /** Where the runner's command ran, relative to the worktree's root. */
  folder: z.string(),
  /** Which of the commands for this runner in this folder it was, from 0. */
  nth: z.number(),
  /** Empty for a file or package that failed as a whole. */
  titles: z.array(z.string()),
  group: z.string().optional(),
  filters: z.array(z.string()).optional(),
});

/** What a `TestCase.selector` holds. */
export type Selector = z.infer<typeof schema>;

export function parseSelector(text: string | undefined): Selector | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
