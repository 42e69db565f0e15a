import { posix } from 'node:path';

export type TestRunner =
  | 'vitest'
  | 'jest'
  | 'node:test'
  | 'mocha'
  | 'pytest'
  | 'unittest'
  | 'rspec'
  | 'minitest'
  | 'phpunit'
  | 'go'
  | 'cargo'
  | 'ctest'
  | 'maven'
  | 'gradle'
  | 'tap'
  | 'junit';

const RUNNERS: [RegExp, TestRunner][] = [
  [/^vitest(\.mjs)? /, 'vitest'],
  [/^(jest(\.js)?|(react-scripts|craco) test) /, 'jest'],
  [/^_?mocha(\.js)? /, 'mocha'],
  [/^(node|tsx) (.* )?--test /, 'node:test'],
  [/^py\.?test(-3)? /, 'pytest'],
  [/^unittest /, 'unittest'],
  [/^rspec /, 'rspec'],
  [/^phpunit(\.phar)? /, 'phpunit'],
  [/^go test /, 'go'],
  [/^cargo (\+\S+ )?(test|t) /, 'cargo'],
  [/^ctest /, 'ctest'],
  [/^mvnw? /, 'maven'],
  [/^gradlew? /, 'gradle'],
  [/^(tape?|bats) /, 'tap'],
];

/** Programs that run the rest of their line, with the options that come before it. */
const LAUNCHER = new RegExp(
  `^(?:${[
    String.raw`\w+=\S*|exec|time|env|cross-env|nice|timeout \d\S*|xvfb-run(?: -a)?|bundle exec`,
    '(?:npx|bunx|(?:npm|pnpm|yarn) exec)(?: -y| --yes| --no-install| --no| --)*',
    '(?:pnpm|yarn)(?= (?:vitest|jest|mocha|turbo|nx|lerna|c8|nyc|tsx) )',
    String.raw`(?:uv|poetry|pipenv|pdm|hatch) run(?: --(?:extra|group|with|python) \S+| --\S+)*`,
    String.raw`\S*python[\d.]*(?: -[WX] \S+| -[A-Za-ln-z]\S*)* -m|coverage run(?: --\S+)* -m`,
    String.raw`(?:c8|nyc)(?: \S+)*?(?= (?:node|tsx|_?mocha|jest|tape|npm) )`,
    String.raw`node(?: --\S+)*(?= \S*node_modules/\S*(?:jest|mocha|vitest)(?:\.m?js)? )`,
  ].join('|')}) `,
);

/** How many of a command's first words only launch the program, as `npx` and `env A=1` do. */
export function launcherLength(words: readonly string[]): number {
  let rest = `${words.map((word) => word.replace(/\s/g, '_')).join(' ')} `;
  let length = 0;
  for (let match = LAUNCHER.exec(rest); match; match = LAUNCHER.exec(rest)) {
    length += match[0].split(' ').length - 1;
    rest = rest.slice(match[0].length);
  }
  return length;
}

export function runnerOf([program = '', ...args]: readonly string[]): TestRunner | undefined {
  const text = `${[posix.basename(program), ...args].join(' ')} `;
  return RUNNERS.find(([pattern]) => pattern.test(text))?.[1];
}

/** Commands that neither check nor build anything. */
export function isInert([program = '']: readonly string[]): boolean {
  return /^(|:|true|echo|printf|cd|set|export|unset|exit)$/.test(program);
}

/** Commands that check the code but make nothing that a test needs. */
export function isLinter([program = '', ...args]: readonly string[]): boolean {
  return /^(eslint|biome|prettier|oxlint|stylelint|xo|standard|knip|tsd|ruff|flake8|pylint|mypy|pyright|black|isort|gofmt|rubocop|phpstan|golangci-lint|staticcheck|go vet|cargo (clippy|fmt|check)|(vue-)?tsc (.* )?--noEmit) /.test(
    `${[posix.basename(program), ...args].join(' ')} `,
  );
}

/** Whether a command that is no known runner might start one all the same. */
export function mayRunTests(words: readonly string[]): boolean {
  return (
    !isInert(words) &&
    !isLinter(words) &&
    !/^(npm|pnpm|yarn|pip3?) (ci|install)\b/.test(words.join(' ')) &&
    !/^(tsc|rm|rimraf|mkdir|cp|mv|cmake|cc|gcc|\[|test)$/.test(words[0] ?? '') &&
    /test|spec|check|jest|mocha|\b(tox|nox|rake|ci|e2e|unit)\b|^\$/i.test(words.join(' '))
  );
}
