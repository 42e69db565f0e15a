import type { TestCase } from './test-results.js';

const REPEAT_SUFFIX = / \[#\d+\]$/;

/** Gives the second test of a name the suffix ` [#2]`, and so on. */
export function numberRepeats(tests: readonly TestCase[]): TestCase[] {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return tests.map((test) => {
    let { name } = test;
    while (taken.has(name)) {
      const number = (repeats.get(test.name) ?? 1) + 1;
      repeats.set(test.name, number);
      name = `${test.name} [#${number}]`;
    }
    taken.add(name);
    return name === test.name ? test : { ...test, name };
  });
}

export function withoutRepeatNumber(name: string): string {
  return name.replace(REPEAT_SUFFIX, '');
}
