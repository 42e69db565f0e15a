/** A value, or why there is none. It is for failures that are expected; bugs and bad input throw. */
export type Result<Value, Cause> = { ok: true; value: Value } | { ok: false; error: Cause };

export function ok<Value>(value: Value): Result<Value, never> {
  return { ok: true, value };
}

export function err<const Cause>(error: Cause): Result<never, Cause> {
  return { ok: false, error };
}
