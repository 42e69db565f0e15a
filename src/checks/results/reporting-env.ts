import { join } from 'node:path';
import { shellQuote } from '../../base/text.js';
import { readSmallFile } from './command/project-files.js';
import { programsIn, stepsOf } from './command/steps.js';

export interface ReportingRequest {
  line: string;
  cwd: string;
  /** An empty folder that the gate may write to. */
  reportDir: string;
  env: Readonly<Record<string, string | undefined>>;
}

export const PYTEST_REPORT = 'pytest.xml';
const PYTEST_SETTINGS = [
  'pytest.ini',
  '.pytest.ini',
  'pytest.toml',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];
const HAS_OWN_REPORT = /junit-?xml|junit[-_]prefix/;

/** The variables that make a gate's runner name all its tests. Only pytest has one that is safe. */
export function reportingEnv({ line, cwd, reportDir, env }: ReportingRequest): Record<string, string> {
  const [pytest, second] = programsIn(stepsOf(line, cwd)).filter(({ runner }) => runner === 'pytest');
  // A second run would overwrite the first one's report.
  if (!pytest || second) return {};
  const own = env.PYTEST_ADDOPTS ?? '';
  const settings = [...new Set(['.', pytest.folder])].flatMap((folder) =>
    PYTEST_SETTINGS.map((name) => readSmallFile(join(cwd, folder, name)) ?? ''),
  );
  // Ours would replace the user's report, or be an unknown option after `-p no:junitxml`.
  if ([own, pytest.text, ...settings].some((text) => HAS_OWN_REPORT.test(text))) return {};
  return { PYTEST_ADDOPTS: `${own} --junitxml=${shellQuote(join(reportDir, PYTEST_REPORT))}`.trim() };
}
