import { describe, expect, it } from 'vitest';
import { Checkout, failuresOf, namesOf } from '../checks/results/checkout.js';
import { createProject, planOf } from '../support/project.js';
import { ONE_TRY, scripted } from '../support/scripts.js';
import { checkoutWith } from './tools.js';

describe('unittest', () => {
  const line = 'cd api && python3 -B -m unittest discover -s tests -t .';
  const FAILING = ['test_rows', 'test_sum'].map((name) => `api > tests.test_a.TestAdd > ${name}`);
  const checkout = () =>
    new Checkout({
      'api/calc.py': 'def add(): raise ValueError("no sums today")',
      'api/tests/__init__.py': '',
      'api/tests/test_a.py': `
import unittest
from calc import add
class TestAdd(unittest.TestCase):
    def test_prints(self):
        """A docstring."""
        print("FAIL: test_fake (a.B.test_fake)", flush=True)
    def test_sum(self): add()
    def test_rows(self):
        for row in range(3):
            with self.subTest(row=row): add()
    @unittest.skip("later")
    def test_waits(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
`,
    });

  it.each([
    ['', false],
    ['-v', true],
  ])('names the failures with "%s", and a test with failed subtests once', async (option, namesAll) => {
    const results = await checkout().read(`${line} ${option}`);

    expect(results).toMatchObject({ counts: { passed: 1, failed: 2, skipped: 2 }, namesAll, isWhole: true });
    expect(namesOf(results, 'failed')).toEqual(FAILING);
    expect(failuresOf(results)[1]).toMatchObject({
      file: 'api/tests/test_a.py',
      message: 'ValueError: no sums today',
      mentions: ['api/tests/test_a.py', 'api/calc.py'],
    });
  });

  it.each([
    ['it stops early', '-f', ''],
    ['a module does not load', '', 'import missing'],
    [
      'a class is not set up',
      '',
      'import unittest\nclass B(unittest.TestCase):\n  setUpClass = classmethod(lambda _: 1 / 0)\n  def test_b(self): pass',
    ],
  ])('is not whole when %s', async (_, option, module) => {
    const project = checkout();
    project.write({ 'api/tests/test_b.py': module });

    expect((await project.read(`${line} ${option}`)).isWhole).toBe(false);
  });

  it.each([line, 'cd api && python3 -B -m unittest', 'cd api && python3 -B -m unittest tests.test_a'])(
    'narrows %s',
    async (gate) => {
      const project = checkout();
      const failures = failuresOf(await project.read(gate));
      expect((await project.narrow(gate, failures)).outcomes).toEqual(['failed', 'failed']);
      project.write({ 'api/calc.py': 'def add(): pass' });
      expect(namesOf((await project.narrow(gate, failures)).results, 'passed')).toEqual(FAILING);
      project.write({ 'api/tests/test_a.py': '' });
      expect((await project.narrow(gate, failures)).outcomes).toEqual(['not-run', 'not-run']);
    },
  );
});

describe('RSpec', () => {
  const FAILING = ['Calc #add is expected to eq 2', "Calc #add it's odd # 1", "Calc #add it's odd # 2"];
  const checkout = () =>
    checkoutWith('rspec', {
      'lib/calc.rb': 'def add; raise "no sums today"; end',
      'spec/other_spec.rb': 'RSpec.describe("Other") { it("passes") {} }',
      'spec/my calc_spec.rb': `require "calc"
RSpec.describe "Calc" do
  it("prints") { puts "  1) Calc fake"; RSpec.deprecate("sums") }
  describe "#add" do
    [1, 2].each { |row| it("it's odd # #{row}") { add } }
    it { expect((add rescue 0)).to eq 2 }
    xit("waits") {}
  end
end`,
    });

  it.each([
    ['', false],
    ['--format documentation --force-color --order defined', false],
    ['--profile 100', true],
  ])('names the failures with "%s"', async (options, namesAll) => {
    const results = await checkout().read(`rspec ${options}`);

    expect(results).toMatchObject({ counts: { passed: 2, failed: 3, skipped: 1 }, namesAll, isWhole: true });
    expect(namesOf(results, 'failed')).toEqual(FAILING);
    expect(failuresOf(results)[0]).toMatchObject({
      file: 'spec/my calc_spec.rb',
      message: expect.stringMatching(/no sums today$/),
      mentions: expect.arrayContaining(['lib/calc.rb']),
    });
    expect(failuresOf(results).at(-1)?.message).toMatch(/compared using ==\)$/);
  });

  it.each([
    ['.rspec', '--fail-fast'],
    ['spec/b_spec.rb', 'require "missing"'],
    ['spec/b_spec.rb', 'RSpec.configure { |config| config.after(:suite) { raise } }'],
  ])('is not whole when %s holds %s', async (file, text) => {
    const project = checkout();
    project.write({ [file]: text });

    expect((await project.read('rspec')).isWhole).toBe(false);
  });

  it('lets a run start with a known failure, and names a new one', async () => {
    const spec = (name: string, value: number) =>
      `echo 'describe("${name}") { it("is 1") { expect(${value}).to eq 1 } }' > spec/${name}_spec.rb`;
    const project = createProject({
      plan: planOf('breaks', 'sound'),
      files: { 'spec/old_spec.rb': 'describe("old") { it("fails") { raise } }' },
      agent: scripted({ breaks: spec('breaks', 2), sound: spec('sound', 1) }),
      settings: { gates: ['rspec'], ...ONE_TRY },
    });
    project.provide('rspec');

    const { all } = await project.supervise('--known-failures');

    expect((await project.status()).items, all).toMatchObject([
      { state: 'parked', reason: expect.stringContaining('breaks is 1') },
      { state: 'landed' },
    ]);
  });

  it('narrows', async () => {
    const project = checkout();
    const failures = failuresOf(await project.read('rspec -fd spec'));
    const outcomes = async () => new Set((await project.narrow('rspec -fd spec', failures)).outcomes);

    expect(await outcomes()).toEqual(new Set(['failed']));
    project.write({ 'lib/calc.rb': 'def add; 2; end' });
    expect(await outcomes()).toEqual(new Set(['passed']));
    project.write({ 'spec/my calc_spec.rb': '' });
    expect(await outcomes()).toEqual(new Set(['not-run']));
  });
});

describe('Minitest', () => {
  const checkout = () =>
    checkoutWith('rake', {
      Rakefile:
        'require "rake/testtask"\nRake::TestTask.new { |task| task.pattern = "test/*_test.rb" }\ntask default: :test',
      'lib/calc.rb': 'def add; raise "no sums today"; end',
      'test/calc_test.rb': `require "minitest/autorun"
require "calc"
class AddTest < Minitest::Test
  def test_prints; puts "AddTest#test_fake:"; end
  def test_sum; add; end
  def test_waits; skip; end
end
describe "Calc" do
  it("it's odd [#1]:") { _((add rescue 0)).must_equal 2 }
end`,
    });

  it.each([
    ['rake', false],
    ['rake test TESTOPTS=-v', true],
  ])('names the failures of %s, which may have left out other tasks', async (line, namesAll) => {
    const results = await checkout().read(line);

    expect(results).toMatchObject({ counts: { passed: 1, failed: 2, skipped: 1 }, namesAll, isWhole: false });
    expect(failuresOf(results).sort((a, b) => a.name.localeCompare(b.name))).toMatchObject([
      {
        name: 'AddTest > test_sum',
        file: 'test/calc_test.rb',
        mentions: ['lib/calc.rb', 'test/calc_test.rb'],
      },
      { name: "Calc > it's odd [#1]:", file: 'test/calc_test.rb', message: 'Expected: 2\n  Actual: 0' },
    ]);
  });

  it('narrows with a template', async () => {
    const project = checkout();
    const failures = failuresOf(await project.read('rake'));
    project.write({ 'lib/calc.rb': 'def add; 2; end' });

    expect((await project.narrow('rake', failures, 'ruby -Ilib {files} -v')).outcomes).toEqual([
      'passed',
      'passed',
    ]);
  });
});

describe('PHPUnit', () => {
  const suite = (name: string, body: string) =>
    `<?php\nnamespace App;\nrequire_once __DIR__ . "/../calc.php";\nclass ${name} extends \\PHPUnit\\Framework\\TestCase {\n${body}\n}`;
  const checkout = () =>
    checkoutWith('phpunit', {
      'calc.php': '<?php function add() { throw new Exception("no sums today"); }',
      'tests/AddTest.php': suite(
        'AddTest',
        `function testPrints() { echo "1) App\\\\AddTest::testFake\\n"; $this->assertTrue(true); }
        function testSum() { add(); }
        function testWaits() { $this->markTestSkipped(); }
        /** @dataProvider rows */
        function testRow($row) { $this->assertSame(1, $row); }
        static function rows() { return ["it's (odd)" => [2], [1], [3]]; }`,
      ),
    });

  it.each(['', '--colors=always'])('names the failures with "%s", without their data', async (option) => {
    const results = await checkout().read(`phpunit ${option} tests`);

    expect(results).toMatchObject({ counts: { passed: 2, failed: 3, skipped: 1 }, isWhole: true });
    expect(namesOf(results, 'failed')).toEqual([
      `App\\AddTest > testRow with data set "it's (odd)"`,
      'App\\AddTest > testRow with data set #1',
      'App\\AddTest > testSum',
    ]);
    expect(failuresOf(results)[0]).toMatchObject({
      file: 'tests/AddTest.php',
      message: 'Exception: no sums today',
      mentions: ['calc.php', 'tests/AddTest.php'],
    });
  });

  it('counts a run that passes', async () => {
    expect(await checkout().read('phpunit --filter Prints tests')).toMatchObject({
      counts: { passed: 1, failed: 0, skipped: 0 },
    });
  });

  it.each([
    ['its settings stop it early', { 'phpunit.xml': '<phpunit stopOnFailure="true"/>' }],
    ['a test is risky', { 'tests/BTest.php': suite('BTest', 'function testNothing() {}') }],
  ])('is not whole when %s', async (_, files) => {
    const project = checkout();
    project.write(files);

    expect((await project.read('phpunit tests')).isWhole).toBe(false);
  });
});
