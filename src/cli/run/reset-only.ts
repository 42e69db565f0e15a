import { requireGates } from '../../config/settings.js';
import { type Command, handleCommand } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { inspectRun } from '../../engine/startup/inspect.js';
import { repairIfDamaged } from '../../engine/startup/previous-supervisor.js';
import { openProject, requireSoundRepository } from '../../engine/startup/project.js';
import { readAuthorship } from '../../git/preflight.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { plainDisplay } from './display.js';
import { serve } from './foreground.js';

/** Runs a supervisor in this process that gates and lands a reset, and nothing else. */
export async function runResetOnly(state: State, command: Command | undefined): Promise<void> {
  const flags = { ...state.run.gateFlags, plan: undefined, target: state.target.name, push: false as const };
  const request = {
    cwd: process.cwd(),
    env: inheritedEnvironment(),
    flags,
    folder: state.run.folder,
    isNew: false,
  };
  const opened = await openProject(request);
  const project = { ...opened, settings: { ...opened.settings, plan: undefined } };
  await requireSoundRepository(project.repository);
  await repairIfDamaged(project.repository, project.paths);
  requireGates(project.settings, flags);
  const [inputs, authorship] = await Promise.all([
    inspectRun(project, request, true),
    readAuthorship(project.repository),
  ]);
  await serve(
    { flags: {}, request, project, inputs, authorship, hasNothingToDo: false },
    {
      ...plainDisplay,
      open: (recorder, earlier) => plainDisplay.open(recorder, earlier, []),
      close: () => {},
    },
    {
      attended: false,
      isResetOnly: true,
      carryOver: (now) => [
        ...(now.run.paused ? handleCommand(now, { name: 'resume' }).events : []),
        ...(command ? handleCommand(now, command).events : []),
      ],
    },
  );
}
