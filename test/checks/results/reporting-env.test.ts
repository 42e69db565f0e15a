import { expect, it } from 'vitest';
import { reportingEnv } from '../../../src/checks/results/reporting-env.js';
import { Checkout } from './checkout.js';

function envFor(line: string, files: Record<string, string> = {}, env: Record<string, string> = {}) {
  return reportingEnv({ line, cwd: new Checkout(files).root, reportDir: '/my reports', env });
}

it("asks pytest for a report, after the user's own options", () => {
  expect(
    envFor('make test', { Makefile: 'test:\n\tuv run python -m pytest' }, { PYTEST_ADDOPTS: '-q' }),
  ).toEqual({
    PYTEST_ADDOPTS: "-q --junitxml='/my reports/pytest.xml'",
  });
});

it.each<[string, Record<string, string>?]>([
  ['true'],
  ['go vet ./... && go test ./...'],
  ['node --test'],
  ['pytest a && pytest b'],
  ['pytest --junit-xml=own.xml'],
  ['pytest', { 'pytest.ini': '[pytest]\naddopts = -p no:junitxml' }],
])('sets nothing for %s %j', (line, files) => {
  expect(envFor(line, files)).toEqual({});
});
