/** A fault in what the user gave us, as opposed to a bug. The command prints it and exits 2. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    /** What is wrong. It starts with `file:line: ` where there is one. */
    readonly problem: string,
    /** What to do about it. */
    readonly remedy: string,
  ) {
    super(`${problem}\n${remedy}`);
  }
}

/** There is no plan, or one with no items yet. A scheduler can fix that. */
export class NoPlanError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
