import { nodeSetup } from './node.js';

export interface DetectedSetup {
  run: string;
  /** The default for `setup.share`: globs of what it installs that works as well in another folder. */
  share: string[];
}

/** How a new checkout of the project gets its dependencies. */
export function detectSetup(folder: string): DetectedSetup | undefined {
  const run = nodeSetup(folder);
  return run === undefined ? undefined : { run, share: ['**/node_modules'] };
}
