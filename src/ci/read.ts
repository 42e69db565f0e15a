import { ecosystemOf } from './commands/programs.js';
import { withOwnEnvironments } from './environments.js';
import { readGitHub } from './github/workflows.js';
import { readGitLab } from './gitlab/jobs.js';
import { type LeftOut, originOf, type Trigger } from './job.js';
import { TOOLCHAIN } from './refusal.js';
import { isTest, type Selection, selectFrom } from './select.js';
import type { Surroundings } from './surroundings.js';

export interface Reading {
  /** Those with a check that can be a gate, in CI's order. */
  jobs: Selection[];
  leftOut: LeftOut[];
}

/** What CI checks in a pull request. Where that shows no tests, what it checks after a push. */
export async function readCi(top: string, surroundings: Surroundings): Promise<Reading> {
  const forChanges = await read(top, 'pull-request', surroundings);
  if (forChanges.jobs.some(hasTests)) return forChanges;
  const forPushes = await read(top, 'push', surroundings);
  return forPushes.jobs.some(hasTests) || forChanges.jobs.length === 0 ? forPushes : forChanges;
}

export function hasTests({ taken }: Selection): boolean {
  return taken.some(isTest);
}

async function read(top: string, trigger: Trigger, surroundings: Surroundings): Promise<Reading> {
  const pipelines = [readGitHub(top, trigger), readGitLab(top, trigger)];
  const selections: Selection[] = [];
  for (const job of pipelines.flatMap(({ jobs }) => jobs))
    selections.push(await selectFrom(job, surroundings));

  const testing = selections.filter(hasTests);
  const main = testing.find(({ lacks }) => !lacks) ?? testing[0];
  const configuring =
    testing.find((each) => configurationOf(each) && (!each.lacks || each === main)) ??
    (main && selections.find(configurationOf));
  const reading: Reading = { jobs: [], leftOut: pipelines.flatMap(({ leftOut }) => leftOut) };
  for (const selection of selections) {
    const origin = originOf(selection.job);
    const configuration = configurationOf(selection);
    const absent = selection === main ? undefined : absentProgram(selection, surroundings);
    // Gates share one worktree, where a second configuration would meet the first one's cache.
    if (configuration && configuration !== (configuring && configurationOf(configuring))) {
      reading.leftOut.push({ origin, reason: 'it builds a configuration that no gate tests' });
    } else if (selection.lacks && selection !== main) {
      reading.leftOut.push({
        origin,
        reason: `its tests follow a command that is left out: ${selection.lacks}`,
      });
    } else if (absent) {
      reading.leftOut.push({ origin, reason: `it needs ${absent}, which is not on the PATH` });
    } else {
      reading.leftOut.push(...selection.leftOut);
      const taken = withOwnEnvironments(selection.taken, surroundings.home);
      if (taken.some(({ kind }) => kind !== 'install')) reading.jobs.push({ ...selection, taken });
    }
  }
  return reading;
}

/** A program that a job takes from its runner's image, and that this machine lacks. */
function absentProgram({ taken }: Selection, { isInstalled }: Surroundings): string | undefined {
  if (taken.some(({ kind }) => kind === 'install')) return undefined;
  const programs = taken.map(
    ({ pieces }) => /^[\w.-]+(?= |$)/.exec(pieces.findLast(({ isSimple }) => isSimple)?.text ?? '')?.[0],
  );
  const isAbsent = (program?: string): boolean =>
    program !== undefined &&
    !TOOLCHAIN.test(program) &&
    ecosystemOf(program) === undefined &&
    !isInstalled(program);
  return programs.every(isAbsent) ? programs[0] : undefined;
}

/** The commands with which a job configures a native build. */
function configurationOf({ taken }: Selection): string {
  return taken
    .flatMap(({ traced }) => traced.map(({ words }) => words.join(' ')))
    .filter((text) => /^(cmake (?!--build|-E|-P)|meson setup|configure\b)/.test(text))
    .join('\n');
}
