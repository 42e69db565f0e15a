import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { schedulerPrompt } from '../../../agents/prompts/scheduler.js';
import { closestMatch } from '../../../base/did-you-mean.js';
import { oneLine, stripControlCodes } from '../../../base/text.js';
import { type NoPlanError, UserError } from '../../../base/user-error.js';
import type { Flags } from '../../../config/flags.js';
import { requireGates } from '../../../config/settings.js';
import { BadAnswer } from '../../../core/agents/bad-answer.js';
import { diffItems, revisionLines } from '../../../core/plan/revision.js';
import { isUnderWay } from '../../../core/run/queries.js';
import type { Usage } from '../../../core/run/usage.js';
import { answeredItems, schedulerAnswerSchema } from '../../../core/scheduler/answer.js';
import { readState } from '../../../engine/control/queries.js';
import { specFiles } from '../../../engine/plan/specs.js';
import { itemLine } from '../../../engine/scheduler/consult.js';
import { askSchedulerStandalone } from '../../../engine/scheduler/standalone.js';
import { openProject, type Project } from '../../../engine/startup/project.js';
import { readIfPresent } from '../../../engine/storage/files.js';
import { readAuthorship } from '../../../git/preflight.js';
import { readPlan } from '../../../plan/read.js';
import { readSigns } from '../../../plan/signs.js';
import { inheritedEnvironment } from '../../../process/environment.js';
import { formatUsage } from '../../../report/figures.js';
import { planText } from '../../../report/plan-view.js';
import type { Display } from '../../run/display.js';
import type { RunFlags } from '../../run/flags.js';
import { requestOf } from '../../run/prepare.js';
import { askLetter } from '../../terminal/confirm.js';
import { openInEditor } from '../../terminal/editor.js';
import { hasTerminal } from '../../terminal/load-tui.js';
import { askFromTerminal } from './ask-scheduler.js';
import { readPlanIfAny, writePlan } from './plan-file.js';
import { writeSpecs } from './reverse.js';

const MAX_DONE_ITEMS = 200;

export async function plan(
  wish: string,
  { reverse, ...flags }: Flags & { reverse?: boolean },
): Promise<void> {
  if (/^\S+$/.test(wish) && closestMatch(wish, ['show']))
    throw new UserError(
      `"${oneLine(wish)}" looks like a misspelt command`,
      'Did you mean: supervise plan show? To have a plan written, say what is wanted in a few words.',
    );
  const env = inheritedEnvironment();
  const project = await openProject({ cwd: process.cwd(), env, flags });
  if (reverse) return writeSpecs(project, env, wish);
  if (wish === '' && (await specFiles(project)).length === 0) {
    throw new UserError(
      `there is nothing to plan from: ${project.settings.specs} holds no specs`,
      'Say what is wanted: supervise plan "TEXT"',
    );
  }
  const made = await makePlan(project, env, wish, (text) => console.log(stripControlCodes(text)));
  if (made) console.log('\nRead it over, then run: supervise');
}

/** For a run that has specs and no plan. Returns what planning cost, or nothing if the run is not to start. */
export async function planFirst(
  flags: RunFlags,
  { cwd, env }: { cwd: string; env: Record<string, string> },
  display: Display,
  noPlan: NoPlanError,
): Promise<Usage | undefined> {
  const request = requestOf(flags, cwd, env);
  const project = await openProject(request);
  const isResuming = !request.isNew && isUnderWay(readState(project.paths));
  // A --plan that names no file is more likely a slip than a wish to pay for a new plan.
  if (
    isResuming ||
    flags.plan ||
    !project.settings.roles.scheduler ||
    (await specFiles(project)).length === 0
  )
    throw noPlan;
  requireGates(project.settings, request.flags);
  await readAuthorship(project.repository);

  const made = await makePlan(project, env, '', display.say);
  while (made && hasTerminal() && !flags.json && !flags.detach) {
    const answer = await askLetter('\nRun this plan? [y]es, [e]dit it first, [N]o:');
    if (answer === 'y') break;
    if (answer !== 'e') return void display.say('The plan is kept. To run it: supervise');
    await openInEditor(made.path);
    display.say(viewOf(made.path, made.name));
  }
  return made?.usage;
}

async function makePlan(
  project: Project,
  env: Record<string, string>,
  wish: string,
  say: (text: string) => void,
): Promise<{ path: string; name: string; usage: Usage } | undefined> {
  const { settings, repository } = project;
  const { path, name, items: existing } = readPlanIfAny(project);
  const open = existing.filter((item) => !item.done && item.skipped === undefined);
  const staying = existing.filter((item) => !open.includes(item));

  say(`The scheduler compares ${wish === '' ? settings.specs : 'your words'} with the code…`);
  const facts = {
    ...{ plan: true, order: false, split: false, drift: false },
    wish,
    items: open.map((item) => itemLine(item)),
    others: staying
      .slice(-MAX_DONE_ITEMS)
      .map(({ id, title, done }) => ({ id, title, state: done ? 'done' : 'skipped' })),
    signs: readSigns(readIfPresent(join(repository.root, settings.signs)) ?? new Uint8Array()),
    gates: settings.gates,
  };
  const { result: items, usage } = await askFromTerminal('plan', env, (request) =>
    askSchedulerStandalone(project, {
      ...request,
      question: ({ specs }) => ({
        schema: schedulerAnswerSchema,
        prompt: (rejection, ...where) => schedulerPrompt.render({ ...facts, specs, rejection }, ...where),
        take(answer) {
          const answered = answeredItems(answer, { staying, revisable: open });
          if (answered.length === 0 && open.length > 0 && staying.length === 0)
            throw new BadAnswer('That would empty the plan.');
          return answered;
        },
      }),
    }),
  );
  if (!items) return undefined;
  const cost = formatUsage(usage);
  if (cost) say(`Planning took ${cost}.`);
  if (items.length + existing.length === 0)
    return void say('The scheduler finds nothing missing, so there is no plan to write.');

  const revision = diffItems(open, items);
  const backup = keepCopy(project, path);
  writePlan(path, name, revision);
  if (backup) say(`The plan as it was is kept as ${backup}`);
  if (existing.length > 0) say(['', ...revisionLines(revision)].join('\n') || 'The plan stays as it is.');
  say(`\n${viewOf(path, name)}`);
  return { path, name, usage };
}

function viewOf(path: string, name: string): string {
  return planText(name, readPlan(readIfPresent(path) ?? new Uint8Array(), name));
}

/** The plan may be in no commit, and the scheduler may drop or reword any open item. */
function keepCopy({ paths }: Project, path: string): string | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const copy = join(paths.store, 'plans', `${Date.now()}-${basename(path)}`);
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(copy, bytes, { flush: true });
  return copy;
}
