import { posix, relative } from 'node:path';
import { groupBy } from '../base/group-by.js';
import type { Ecosystem } from '../config/detect/ecosystem.js';
import { hasFile } from '../config/detect/project-file.js';
import { proposeProject } from '../config/detect/proposal.js';
import type { ProposedGate, SuggestedService } from '../config/starter.js';
import { fields, type Git } from '../git/git.js';
import { inVirtualenv } from './environments.js';
import { distinctChecks, gateOf, vetDetected } from './gates.js';
import { type LeftOut, originOf } from './job.js';
import { hasTests, readCi } from './read.js';
import { doubtfulVariables, withoutVariables } from './script/variables.js';
import type { Selection, Taken } from './select.js';
import { suggestService } from './services.js';
import { chooseSetup, ecosystemsOf, type ProposedSetup } from './setup.js';
import type { Surroundings } from './surroundings.js';
import { repositoryFile } from './yaml-file.js';

export interface Place {
  /** The repository's top, where CI's files are. */
  top: string;
  /** The project's folder: the top, or a folder in it. */
  folder: string;
  git: Git;
  isInstalled(program: string): boolean;
}

export interface Proposal {
  gates: ProposedGate[];
  setup?: ProposedSetup;
  services: (SuggestedService & { image: string; origin: string })[];
  leftOut: LeftOut[];
}

/** A worktree has this many ports. */
const MAX_SERVICES = 10;

/** The gates and the set-up that `init` writes: CI's own checks, and detected ones where CI shows no tests. */
export async function propose(place: Place): Promise<Proposal> {
  const surroundings = await surroundingsOf(place);
  const { home } = surroundings;
  const { jobs, leftOut } = await readCi(place.top, surroundings);
  const project = proposeProject(place.folder);
  const isDetecting = !jobs.some(hasTests);

  const all = jobs.flatMap(({ taken }) => taken.filter(({ kind }) => kind !== 'install'));
  const distinct = distinctChecks(all, home);
  // A job that only repeats another's checks installs other versions of the same things.
  const installs = jobs
    .filter(({ taken }) => taken.some((each) => distinct.includes(each)))
    .sort((a, b) => Number(hasTests(b)) - Number(hasTests(a)))
    .flatMap(({ taken }) => taken.filter(({ kind }) => kind === 'install'));
  const lean = await withoutUnusedVariables(distinct, place.git.in(place.top));
  const checks = distinctChecks(withDetectedVirtualenv(lean, installs, project.ecosystems, home), home);

  const detected = await vetDetected(isDetecting ? project.gates : [], checks, surroundings);
  const used = new Set(checks.flatMap(ecosystemsOf));
  // Any command may run a Node tool through `npx`.
  const needed = project.ecosystems.filter(({ name }) => isDetecting || name === 'node' || used.has(name));
  return {
    gates: [...checks.map((check) => gateOf(check, home)), ...detected.gates],
    setup: chooseSetup(installs, needed, home, isDetecting),
    services: servicesOf(jobs),
    leftOut: withoutRepeats([...leftOut, ...detected.leftOut]),
  };
}

async function surroundingsOf({ top, folder, git, isInstalled }: Place): Promise<Surroundings> {
  const tracked = fields(await git.in(top).run(['ls-files', '-z']));
  return {
    files: {
      read: async (path) => repositoryFile(top, path),
      workspaces: tracked
        .filter((path) => path.endsWith('/package.json') && !/fixtures?\//.test(path))
        .map(posix.dirname),
    },
    home: relative(top, folder) || '.',
    hasPath: (path) => hasFile(top, path),
    isInstalled,
  };
}

async function withoutUnusedVariables(checks: Taken[], git: Git): Promise<Taken[]> {
  const names = [...new Set(checks.flatMap(({ pieces }) => pieces.flatMap(doubtfulVariables)))];
  if (names.length === 0) return checks;
  const patterns = names.flatMap((name) => ['-e', name]);
  const found = await git.runOrUndefined([
    'grep',
    '--untracked',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '-hoIiwF',
    ...patterns,
    '--',
    ':^.github',
    ':^.gitlab*',
    ':^supervise.y*ml',
  ]);
  const mentioned = new Set(found?.toUpperCase().split('\n'));
  return checks.map((check) => ({
    ...check,
    pieces: check.pieces.map((piece) =>
      withoutVariables(
        piece,
        doubtfulVariables(piece).filter((name) => !mentioned.has(name.toUpperCase())),
      ),
    ),
  }));
}

/** Where CI's Python install is left out, its checks run in the virtualenv that the detected set-up makes. */
function withDetectedVirtualenv(
  checks: Taken[],
  installs: Taken[],
  ecosystems: Ecosystem[],
  home: string,
): Taken[] {
  const isDetected = ecosystems.some(({ name, setup }) => name === 'python' && setup);
  const isUsed = checks.flatMap(ecosystemsOf).includes('python');
  if (!isDetected || !isUsed || installs.flatMap(ecosystemsOf).includes('python')) return checks;
  return checks.map((check) => inVirtualenv(check, posix.join(home, '.venv')));
}

function servicesOf(jobs: Selection[]): Proposal['services'] {
  const all = jobs.flatMap(({ job, env }) =>
    job.services.map((service) => ({ service, env, origin: originOf(job) })),
  );
  return [...groupBy(all, ({ service }) => service.name).values()]
    .flatMap((same) => same.slice(0, 1))
    .filter(({ service }) => !/^docker\b/.test(service.image))
    .slice(0, MAX_SERVICES)
    .map(({ service, env, origin }, index) => ({
      ...suggestService(service, env, index),
      image: service.image,
      origin,
    }));
}

function withoutRepeats(leftOut: LeftOut[]): LeftOut[] {
  const keyOf = ({ origin, what, reason }: LeftOut): string => `${what ?? origin}\0${reason}`;
  return [...groupBy(leftOut, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
