export function isSubset<Value>(part: readonly Value[], whole: readonly Value[]): boolean {
  const all = new Set(whole);
  return part.every((value) => all.has(value));
}
