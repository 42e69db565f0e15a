const LAUNCHER =
  /^(?:(?:\w+=\S*|exec|command(?! -)|builtin|time|nice|timeout \d\S*|(?:\/usr\/bin\/)?env|cross-env|npx(?: -y| --yes| --no-install)?|bunx|(?:npm|pnpm|yarn) exec(?: --)?|bundle exec|(?:uv|poetry|pipenv) run|python3? -m) )+/;

const CHECKS_NOTHING =
  /^(?:\/(?:usr\/)?bin\/)?(?:[:[]|\w+=.*|true|false|echo|printf|exit|exec|return|cd|set|export|unset|local|shift|sleep|rm|rimraf|mkdir|cp|mv|cat|tee|tail|head|touch|trap|pwd|date|whoami|hostname|uname|env|clear)$/;

/** Shows the folder, or tests a constant. */
const ALWAYS_PASSES = /^(?:ls(?: -\w+)*(?: \.)?|(?:test|\[) (?:\w+|(\w+) (?:==?|-eq) \1)(?: \])?)$/;

/** Statements of JavaScript or Python that only print a text, or end with success. */
const IDLE_STATEMENT =
  /\b(?:console\.\w+|print|process\.stdout\.write)\(\s*(?:"[^"]*"|'[^']*')?\s*\)|\b(?:(?:process|sys|os|Deno)\.)?_?exit\(0?\)|\bexit 0\b|\b(?:puts|echo) (?:"[^"]*"|'[^']*')|\bprocess\.exitCode = 0|\braise SystemExit(?:\(0?\))?|\bimport (?:sys|os)\b|\b(?:pass|true|0)\b|"\s*"|^#!.*/g;

/** A command's words from the program on: without a launcher such as `npx` or `env A=1`. */
export function withoutLauncher(words: string[]): string[] {
  const launcher = LAUNCHER.exec(words.map((word) => word.replace(/\s/g, '_')).join(' '))?.[0] ?? '';
  return words.slice(launcher.split(' ').length - 1);
}

/** Whether a command can tell good code from bad at all. */
export function canCheckCode(words: string[]): boolean {
  const text = words.join(' ');
  const inline = /^(?:node|python3?) (?:-[ecp]|--eval)(?: |$)(.*)/s.exec(text)?.[1];
  if (inline !== undefined) return !doesNothing(inline);
  return words.length > 0 && !CHECKS_NOTHING.test(words[0] ?? '') && !ALWAYS_PASSES.test(text);
}

/** Whether this is how a script fails with no program's help: `[ -f out ]` or `exit 1`. */
export function isShellCheck(words: string[]): boolean {
  const text = words.join(' ');
  return /^(?:\[(?: |$)|false$|(?:exit|return) [1-9])/.test(text) && !ALWAYS_PASSES.test(text);
}

/** Whether a program in JavaScript or Python, given without its comments, is sure to succeed. */
export function doesNothing(code: string): boolean {
  return /^[\s;]*$/.test(code.replace(IDLE_STATEMENT, ''));
}
