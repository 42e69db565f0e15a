import { posix, relative } from 'node:path';
import { groupBy } from '../base/group-by.js';
import type { DetectedSetup } from '../config/detect/ecosystem.js';
import { hasFile } from '../config/detect/project-file.js';
import { proposeProject } from '../config/detect/proposal.js';
import type { ProposedGate, SuggestedService } from '../config/starter.js';
import { forbiddenIn, traceScript } from './commands/trace.js';
import { inVirtualenv, withOwnEnvironments } from './environments.js';
import { readGitHub } from './github/workflows.js';
import { readGitLab } from './gitlab/jobs.js';
import { type Job, type LeftOut, originOf, type Trigger } from './job.js';
import { lineOf } from './script/line.js';
import { type Selection, type Surroundings, selectFrom, type Taken } from './select.js';
import { suggestService } from './services.js';
import { chooseSetup, ecosystemsOf } from './setup.js';
import { repositoryFile } from './yaml-file.js';

export interface Place {
  /** The repository's top, where CI's files are. */
  top: string;
  /** The project's folder: the top, or a folder in it. */
  folder: string;
  /** The tracked files, from the top. */
  tracked: string[];
  isInstalled(program: string): boolean;
}

export interface Proposal {
  gates: ProposedGate[];
  /** `origins` is empty if all of it was detected. */
  setup?: DetectedSetup & { origins: string[] };
  services: (SuggestedService & { image: string; origin: string })[];
  leftOut: LeftOut[];
}

interface Reading {
  jobs: (Selection & { job: Job })[];
  leftOut: LeftOut[];
}

const DETECTED = "the project's files";

/** The gates and the set-up that `init` writes: CI's own checks, and detected ones where CI shows no tests. */
export async function propose({ top, folder, tracked, isInstalled }: Place): Promise<Proposal> {
  const home = relative(top, folder) || '.';
  const packages = tracked.filter(
    (path) => /(^|\/)package\.json$/.test(path) && !/fixtures?\/|node_modules\//.test(path),
  );
  const surroundings: Surroundings = {
    files: {
      read: async (path) => repositoryFile(top, path),
      workspaces: packages.map((path) => posix.dirname(path)).filter((path) => path !== '.'),
    },
    home,
    hasFolder: (path) => hasFile(top, path),
    isInstalled,
  };
  const forChanges = await read(top, 'pull-request', surroundings);
  const forPushes = hasTests(forChanges) ? undefined : await read(top, 'push', surroundings);
  const isPushBetter = forPushes && (hasTests(forPushes) || forChanges.jobs.length === 0);
  const reading = isPushBetter ? forPushes : forChanges;
  const { jobs, leftOut } = reading;

  const project = proposeProject(folder);
  const testingFirst = jobs.toSorted((a, b) => Number(b.taken.some(isTest)) - Number(a.taken.some(isTest)));
  const installs = testingFirst.flatMap(({ taken }) => taken.filter(({ kind }) => kind === 'install'));
  const hasDetectedVirtualenv =
    project.ecosystems.some(({ name, setup }) => name === 'python' && setup) &&
    !installs.flatMap(ecosystemsOf).includes('python');
  const checks = jobs
    .flatMap(({ taken }) => taken.filter(({ kind }) => kind !== 'install'))
    .map((check) =>
      hasDetectedVirtualenv && ecosystemsOf(check).includes('python')
        ? inVirtualenv(check, posix.join(home, '.venv'))
        : check,
    );
  const gates: ProposedGate[] = distinct(checks, home);

  const isDetecting = !hasTests(reading);
  if (isDetecting) {
    const programs = new Set(checks.map(({ traced }) => signatureOf(traced)));
    const detected: ProposedGate[] = [];
    for (const gate of project.gates) {
      const traced = await traceScript(gate.run, home, surroundings.files);
      const forbidden = forbiddenIn(traced);
      if (forbidden?.effect === 'publish')
        leftOut.push({
          origin: DETECTED,
          what: gate.run,
          reason: `${forbidden.reason}, through ${forbidden.command}`,
        });
      else if (!programs.has(signatureOf(traced))) detected.push(gate);
    }
    gates.push(...detected.filter(({ run }) => !gates.some((gate) => gate.run === run)));
  }

  const used = new Set(checks.flatMap(ecosystemsOf));
  const needed = project.ecosystems.filter(({ name }) => name === 'node' || used.has(name) || isDetecting);
  return {
    gates,
    setup: chooseSetup(installs, needed, home, isDetecting),
    services: servicesOf(jobs),
    leftOut: withoutRepeats(leftOut),
  };
}

async function read(top: string, trigger: Trigger, surroundings: Surroundings): Promise<Reading> {
  const pipelines = [readGitHub(top, trigger), readGitLab(top, trigger)];
  const reading: Reading = { jobs: [], leftOut: pipelines.flatMap(({ leftOut }) => leftOut) };
  let configuring: Job | undefined;
  for (const job of pipelines.flatMap(({ jobs }) => jobs)) {
    const selection = await selectFrom(job, surroundings);
    const taken = withOwnEnvironments(selection.taken, surroundings.home);
    // Gates share one worktree, where a second configuration would meet the first one's cache.
    const configures = taken.some(configuresBuild);
    if (configures && configuring && !sameConfiguration(taken, reading, configuring)) {
      reading.leftOut.push({
        origin: originOf(job),
        reason: `it builds another configuration than job ${configuring.name}`,
      });
      continue;
    }
    if (configures && taken.some(isTest)) configuring ??= job;
    reading.leftOut.push(...selection.leftOut);
    if (taken.some(({ kind }) => kind !== 'install')) reading.jobs.push({ ...selection, taken, job });
  }
  return reading;
}

function configuresBuild({ traced }: Taken): boolean {
  return traced.some(({ words }) => /^(cmake (?!--build|-E)|meson setup|configure\b)/.test(words.join(' ')));
}

function sameConfiguration(taken: Taken[], { jobs }: Reading, configuring: Job): boolean {
  const textsOf = (each: Taken[]): string =>
    JSON.stringify(each.filter(configuresBuild).map(({ pieces }) => pieces.at(-1)?.text));
  return textsOf(taken) === textsOf(jobs.find(({ job }) => job === configuring)?.taken ?? []);
}

function isTest({ kind }: Taken): boolean {
  return kind === 'test';
}

function hasTests({ jobs }: Reading): boolean {
  return jobs.some(({ taken }) => taken.some(isTest));
}

/** The programs that a command ends in, by which `npm run lint` and `eslint .` are the same check. */
function signatureOf(traced: Taken['traced']): string {
  return traced
    .filter(({ effect }) => effect !== 'nothing')
    .map(({ words }) => words.slice(0, 2).join(' '))
    .join(', ');
}

/** Jobs repeat the same build, since each starts from nothing. Gates don't. */
function distinct(checks: Taken[], home: string): ProposedGate[] {
  const gates = new Map<string, ProposedGate>();
  for (const { kind, pieces, origin } of checks) {
    const run = lineOf(pieces, home);
    const key =
      kind === 'test'
        ? run
        : lineOf(
            pieces.map((piece) => ({
              ...piece,
              env: Object.fromEntries(
                Object.entries(piece.env).filter(([name]) => piece.reads.includes(name)),
              ),
            })),
            home,
          );
    const same = key.replace(/\b(npm|pnpm|yarn) run /g, '$1 ');
    if (!gates.has(same))
      gates.set(same, { run, slot: kind === 'test' ? 'test' : 'build', origin, isBuild: kind === 'build' });
  }
  return [...gates.values()];
}

function servicesOf(jobs: Reading['jobs']): Proposal['services'] {
  const all = jobs.flatMap(({ job, env }) =>
    job.services.map((service) => ({ service, env, origin: originOf(job) })),
  );
  return all
    .filter(({ service }, at) => all.findIndex((other) => other.service.name === service.name) === at)
    .filter(({ service }) => !/^docker\b/.test(service.image))
    .slice(0, 10)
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
