import { posix } from 'node:path';
import { withoutLauncher } from '../../checks/audit/gates/programs.js';

/** Programs that run the command in their arguments, beside those that the audit knows. */
const LAUNCHER =
  /^(xvfb-run|xargs|nyc|c8|dotenv|uvx|pipx run|(pnpm|yarn) dlx|(pdm|coverage) run|corepack(?= (npm|pnpm|yarn))|composer exec|python[\d.]*(?= \S)|php(?= (?!-[lrv]\b)\S)|(uv|poetry|pipenv) run|(pnpm|bundle) exec|npx)(?= |$)/;
/** Their options that take a value. */
const TAKES_VALUE =
  /^(--(group|only-group|no-group|extra|with|with-requirements|python|package|project|directory|from|env-file|source|rcfile|reporter|server-args|resolution)|-[WXdnsIPe])$/;

/** A command's words from the program that does the work on. */
export function withoutLaunchers(words: string[]): string[] {
  const stripped = withoutLauncher(words);
  const [first = '', ...args] = stripped;
  // The audit's parser has taken a launcher off, and left its options.
  const launcher = first.startsWith('-') ? '' : LAUNCHER.exec([programName(first), ...args].join(' '))?.[0];
  if (launcher === undefined || (/^python/.test(launcher) && args[0] === '-c')) return stripped;
  let rest = stripped.slice(launcher === '' ? 0 : launcher.split(' ').length);
  while (rest[0]?.startsWith('-')) rest = rest.slice(TAKES_VALUE.test(rest[0]) ? 2 : 1);
  return rest.length > 0 ? withoutLaunchers(rest) : stripped;
}

/** `pytest` from `.venv/bin/pytest` or `${PREFIX}pytest`, and `eslint` from `eslint@9`. */
export function programName(word: string): string {
  return posix.basename(word.replace(/^\$\{\w+\}(?=\w)/, '')).replace(/(?<=.)@.*/, '');
}
