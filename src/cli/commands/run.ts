import { oneLine } from '../../base/text.js';
import { NoPlanError } from '../../base/user-error.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import { nameOfMission } from '../../core/mission/mission.js';
import { billsFor } from '../../engine/agents/billing.js';
import { findAllCopies } from '../../engine/startup/open-run.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { planText } from '../../report/plan-view.js';
import { failWith, startInBackground } from '../background/start.js';
import { EXIT } from '../exit-codes.js';
import { describeCalls, describeSetup, formatSetupRow } from '../run/banner.js';
import { type Display, jsonDisplay, plainDisplay } from '../run/display.js';
import type { RunFlags } from '../run/flags.js';
import { serve } from '../run/foreground.js';
import { type PreparedRun, prepare } from '../run/prepare.js';
import { hasTerminal } from '../terminal/load-tui.js';
import { BACKGROUND_HINT, loadFleetView, watch } from './attach.js';

export async function run(
  flags: RunFlags,
  cwd = process.cwd(),
  env = inheritedEnvironment(),
): Promise<number> {
  const display = flags.json ? jsonDisplay : plainDisplay;
  const prepared = await prepare(flags, cwd, env).catch(async (error: unknown) => {
    if (!(error instanceof NoPlanError) || flags.dryRun) throw error;
    const planningUsage = await (await import('./plan/plan.js')).planFirst(
      flags,
      { cwd, env },
      display,
      error,
    );
    return planningUsage && prepare({ ...flags, planningUsage }, cwd, env);
  });
  if (!prepared) return EXIT.achieved;
  if (flags.dryRun) return dryRun(prepared, display);
  if (prepared.hasNothingToDo) {
    display.say(describeNothingToDo(prepared));
    return EXIT.achieved;
  }
  const isInteractive = hasTerminal() && !flags.plain && !flags.json;
  if (flags.detach || isInteractive) return runInBackground(prepared, display);
  return serve(prepared, display, { attended: false });
}

function describeNothingToDo({ inputs: { planFiles, plan } }: PreparedRun): string {
  if (!isIssuePlan(planFiles.plan)) return `Nothing to do: every item in ${planFiles.source.name} is ticked.`;
  const warnings = plan.warnings.map((warning) => `Warning: ${oneLine(warning, 400)}`);
  return [`Nothing to do: ${oneLine(planFiles.plan)} has no open issue left to work on.`, ...warnings].join(
    '\n',
  );
}

async function runInBackground(prepared: PreparedRun, display: Display): Promise<number> {
  const { flags, project, request } = prepared;
  // Ink loads while the engine starts.
  const [report] = await Promise.all([startInBackground(prepared), !flags.detach && loadFleetView()]);
  if (report.type === 'failed') return failWith(report.failure);
  if (report.type === 'ended') return report.exitCode;
  display.say(report.facts.join('\n'));
  if (!flags.detach) return watch(project.repository, project.paths, request.env, 'screen');
  display.say(`\n${BACKGROUND_HINT}`);
  return EXIT.achieved;
}

async function dryRun({ inputs, request: { env } }: PreparedRun, display: Display): Promise<number> {
  const { repository, settings, plan } = inputs;
  const copies = await findAllCopies(inputs);
  const bills = billsFor({ root: repository.root, settings, env, copies }, plan.items);
  const work = inputs.mission
    ? `It would work on ${nameOfMission(inputs.mission)}.`
    : planText(inputs.planFiles.source.name, plan);
  const rows = [...describeSetup(settings, bills), ...describeCalls(settings, inputs.mission)];
  display.say([...rows.map(formatSetupRow), '', work].join('\n'));
  return EXIT.achieved;
}
