import { join } from 'node:path';
import { stringify } from 'yaml';
import { propose } from '../../src/ci/propose.js';
import { Git } from '../../src/git/git.js';
import { project } from '../config/project.js';

/** A workflow for pull requests. A step that is a string is a `run`. */
export function workflow(jobs, rest = {}) {
  const complete = (job) => ({
    ...(job.uses ? {} : { 'runs-on': 'ubuntu-latest' }),
    ...job,
    steps: job.steps?.map((step) => (typeof step === 'string' ? { run: step } : step)),
  });
  const entries = Object.entries(jobs).map(([name, job]) => [
    name,
    complete(Array.isArray(job) ? { steps: job } : job),
  ]);
  return stringify({ on: 'pull_request', ...rest, jobs: Object.fromEntries(entries) });
}

export const CI = '.github/workflows/ci.yml';

export const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });

/** What `init` would write for these files, on a machine that has only the `installed` programs. */
export async function proposalFor(files, { folder = '.', installed = ['python'] } = {}) {
  const top = project(files);
  const git = Git.at(top, { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: '1' });
  await git.run(['init', '--quiet']);
  await git.run(['add', '.']);
  const proposal = await propose({
    top,
    folder: join(top, folder),
    git,
    isInstalled: (name) => installed.includes(name),
  });
  return {
    ...proposal,
    top,
    lines: proposal.gates.map(({ run }) => run),
    reasons: Object.fromEntries(
      proposal.leftOut.map(({ what, origin, reason }) => [what ?? origin.replace(/.* job /, ''), reason]),
    ),
  };
}
