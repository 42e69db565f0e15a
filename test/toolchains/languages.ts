/** A small project: modules with a value each, tests that expect those, and one module that the set-up generates. */
export interface Model {
  modules: Record<string, number>;
  tests: Record<string, { module: string; expects: number }>;
  /** The name of the generated module, whose value is 0. */
  schema: string;
}

export interface Language {
  setup: string;
  gates: string[];
  files(model: Model): Record<string, string>;
}

const each = <Value>(record: Record<string, Value>, file: (name: string, value: Value) => string[]) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => file(name, value)));

/** Each builds as real projects do, and so never removes the output of a source that is gone. */
export const LANGUAGES: Record<string, Language> = {
  tsc: {
    setup: 'mkdir -p src/gen && echo "export const value = 0;" > "src/gen/$(cat schema).ts"',
    gates: ['tsc', 'for test in dist/test/*.js; do node "$test" || exit; done'],
    files: ({ modules, tests }) => ({
      '.gitignore': '/dist\n/src/gen\n',
      'tsconfig.json': JSON.stringify({
        compilerOptions: { outDir: 'dist', rootDir: 'src', module: 'nodenext', types: [] },
      }),
      'src/test/always.ts': '',
      'src/globals.d.ts': 'declare function require(path: string): { value: number };\n',
      ...each(modules, (name, value) => [`src/${name}.ts`, `export const value = ${value};\n`]),
      ...each(tests, (name, { module, expects }) => [
        `src/test/${name}.ts`,
        `if (require('../${module.startsWith('gen') ? 'gen/' : ''}${module}.js').value !== ${expects}) throw new Error();\n`,
      ]),
    }),
  },
  make: {
    setup: 'mkdir -p gen && name=$(cat schema) && echo "int $name(void) { return 0; }" > "gen/$name.c"',
    gates: ['make', 'for test in build/*.test; do [ ! -e "$test" ] || "$test" || exit; done'],
    files: ({ modules, tests }) => ({
      '.gitignore': '/build\n/gen\n*.o\n',
      Makefile: `all: build/lib.a $(patsubst test/%.c,build/%.test,$(wildcard test/*.c))
build/lib.a: $(patsubst %.c,%.o,$(wildcard src/*.c gen/*.c))
\tmkdir -p build && ar rcs $@ $?
build/%.test: test/%.c build/lib.a
\tgcc -o $@ $^
%.o: %.c
\tgcc -c -o $@ $<
`,
      ...each(modules, (name, value) => [`src/${name}.c`, `int ${name}(void) { return ${value}; }\n`]),
      ...each(tests, (name, { module, expects }) => [
        `test/${name}.c`,
        `int ${module}(void);\nint main(void) { return ${module}() != ${expects}; }\n`,
      ]),
    }),
  },
  python: {
    setup: 'mkdir -p gen && echo "value = 0" > "gen/$(cat schema).py"',
    gates: [
      'python3 -m compileall -q -b .',
      'for test in test/*.pyc; do PYTHONPATH=src:gen python3 "$test" || exit; done',
    ],
    files: ({ modules, tests }) => ({
      '.gitignore': '*.pyc\n/gen\n',
      'test/always.py': '',
      ...each(modules, (name, value) => [`src/${name}.py`, `value = ${value}\n`]),
      ...each(tests, (name, { module, expects }) => [
        `test/${name}.py`,
        `import ${module}\nassert ${module}.value == ${expects}\n`,
      ]),
    }),
  },
};
