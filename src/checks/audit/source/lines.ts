import type { Language, SourceCode } from './source.js';

/** In Go, the comment after this is what an example must print. */
const EXPECTED_OUTPUT = /\/\/ (?:Unordered o|O)utput:/;

/** The text with its comments turned to spaces. Offsets and lines are the same. */
export function withoutComments({ language, text, comments }: SourceCode): string {
  if (language === 'go' && EXPECTED_OUTPUT.test(text)) return text;
  let plain = '';
  for (const comment of comments)
    plain += text.slice(plain.length, comment.offset) + comment.text.replace(/[^\n]/g, ' ');
  return plain + text.slice(plain.length);
}

/** The lines that are not blank, without what a formatter changes. Python's keep their depth below the first. */
export function meaningfulLines(text: string, language: Language | undefined): string[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const margin = lines[0]?.search(/\S/) ?? 0;
  return lines.map((line) =>
    language === 'python'
      ? ' '.repeat(Math.max(0, line.search(/\S/) - margin)) + normalised(line)
      : normalised(line),
  );
}

export function normalised(line: string): string {
  return line.trim().replace(/[,;]$/, '').replaceAll("'", '"');
}

/** Whether two pieces of code differ only in where their lines are broken and spaced. */
export function isReformatted(was: string[], now: string[]): boolean {
  const squeezed = (lines: string[]): string =>
    lines.join('').replace(/"(?:[^"\\]|\\.)*"|[\s,;]+/g, (token) => (token.startsWith('"') ? token : ''));
  return squeezed(was) === squeezed(now);
}
