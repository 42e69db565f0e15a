import { type AgentContext, type ContextOptions, openAgentContext } from '../agents/context.js';
import { acquireLock } from '../control/lock.js';
import { cleanUpPreviousSupervisor } from './previous-supervisor.js';
import type { Project } from './project.js';

/** Lets a command run agents or checks with no run. It takes the repository's lock, since the slots and job records are a run's. */
export async function outsideARun<Value>(
  project: Project,
  { recorder, ...options }: ContextOptions & Pick<AgentContext, 'recorder'>,
  use: (context: AgentContext) => Promise<Value>,
): Promise<Value> {
  const lock = acquireLock(project.paths.store);
  try {
    await cleanUpPreviousSupervisor(project.repository, project.paths);
    return await use({ ...(await openAgentContext(project, options)), recorder });
  } finally {
    lock.release();
  }
}
