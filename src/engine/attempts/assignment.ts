import { join, resolve } from 'node:path';
import { SETTINGS_FILES } from '../../config/file.js';
import { type Assignment, assignmentFor } from '../../core/attempts/assignment.js';
import type { Attempt } from '../../core/attempts/state.js';
import { fileOfMission } from '../../core/mission/mission.js';
import type { ItemState } from '../../core/plan/state.js';
import { attemptRef } from '../../git/refs.js';
import type { RunContext } from '../context.js';
import { within } from '../storage/paths.js';

/** The attempt's assignment, with the signs and the settings as they are now. */
export function readAssignment(context: RunContext, attempt: Attempt, itemState: ItemState): Assignment {
  const { state } = context.recorder;
  return assignmentFor(state, attempt, itemState, {
    ref: attemptRef(state.run.id, attempt.id),
    guarded: guardedPaths(context),
    signs: context.planFiles.signs(state),
    subjects: context.subjects,
  });
}

function guardedPaths({ repository: { root }, settings, planFiles, recorder }: RunContext): string[] {
  const { mission } = recorder.state;
  const missionFile = mission && fileOfMission(mission);
  const paths = [
    missionFile && within(root, resolve(root, missionFile)),
    planFiles.planPath,
    within(root, settings.file),
    ...SETTINGS_FILES.flatMap((name) => [name, join(settings.folder, name)]),
    settings.signs,
    settings.prompts,
  ];
  return [...new Set(paths)].filter((path) => path !== undefined);
}
