import { type Paths, pathsFor } from '../engine/storage/paths.js';
import { openRepository, type Repository } from '../git/repository.js';
import { inheritedEnvironment } from '../process/environment.js';

/** The repository that the command was run in. It needs no settings, so a broken file does not hide a run. */
export async function currentRepository(): Promise<{ repository: Repository; paths: Paths }> {
  const env = inheritedEnvironment();
  const repository = await openRepository(process.cwd(), env);
  return { repository, paths: pathsFor(repository.commonDir, env) };
}
