import { findRun } from '../engine/control/runs.js';
import { type Paths, pathsFor } from '../engine/storage/paths.js';
import { openRepository, type Repository } from '../git/repository.js';
import { inheritedEnvironment } from '../process/environment.js';

/**
 * The repository that the command was run in, with the paths of the named run, or else of the last. It needs no
 * settings, so a broken file does not hide a run.
 */
export async function currentRepository(run?: string): Promise<{ repository: Repository; paths: Paths }> {
  const env = inheritedEnvironment();
  const repository = await openRepository(process.cwd(), env);
  const paths = pathsFor(repository.commonDir, env);
  return { repository, paths: run === undefined ? paths : findRun(paths, run) };
}
