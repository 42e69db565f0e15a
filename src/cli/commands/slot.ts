import { loadSettings } from '../../config/settings.js';
import { hasSupervisor } from '../../engine/control/liveness.js';
import { findProjectFolder } from '../../engine/startup/project-folder.js';
import { runUnderSlot } from '../../process/slot-command.js';
import { prepareSlots } from '../../process/slots/files.js';
import { currentRepository } from '../current-repository.js';

/** The user's own build or test shares the slots of a live run. With none alive, the settings give the sizes. */
export async function slot(name: string, command: string[]): Promise<number> {
  const { repository, paths } = await currentRepository();
  if (!hasSupervisor(paths) && !process.env.SUPERVISE_SLOTS) {
    const [{ root }, cwd] = [repository, process.cwd()];
    prepareSlots(paths.jobs, loadSettings(root, {}, cwd, findProjectFolder(root, cwd)).slots);
  }
  return runUnderSlot({ directory: paths.jobs, name, command });
}
