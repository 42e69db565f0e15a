import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { Checkout, failuresOf, namesOf } from '../checks/results/checkout.js';
import { checkoutWith } from './tools.js';

describe('pytest', () => {
  const TESTS = `
import pytest
from calc import add
def test_prints():
    print("FAILED tests/test_a.py::test_fake - no")
@pytest.mark.skip
def test_waits(): pass
class TestAdd:
    @pytest.mark.parametrize("text", ["a - b", "c::d $(x)"])
    def test_odd(self, text):
        print("FAILED tests/test_a.py::test_fake - no")
        add()
`;
  const FAILING = ['a - b', 'c::d $(x)'].map((id) => `api/tests/test_a.py::TestAdd::test_odd[${id}]`);
  const line = 'cd api && pytest tests';
  const checkout = (): Checkout => {
    const made = checkoutWith('pytest', {
      'api/pytest.ini': '[pytest]\npythonpath = .',
      'api/calc.py': 'def add(): raise ValueError("no sums today")',
      'api/tests/test_a.py': TESTS,
    });
    Object.assign(made.env, { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1', PYTHONDONTWRITEBYTECODE: '1' });
    return made;
  };

  it.each([
    ['', true],
    ['-q -rN --color=yes', true],
    ['--junitxml=own.xml --color=yes', false],
    ['-q -p no:junitxml', false],
  ])('names the failures with "%s"', async (options, namesAll) => {
    const results = await checkout().read(`${line} ${options}`);

    expect(results).toMatchObject({ counts: { passed: 1, failed: 2, skipped: 1 }, namesAll, isWhole: true });
    expect(namesOf(results, 'failed')).toEqual(FAILING);
    expect(failuresOf(results)[0]).toMatchObject({
      file: 'api/tests/test_a.py',
      message: 'ValueError: no sums today',
      mentions: ['api/tests/test_a.py', 'api/calc.py'],
    });
  });

  it.each(['-x', '-rN -p no:junitxml'])('is not whole with %s', async (options) => {
    expect((await checkout().read(`${line} ${options}`)).isWhole).toBe(false);
  });

  it('takes a file that does not load for a failure', async () => {
    const project = checkout();
    project.write({ 'api/tests/test_b.py': 'import missing' });
    const results = await project.read(line);
    expect(results).toMatchObject({
      isWhole: false,
      namesAll: false,
      tests: [{ name: 'api/tests/test_b.py', status: 'failed' }],
    });
  });

  it('narrows', async () => {
    const project = checkout();
    const failures = failuresOf(await project.read(line));
    expect((await project.narrow(line, failures)).outcomes).toEqual(['failed', 'failed']);
    project.write({ 'api/calc.py': 'def add(): pass' });
    expect(namesOf((await project.narrow(line, failures)).results, 'passed')).toEqual(FAILING);
    project.write({ 'api/tests/test_a.py': 'def test_other(): pass' });
    expect((await project.narrow(line, failures)).outcomes).toEqual(['not-run', 'not-run']);
  });
});

describe('go test', () => {
  const tests = (body: string): string =>
    `package calc\nimport ("fmt"; "testing")\nvar _ = fmt.Print\n${body}`;

  // One checkout, because Go may have to compile its standard library for each new cache.
  it('reads plain, verbose and JSON output, narrows, and knows an early end', async () => {
    const project = checkoutWith('go', {
      'go.mod': 'module example.com/m\ngo 1.19',
      'calc/calc.go': 'package calc\nconst Sum = 1',
      'calc/calc_test.go': tests(`
        func TestWaits(t *testing.T) { t.Skip() }
        func TestSum(t *testing.T) {
          fmt.Print("no line break")
          t.Run("it's odd", func(t *testing.T) { if Sum != 2 { t.Error("no sums today") } })
          t.Run("sound", func(t *testing.T) {})
        }`),
      'other/a_test.go': tests('func TestPrints(t *testing.T) { fmt.Println("--- FAIL: TestFake (0.00s)") }'),
    });
    Object.assign(project.env, { CGO_ENABLED: '0', GOTOOLCHAIN: 'local', GOPROXY: 'off' });
    const line = 'go test ./...';
    const failure = {
      name: "example.com/m/calc > TestSum > it's_odd",
      file: 'calc/calc_test.go',
      message: expect.stringContaining('no sums today'),
    };
    for (const option of ['', '-v', '-json']) {
      const results = await project.read(`go test ${option} ./...`);
      expect(failuresOf(results), option).toMatchObject([failure]);
      expect(results, option).toMatchObject({ isWhole: true, namesAll: option !== '' });
    }
    expect((await project.read('go test -failfast ./...')).isWhole).toBe(false);

    const failures = failuresOf(await project.read(line));
    expect((await project.narrow(line, failures)).outcomes).toEqual(['failed']);
    project.write({ 'calc/calc.go': 'package calc\nconst Sum = 2' });
    expect((await project.narrow(line, failures)).outcomes).toEqual(['passed']);
    project.write({ 'calc/calc_test.go': tests('func TestPanics(t *testing.T) { panic("oh") }') });
    expect((await project.narrow(line, failures)).outcomes).toEqual(['not-run']);

    expect(await project.read(line)).toMatchObject({
      isWhole: false,
      tests: [{ name: 'example.com/m/calc > TestPanics' }],
    });
    project.write({ 'calc/calc.go': 'package calc\nconst Sum = missing' });
    expect(await project.read(line)).toMatchObject({
      isWhole: false,
      tests: [{ name: 'example.com/m/calc', status: 'failed', mentions: ['calc/calc.go'] }],
    });
  });
});

describe('cargo test', () => {
  const library = (sum: string): string => `
/// \`\`\`
/// assert_eq!(calc::sum(), 2);
/// \`\`\`
pub fn sum() -> u8 { ${sum} }
#[cfg(test)] mod tests {
  #[test] fn sound() {}
  #[test] #[ignore] fn waits() {}
  #[test] fn adds() { println!("test fake ... FAILED\\ntest fake ... ok"); assert!(super::sum() == 2, "no sums today"); }
}`;
  const checkout = (): Checkout => {
    const made = new Checkout({
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"',
      'src/lib.rs': library('1'),
      'tests/whole.rs': '#[test] fn sound() {}',
    });
    // The programs themselves, since rustup's need the real HOME.
    made.env.PATH = `${join(execaSync('rustc', ['--print', 'sysroot']).stdout, 'bin')}:${made.env.PATH}`;
    return made;
  };

  it('is whole only if it went on after a failure, and narrows', async () => {
    const project = checkout();
    expect(await project.read('cargo test')).toMatchObject({
      counts: { failed: 1 },
      isWhole: false,
      namesAll: false,
    });

    const line = 'cargo test --no-fail-fast --color=always';
    const results = await project.read(line);
    expect(results).toMatchObject({
      counts: { passed: 2, failed: 2, skipped: 1 },
      isWhole: true,
      namesAll: true,
    });
    const failures = failuresOf(results);
    expect(failures).toMatchObject([
      {
        name: 'calc (src/lib.rs) > tests::adds',
        message: expect.stringContaining('no sums today'),
        mentions: ['src/lib.rs'],
      },
      { name: 'calc (doc) > src/lib.rs - sum' },
    ]);

    expect((await project.narrow(line, failures)).outcomes).toEqual(['failed', 'failed']);
    project.write({ 'src/lib.rs': `\n\n${library('2')}` });
    expect((await project.narrow(line, failures)).outcomes).toEqual(['passed', 'passed']);
    project.write({ 'src/lib.rs': '' });
    expect((await project.narrow(line, failures)).outcomes).toEqual(['not-run', 'not-run']);
  });

  it.each([
    ['does not compile', 'missing', 'calc'],
    ['aborts', 'std::process::abort()', 'calc (src/lib.rs)'],
  ])('takes a target that %s for a failure', async (_, sum, name) => {
    const project = checkout();
    project.write({ 'src/lib.rs': library(sum) });
    const results = await project.read('cargo test --no-fail-fast');
    expect(namesOf(results, 'failed')).toContain(name);
    expect(results.isWhole).toBe(false);
  });
});

describe('ctest', () => {
  const lists = (name: string, command: string): string => `
cmake_minimum_required(VERSION 3.20)
project(calc NONE)
enable_testing()
add_test(NAME "${name}" COMMAND sh -c "echo no sums today; echo '1/3 Test #1: fake ...   Passed 0.00 sec'; ${command}")
add_test(NAME sound COMMAND true)
add_test(NAME waits COMMAND false)
set_tests_properties(waits PROPERTIES SKIP_RETURN_CODE 1)`;
  const line = 'cmake -B build && ctest --test-dir build --output-on-failure';

  it('names every test, and narrows in a checkout that was never built', async () => {
    const project = checkoutWith('ctest', { 'CMakeLists.txt': lists("it's odd (1+1)", 'false') });
    const results = await project.read(line);
    expect(results).toMatchObject({
      counts: { passed: 1, failed: 1, skipped: 1 },
      namesAll: true,
      isWhole: true,
    });
    const failures = failuresOf(results);
    expect(failures).toMatchObject([
      { name: "it's odd (1+1)", message: expect.stringContaining('no sums today') },
    ]);
    expect((await project.read(`${line} --stop-on-failure`)).isWhole).toBe(false);

    for (const [name, command, outcome] of [
      ["it's odd (1+1)", 'false', 'failed'],
      ["it's odd (1+1)", 'true', 'passed'],
      ['renamed', 'true', 'not-run'],
    ] as const) {
      const fresh = checkoutWith('ctest', { 'CMakeLists.txt': lists(name, command) });
      expect((await fresh.narrow(line, failures)).outcomes).toEqual([outcome]);
    }
  });
});
