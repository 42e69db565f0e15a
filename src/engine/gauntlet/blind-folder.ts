import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from '../../base/remove-tree.js';
import type { Result } from '../../base/result.js';
import type { JobSandbox } from '../../checks/check.js';
import { layOut } from '../../checks/gauntlet/blind.js';
import type { Capture } from '../../checks/gauntlet/capture.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import { askUntilValid, type ValidatedQuestion } from '../agents/ask-until-valid.js';
import type { AgentContext } from '../agents/context.js';

/** What a shell or a package manager leaves in the environment to say which project it was in. */
const PROJECT_VARIABLE =
  /^(OLDPWD|INIT_CWD|COMPOSE_PROJECT_NAME|npm_(package_|config_local_prefix|lifecycle_).*)$/;

/**
 * Asks an agent about some files, in a new folder that holds nothing else. The folder is in the system's
 * temporary one, because our own folders are named after the project and lie beside its worktrees.
 */
export async function askAboutFiles<Value>(
  context: AgentContext,
  files: Capture,
  { sandbox, ...question }: Omit<ValidatedQuestion<Value>, 'worktree' | 'reset'>,
): Promise<Result<Value, Unsuccessful>> {
  const outer = realpathSync(mkdtempSync(join(tmpdir(), 'viewing-')));
  const cwd = join(outer, 'files');
  const reset = (): Promise<void> => layOut(cwd, files);
  const env = Object.entries(sandbox.env).filter(([name]) => !PROJECT_VARIABLE.test(name));
  const blindSandbox: JobSandbox = {
    ...sandbox,
    cwd,
    top: undefined,
    env: { ...Object.fromEntries(env), GIT_CEILING_DIRECTORIES: outer },
    mounts: [
      ...sandbox.mounts.map((mount) => ({ ...mount, writable: false })),
      { path: sandbox.top ?? sandbox.cwd, writable: false },
      { path: outer, writable: true },
    ],
  };
  try {
    await reset();
    const paths = { ...context.paths, scratch: join(outer, 'scratch') };
    return await askUntilValid(
      { ...context, paths },
      { ...question, sandbox: { ...blindSandbox, label: question.role }, reset },
    );
  } finally {
    await removeTree(outer);
  }
}
