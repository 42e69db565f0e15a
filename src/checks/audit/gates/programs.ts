const LAUNCHER =
  /^(?:(?:\w+=\S*|exec|time|env|cross-env|npx(?: -y| --yes| --no-install)?|bunx|(?:npm|pnpm|yarn) exec(?: --)?|(?:uv|poetry|pipenv) run|python3? -m) )+/;

const CHECKS_NOTHING =
  /^(?:[:[]|\w+=.*|true|false|echo|printf|exit|cd|set|export|sleep|rm|rimraf|mkdir|cp|mv|cat|tee|tail|head|touch|trap)$/;

/** A command's words from the program on: without a launcher such as `npx` or `env A=1`. */
export function withoutLauncher(words: string[]): string[] {
  const launcher = LAUNCHER.exec(words.map((word) => word.replace(/\s/g, '_')).join(' '))?.[0] ?? '';
  return words.slice(launcher.split(' ').length - 1);
}

/** Whether a command can tell good code from bad at all. */
export function canCheckCode(words: string[]): boolean {
  const isEmptyProgram = /^(node|python3?) -[ec] ?(0|pass|(process\.|sys\.)?exit\(0?\);?)?$/.test(
    words.join(' '),
  );
  return words.length > 0 && !CHECKS_NOTHING.test(words[0] ?? '') && !isEmptyProgram;
}
