/** For an optional field, which the journal then leaves out. */
export function unlessEmpty<Value>(values: readonly Value[]): readonly Value[] | undefined {
  return values.length > 0 ? values : undefined;
}
