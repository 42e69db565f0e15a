import { UserError } from '../base/user-error.js';
import type { State } from '../core/state.js';
import { secretsAmong, secretValues } from '../engine/secrets/find-secrets.js';
import { openProject } from '../engine/startup/project.js';
import { findCopies } from '../git/copies.js';
import { inheritedEnvironment } from '../process/environment.js';

/** The secrets that this process can know of. With broken settings, those of the environment alone. */
export async function knownSecrets(state: State | undefined): Promise<string[]> {
  const env = inheritedEnvironment();
  try {
    const { repository, settings } = await openProject({
      cwd: process.cwd(),
      env,
      flags: { config: state?.run.gateFlags?.config },
      folder: state?.run.folder,
    });
    return secretValues({
      root: repository.root,
      settings,
      env,
      copies: await findCopies(repository, settings.copy, settings.folder),
    });
  } catch (error) {
    if (error instanceof UserError) return secretsAmong(env);
    throw error;
  }
}
