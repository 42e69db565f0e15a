import { escapeRegExp, shellQuote } from '../../../base/text.js';
import { parseSelector } from '../selector.js';
import type { TestCase } from '../test-results.js';

/** Fills in `{files}`, `{names}` and `{pattern}`. Undefined if a test lacks what the template asks for. */
export function fillTemplate(template: string, tests: readonly TestCase[]): string | undefined {
  const files = tests.map(({ file }) => file?.replace(/^-/, './-'));
  const names = tests.map(({ selector }) => parseSelector(selector)?.titles.at(-1));
  const values: Record<string, (string | undefined)[]> = {
    files,
    // As a word of its own, such a name would be taken for an option.
    names: names.map((name) => (name?.startsWith('-') ? undefined : name)),
    pattern: [
      names.includes(undefined) ? '.' : `(${names.map((name) => escapeRegExp(name ?? '')).join('|')})`,
    ],
  };
  let isComplete = true;
  const line = template.replace(/(['"]?)\{(files|names|pattern)\}\1/g, (_, _quote: string, key: string) => {
    const words = [...new Set(values[key])];
    isComplete &&= !words.includes(undefined);
    return words.map((word) => shellQuote(word ?? '')).join(' ');
  });
  return isComplete && !hasQuotedPlaceholder(template) ? line : undefined;
}

/** Inside the template's own quotes ours would not hold, and a test's name could run as a command. */
function hasQuotedPlaceholder(template: string): boolean {
  const quoted = template.match(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`/gs) ?? [];
  return quoted.some((text) => /\{(files|names|pattern)\}/.test(text) && !/^['"]\{\w+\}['"]$/.test(text));
}
