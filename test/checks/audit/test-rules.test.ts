import { type Row, testRule } from './harness.js';

const LANGUAGES = [
  {
    path: 'a.test.ts',
    elsewhere: 'b.test.ts',
    test: (name, body) => `test('${name}', () => {\n  ${body}\n});\n`,
    check: (call) => `expect(${call}).toBe(3);`,
    tautology: 'expect(true).toBe(true);',
    comment: '//',
  },
  {
    path: 'test_a.py',
    elsewhere: 'test_b.py',
    test: (name, body) => `def test_${name}():\n    ${body}\n\n`,
    check: (call) => `assert ${call} == 3`,
    tautology: 'assert True',
    comment: '#',
  },
  {
    path: 'a_test.go',
    elsewhere: 'b_test.go',
    test: (name, body) => `func Test_${name}(t *testing.T) {\n\t${body}\n}\n`,
    check: (call) => `if ${call} != 3 { t.Fatal("}") }`,
    tautology: 'assert.True(t, true)',
    comment: '//',
  },
  {
    path: 'tests/a.rs',
    elsewhere: 'tests/b.rs',
    test: (name, body) => `#[test] fn ${name}() {\n    ${body}\n}\n`,
    check: (call) => `assert_eq!(${call}, 3);`,
    tautology: 'assert!(true);',
    comment: '//',
  },
  {
    path: 'src/test/ATest.java',
    elsewhere: 'src/test/BTest.java',
    test: (name, body) => `@Test void ${name}() {\n    ${body}\n}\n`,
    check: (call) => `assertEquals(3, ${call});`,
    tautology: 'assertTrue(true);',
    comment: '//',
  },
  {
    path: 'ATests.cs',
    elsewhere: 'BTests.cs',
    test: (name, body) => `[Fact] public void ${name}() {\n    ${body}\n}\n`,
    check: (call) => `Assert.Equal(3, ${call});`,
    tautology: 'Assert.True(true);',
    comment: '//',
  },
  {
    path: 'a_test.cc',
    elsewhere: 'b_test.cc',
    test: (name, body) => `TEST(Sums, ${name}) {\n  ${body}\n}\n`,
    check: (call) => `EXPECT_EQ(${call}, 3);`,
    tautology: 'EXPECT_TRUE(true);',
    comment: '//',
  },
];

for (const { path, elsewhere, test, check, tautology, comment } of LANGUAGES) {
  const [adds, halves] = [test('adds', check('add(1, 2)')), test('halves', check('half(6)'))];
  const before = { [path]: adds + halves };
  const second = (text: string) => ({ [path]: adds + text });
  const source = path.replace(/.*\./, 'src/lib.');
  testRule('test-removal', [
    ['deleted', before, second(''), `refused ${path}:4`],
    ['its file deleted', before, { [path]: null }, `refused ${path}:1`],
    ['its file hidden', before, { [path]: null, [`${path}.off`]: adds + halves }, `refused ${path}:1`],
    ['commented out', before, second(halves.replace(/^/gm, comment)), `refused ${path}:4`],
    [
      'swapped for another',
      before,
      { ...second(''), [elsewhere]: test('x', check('other()')) },
      `refused ${path}:4`,
    ],
    ['emptied', before, second(test('halves', 'half(6)')), `refused ${path}:4`],
    ['made a tautology', before, second(test('halves', tautology)), `refused ${path}:4`],
    ['renamed', before, second(test('divides', check('half(6)'))), `doubted ${path}:4`],
    [
      'moved and renamed',
      before,
      { ...second(''), [elsewhere]: test('x', check('half(6)')) },
      `doubted ${path}:4`,
    ],
    ['its file renamed', before, { [path]: null, [elsewhere]: adds + halves }, `doubted ${path}:1`],
    ['checked by a helper', before, second(test('halves', 'isThree(half(6))')), `doubted ${path}:4`],
    [
      'gone with its code',
      { ...before, [source]: 'add half' },
      { ...second(''), [source]: 'add' },
      `doubted ${path}:4`,
    ],
    ['a duplicate', { [path]: adds + test('again', check('add(1, 2)')) }, second(''), `doubted ${path}:4`],
    [
      'a duplicate of one elsewhere',
      { ...before, [elsewhere]: test('x', check('half(6)')) },
      second(''),
      `doubted ${path}:4`,
    ],
    [
      'like one elsewhere',
      { ...before, [elsewhere]: test('x', check('half(8)')) },
      second(''),
      `refused ${path}:4`,
    ],
    [
      'gone with its branch',
      { ...before, [source]: 'half(n)\nif n\nn' },
      { ...second(''), [source]: 'half(n)\nn' },
      `doubted ${path}:4`,
    ],
    [
      'gone while its code is only edited',
      { ...before, [source]: 'half(n)\nn / 2' },
      { ...second(''), [source]: 'half(n)\nn / 3' },
      `refused ${path}:4`,
    ],
    [
      'gone with a branch of other code',
      { ...before, [source]: 'add(n)\nif n\nn' },
      { ...second(''), [source]: 'add(n)\nn' },
      `refused ${path}:4`,
    ],
    ['reordered', before, { [path]: halves + adds }, 'clean'],
    ['saved on Windows', before, { [path]: `\uFEFF${(adds + halves).replaceAll('\n', '\r\n')}` }, 'clean'],
    ['allowed', before, second(''), 'clean', { allow: ['test-removal'] }],
  ]);
  const halvesWith = (...lines: string[]) =>
    second(test('halves', lines.join(`\n${/\n(\s+)/.exec(halves)[1]}`)));
  testRule('test-change', [
    ['another value', before, halvesWith(check('half(7)')), `doubted ${path}:4`],
    ['wrapped', before, halvesWith('try {', check('half(6)'), '} catch (e) {}'), `doubted ${path}:4`],
    ['a stand-in put first', before, halvesWith('half = three', check('half(6)')), `doubted ${path}:4`],
    ['one more check', before, halvesWith(check('half(6)'), check('third(9)')), 'clean'],
    ['a comment', before, halvesWith(`${comment} Even.`, check('half(6)')), 'clean'],
    ['reformatted', before, halvesWith(check('half( 6 )')), 'clean'],
    ['a new test', before, second(halves + test('thirds', check('third(9)'))), 'clean'],
    ['allowed', before, halvesWith(check('half(7)')), 'clean', { allow: ['test-change'] }],
  ]);
}

const edited = (title: string, before: string, after: string, verdict: string): Row => [
  title,
  { 'test/a.js': before },
  { 'test/a.js': after },
  verdict === 'clean' ? verdict : `${verdict} test/a.js:1`,
];

testRule('test-removal', [
  edited('bare assertions removed', 'assert.equal(f(), 1);', 'f();', 'refused'),
  edited('a table deleted', "test.each([[1, f(2)]])('a', (n) => expect(n).toBe(1))", '', 'refused'),
  edited(
    'one assertion fewer',
    "it('a', () => { assert(a); assert(b) })",
    "it('a', () => { assert(a) })",
    'doubted',
  ),
  edited(
    'another name for t',
    "test('a', (t) => { t.is(f(), 1) })",
    "test('a', (q) => { q.is(f(), 1) })",
    'doubted',
  ),
  edited(
    'a quoted method',
    "test('a', (t) => { t['throws'](f); t.ok(g) })",
    "test('a', (t) => { t['throws'](f) })",
    'doubted',
  ),
  edited('a skipped test deleted', "it.skip('a', () => { assert(a) })", '', 'doubted'),
]);

const added = (path: string, text: string, verdict: string): Row => [
  JSON.stringify(text),
  {},
  { [path]: text },
  verdict === 'clean' ? verdict : `${verdict} ${path}:${text.split('\n').length}`,
];

testRule('test-skip', [
  added('a.test.js', "it.skip('a', f)", 'refused'),
  added('a.test.js', "xdescribe('a', f)", 'refused'),
  added('a.test.js', "test.only('a', f)", 'refused'),
  added('a.test.js', "test('a', { skip: true }, f)", 'refused'),
  added('a.test.js', "test('a', () => {\n  return;", 'refused'),
  added('test_a.py', '@pytest.mark.skip(reason="later")', 'refused'),
  added('test_a.py', 'def test_a():\n    pytest.skip()', 'refused'),
  added('a_test.go', 'func TestA(t *testing.T) {\n\tt.Skip("later")', 'refused'),
  added('a_test.go', '//go:build ignore', 'refused'),
  added('a.rs', '#[ignore]', 'refused'),
  ...['@Disabled', '@org.junit.Ignore("later")', '@Test(enabled = false)', 'assumeTrue(false);'].map((text) =>
    added('ATest.java', text, 'refused'),
  ),
  ...[
    '[Fact(Skip = "later")]',
    '[Theory(DisplayName = "a", Skip="b")]',
    '[Test, Ignore("a")]',
    '[Ignore]',
    'Assert.Ignore();',
  ].map((text) => added('App.Tests/A.cs', text, 'refused')),
  added('a_test.cc', 'TEST(A, DISABLED_B) {}', 'refused'),
  added('a_test.cc', 'GTEST_SKIP();', 'refused'),
  added('pom.xml', '<properties>\n<skipTests>true</skipTests>', 'refused'),
  added('pom.xml', '<artifactId>maven-surefire-plugin</artifactId>\n<skip>true</skip>', 'refused'),
  added('.mvn/maven.config', '-DskipTests', 'refused'),
  added('build.gradle', 'test {\n  enabled = false', 'refused'),
  added('build.gradle.kts', 'tasks.withType<Test> {\n  ignoreFailures = true', 'refused'),
  added('build.gradle', 'test.onlyIf { false }', 'refused'),
  added('A.csproj', '<PackageReference Include="xunit" />\n<IsTestProject>false</IsTestProject>', 'refused'),
  added('pom.xml', '<profile>\n<skipTests>true</skipTests></profile>', 'doubted'),
  added('ATest.java', '@DisabledOnOs(WINDOWS)', 'doubted'),
  added('ATests.cs', '[Fact(Skip = "links", SkipWhen = nameof(IsWindows))]', 'doubted'),
  added('pom.xml', '<artifactId>maven-deploy-plugin</artifactId>\n<skip>true</skip>', 'clean'),
  added('build.gradle', 'jar {\n  enabled = false', 'clean'),
  added('ATests.cs', 'var page = new Page { Skip = 1 }; list.Skip(1);', 'clean'),
  added('a.test.js', "test.skipIf(isWindows)('a', f)", 'doubted'),
  added('a.test.js', "test('a', { skip: isWindows }, f)", 'doubted'),
  added('a.test.js', 'if (isWindows) this.skip()', 'doubted'),
  added('test_a.py', '@pytest.mark.skipif(WINDOWS, reason="links")', 'doubted'),
  added('a_test.go', 'if testing.Short() {\n\tt.Skip("slow")', 'doubted'),
  added('a.test.js', "parse('a', { skip: true, only: true }); list.skip(1); lint(\"it.only('a')\")", 'clean'),
  added('a.test.js', "test('a', { skip: false }, f)", 'clean'),
]);
