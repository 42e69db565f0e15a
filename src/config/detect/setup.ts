import type { DetectedSetup } from './ecosystem.js';
import { joinSetups } from './ecosystem.js';
import { directGates } from './gates.js';
import { nodeSetup } from './node.js';
import { phpProject } from './php.js';

export type { DetectedSetup };

/**
 * How a new checkout of the project gets its dependencies, in a run whose settings don't say. Gates that the user
 * named may work without Composer, so it installs only for the detected gates that need it.
 */
export function detectSetup(folder: string, areGatesDetected = true): DetectedSetup | undefined {
  const php = areGatesDetected ? phpProject(folder) : undefined;
  const needsComposer = php !== undefined && php.gates.length > 0 && directGates(folder).length === 0;
  return joinSetups([nodeSetup(folder), needsComposer ? php.setup : undefined].flatMap((each) => each ?? []));
}
