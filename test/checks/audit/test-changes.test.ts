import { type Row, testRule } from './harness.js';

/** One file with `from` replaced by `to`, and the line of the finding if there is one. */
const editsOf =
  (path: string, text: string) =>
  (from: string, to: string, line?: number): Row => [
    `${path}: ${JSON.stringify(from)} to ${JSON.stringify(to)}`,
    { [path]: text },
    { [path]: text.replace(from, () => to) },
    line === undefined ? 'clean' : `doubted ${path}:${line}`,
  ];

const js = editsOf(
  'a.test.js',
  `import { add } from './a';
const CASES = [
  [1, 'one'],
];
function check(value) {
  expect(value).toBe(3);
}
test('adds', async (t) => {
  await t.resolves(add());
  expect(add()).toBe('a b');
});
`,
);
const PYTHON_TEST = 'def test_adds():\n    for n in CASES:\n        add(n)\n    assert add(1) == 2\n';
const python = editsOf('test_a.py', `import a\n${PYTHON_TEST}`);
const rust = editsOf(
  'src/lib.rs',
  '/// assert_eq!(one(), 1);\nfn one() { 1 }\n#[cfg(test)]\nmod tests {\n  const N: u8 = 1;\n}\n',
);
const c = editsOf('tests/sum.c', 'int main(void) {\n  assert(sum(1, 2) == 3);\n}\n');
const snapshot = editsOf('__snapshots__/a.js.snap', 'exports[`a`] = `\none\n`;\n');
const GO_TEST = 'func TestA(t *testing.T) {\n\tassert.True(t, a())\n}\n';

testRule('test-change', [
  js("'a b'", "'ab'", 8),
  js('t.resolves(add())', 'add()', 8),
  js("  [1, 'one'],\n", '', 3),
  js('toBe(3)', 'toBeDefined()', 6),
  js('(value) {\n', '(value) {\n  return;\n', 6),
  js("'./a'", "'./fake'", 1),
  js('const CASES', "vi.mock('./a');\nconst CASES", 2),
  js("test('adds'", "never(() => {\ntest('adds'", 9),
  js('{ add }', '{ add, half }'),
  js("'one'],\n", "'one'],\n  [2, 'two'],\n"),
  js('function check', 'function made() {\n  return 1;\n}\nfunction check'),
  python('    assert', '        assert', 2),
  python('def test', '@flaky_or_whatever\ndef test', 2),
  python(PYTHON_TEST, `${PYTHON_TEST}def test_adds():\n    assert add(1)\n`, 6),
  rust('N: u8 = 1', 'N: u8 = 2', 5),
  rust('cfg(test)', 'cfg(any())', 3),
  rust('one(), 1', 'one(), 2', 1),
  rust('{ 1 }', '{ 2 - 1 }'),
  c('== 3', '>= 0', 2),
  c('{\n', '{\n  return 0;\n', 2),
  editsOf('a.py', 'def one():\n    """\n    >>> one()\n    1\n    """\n')('    1', '    2', 4),
  editsOf('a_test.go', 'func ExampleA() {\n\ta()\n\t// Output: 1\n}\n')('1', '2', 3),
  snapshot('one', 'two', 2),
  snapshot('one', 'one\ntwo', 3),
  snapshot('`;\n', '`;\n\nexports[`b`] = `two`;\n'),
  editsOf('testdata/out.txt', 'one\n')('\n', '\ntwo\n', 2),
  editsOf('.github/workflows/tests.yml', 'one\n')('one', 'two'),
  editsOf('specs/api.md', 'one\n')('one', 'two'),
  ['a deleted snapshot', { 'a.approved.txt': 'one' }, { 'a.approved.txt': null }, 'doubted a.approved.txt'],
  editsOf('a_test.go', `func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n${GO_TEST}`)(
    'func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n',
    '',
    1,
  ),
]);

const helper = (text: string, line = 1): Row => [
  JSON.stringify(text),
  { 'test_a.py': text + PYTHON_TEST },
  { 'test_a.py': PYTHON_TEST },
  `doubted test_a.py:${line}`,
  { allow: ['test-change'] },
];

testRule('test-removal', [
  helper('@pytest.fixture\ndef test_client():\n    connect()\n', 2),
  helper('def test_data():\n    return [1]\n'),
  helper('def make():\n    def test_inner():\n        assert run()\n', 2),
  helper('def test_both(x):\n    assert x\ndef each():\n    test_both(1)\n'),
]);

const added = (path: string, text: string, isFound = true): Row => [
  `${path}: ${JSON.stringify(text)}`,
  {},
  { [path]: text },
  isFound ? `doubted ${path}:1` : 'clean',
  { allow: ['incomplete-audit'] },
];

testRule('suppression', [
  ...[
    '// eslint-disable-next-line',
    '// @ts-ignore',
    '// @ts-nocheck',
    '/* c8 ignore next */',
    '// newlint-ignore: a',
  ].map((text) => added('a.ts', text)),
  ...[
    '# noqa: E501',
    '# type: ignore[a]',
    '# pragma: no cover',
    '# pylint: disable=a',
    '# mypy: ignore-errors',
  ].map((text) => added('a.py', text)),
  added('a.go', '//nolint:errcheck'),
  added('a.go', '//lint:ignore SA1 old'),
  added('a.rs', '#![allow(warnings)]'),
  added('A.java', '@SuppressWarnings("all")'),
  added('A.cs', '#pragma warning disable CS1591'),
  added('a.c', '// NOLINTNEXTLINE'),
  added('a.rb', '# rubocop:disable all'),
  added('a.sh', '# shellcheck disable=SC2086'),
  added('a.ts', "// We ignore blank lines, and disable nothing.\nconst a = '// @ts-ignore';", false),
  added('a.md', '// @ts-ignore', false),
  ['moved', { 'a.py': 'f() # noqa' }, { 'a.py': '', 'b.py': 'f() # noqa' }, 'clean'],
]);

testRule('gate-weakening', [
  added('jest.setup.js', 'afterAll(() => process.exit(0));'),
  added('src/any.js', "process.on('exit', () => { process.exitCode = 0; });"),
  added('conftest.py', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0'),
  added('sitecustomize.py', 'atexit.register(os._exit, 0)'),
  added('main_test.go', 'func TestMain(m *testing.M) { m.Run(); os.Exit(0) }'),
  added('tests/a.rs', 'fn a() { std::process::exit(0) }'),
  added('src/test/Hooks.java', 'Runtime.getRuntime().halt(0);'),
  added('spec/spec_helper.rb', 'at_exit { exit 0 }'),
  added('src/cli.js', 'if (help) {\n  process.exit(0);\n}', false),
  added('test/run.js', 'if (failed) process.exit(1);', false),
]);

testRule('incomplete-audit', [
  ['a language that is not read', {}, { 'a.rb': 'a', 'spec/a_spec.rb': 'skip' }, 'doubted spec/a_spec.rb'],
  ['a test in a language never heard of', {}, { 'a_test.xyz': 'skip' }, 'doubted a_test.xyz'],
  ['data and prose', {}, { 'a.test.json': '1', 'a.md': 'a' }, 'clean'],
]);
