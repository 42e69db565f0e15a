import { join } from 'node:path';
import { lockHolder } from '../../src/engine/control/lock.js';
import { awaitMark, type Project, WRITE_OWN_FILE, waitFor } from '../support/project.js';

export const agent = `echo "at work, NODE_ENV is \${NODE_ENV-unset}"; ${awaitMark('go')}; ${WRITE_OWN_FILE}`;
export const engineOf = (project: Project) => lockHolder(join(project.root, '.git/supervise'));
export const keeperOf = (project: Project) => lockHolder(join(project.root, '.git/supervise/keeper'));

/** Returns the next engine. */
export function killEngine(project: Project) {
  const { pid } = engineOf(project);
  process.kill(pid, 'SIGKILL');
  return waitFor('another engine', () => {
    const engine = engineOf(project);
    return engine?.socket && engine.pid !== pid && engine;
  });
}
