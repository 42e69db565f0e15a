import { readState } from '../engine/control/queries.js';
import { openProject, type Project } from '../engine/startup/project.js';
import { inheritedEnvironment } from '../process/environment.js';
import { currentRepository } from './current-repository.js';

/** The project of the last run, wherever in the repository the command was typed. */
export async function projectOfRun(config: string | undefined): Promise<Project> {
  const { paths } = await currentRepository();
  const folder = readState(paths)?.run.folder;
  return openProject({ cwd: process.cwd(), env: inheritedEnvironment(), flags: { config }, folder });
}
