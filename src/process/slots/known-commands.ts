const words = (text: string): string[] => text.trim().split(/\s+/);

/** Every choice from the first list, followed by every choice from the second. */
function each(firsts: string[], seconds: string[]): string[] {
  return firsts.flatMap((first) => seconds.map((second) => `${first} ${second}`));
}

const SCRIPT_RUNNERS = [
  'npm run',
  'npm run-script',
  'pnpm',
  'pnpm run',
  'yarn',
  'yarn run',
  'bun',
  'bun run',
];
const NODE_LAUNCHERS = ['npx', 'bunx', 'npm exec', 'pnpm', 'pnpm exec', 'yarn', 'yarn exec', 'bun x'];
const NODE_TESTS = [...words('vitest jest mocha ava'), 'playwright test', 'cypress run'];
const NODE_BUILDS = [
  ...words('tsc vue-tsc webpack rollup'),
  ...each(words('vite next nuxt astro ng'), ['build']),
];
const PYTHON_LAUNCHERS = ['python', 'python3', 'uv run', 'uv run python', 'poetry run', 'poetry run python'];
const PYTHON_TESTS = words('pytest tox nox');
const JVM = words('mvn mvnw gradle gradlew sbt');

/** Leading words, options aside. A final `*` stands for the rest of a word. Earlier entries win. */
export const KNOWN_COMMANDS = {
  test: [
    'npm test',
    'npm t',
    ...each(SCRIPT_RUNNERS, words('test test:* e2e e2e:* coverage')),
    ...NODE_TESTS,
    ...each(NODE_LAUNCHERS, NODE_TESTS),
    ...PYTHON_TESTS,
    ...each(PYTHON_LAUNCHERS, [...PYTHON_TESTS, 'unittest']),
    ...each(['cargo'], words('test t nextest bench')),
    ...each(words('make gmake'), words('test* check')),
    ...each(JVM, [...words('test verify check'), 'clean test', 'clean verify']),
    ...each(words('go deno dotnet swift mix zig bazel rake'), ['test']),
    ...words('ctest rspec phpunit'),
    'bundle exec rspec',
  ],
  build: [
    ...each(SCRIPT_RUNNERS, words('build build:* compile typecheck type-check')),
    ...NODE_BUILDS,
    ...each(NODE_LAUNCHERS, NODE_BUILDS),
    ...each(['cargo'], words('build b check c clippy doc install')),
    ...each(['go'], words('build vet install')),
    ...each(words('dotnet swift zig bazel'), ['build']),
    ...words('make gmake ninja mypy'),
    'mix compile',
    ...JVM,
  ],
};

/** Heavy because of an option, so these match word for word. */
export const KNOWN_BY_OPTION = { test: ['node --test'], build: ['cmake --build'] };

/** Light, though the program is heavy. `-v` is no general rule: to pytest it means verbose. */
export const KNOWN_LIGHT = [
  ...each(words('make gmake tsc mvn gradle jest vitest'), ['-v']),
  'make -n',
  'pytest -V',
];

/** With one of these, any command is light. */
export const LIGHT_OPTIONS = words('--version --help -h');

/** The word after one of these is its value, not a subcommand. */
export const VALUE_OPTIONS = words(
  '-C -F --prefix --filter --cwd --dir --workspace --project --manifest-path',
);

/** A shell never looks these up on the PATH. */
export const BUILTINS = words(`
  . : [ [[ } alias break case cd command continue done echo esac eval exit export false fi for kill printf pwd
  read return set shift source test trap true type ulimit umask unset wait`);

/** Helper programs, which are never the heavy command of a line. The last ones have shims of their own. */
export const BASIC_TOOLS = words(`
  awk basename cat chmod cmp cp curl cut date diff dirname find flock git grep head ln ls mkdir mktemp mv pgrep
  ps rm rmdir sed seq sleep sort tail tee touch tr uniq wc which xargs killall pkill supervise`);

/** Programs whose name alone says nothing about the work. */
export const GENERAL_PROGRAMS = words(`
  sh bash dash zsh node python python3 perl ruby php java deno bun npm npx pnpm yarn cargo go uv poetry docker`);
