import type { CommitFiles } from '../checks/audit/gates/callees.js';

/** What the choice of steps needs to know about the repository and the machine. */
export interface Surroundings {
  files: CommitFiles;
  /** The project's folder, from the repository's top. */
  home: string;
  hasPath(path: string): boolean;
  isInstalled(program: string): boolean;
}
