import { loadSettings } from '../../config/settings.js';
import { hasSupervisor } from '../../engine/control/liveness.js';
import { runUnderSlot } from '../../process/slot-command.js';
import { prepareSlots } from '../../process/slots/files.js';
import { currentRepository } from '../current-repository.js';

/** The user's own build or test shares the slots of a live run. With none alive, the settings give the sizes. */
export async function slot(name: string, command: string[]): Promise<number> {
  const { repository, paths } = await currentRepository();
  if (!hasSupervisor(paths) && !process.env.SUPERVISE_SLOTS) {
    prepareSlots(paths.jobs, loadSettings(repository.root, {}, process.cwd()).slots);
  }
  return runUnderSlot({ directory: paths.jobs, name, command });
}
