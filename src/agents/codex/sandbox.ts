import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentRequest } from '../types.js';

const OVERRIDES = [
  // Without the network, no test can open a port or a socket.
  'sandbox_workspace_write.network_access=true',
  // Around each command, Codex makes and removes placeholders in every writable folder. It tracks their users by pid,
  // so in a folder shared across PID namespaces it sometimes fails another worker's command.
  'sandbox_workspace_write.exclude_slash_tmp=true',
];

export interface CodexSandbox {
  flags: string[];
  env: Record<string, string>;
  cleanUp?(): void;
}

// The user's rules can allow a command outside the sandbox.
export const READ_ONLY_SANDBOX: CodexSandbox = {
  flags: ['--sandbox', 'read-only', '--ignore-rules'],
  env: {},
};

/** Lets Codex write to its worktree, to a temp folder of its own, and to enough of git for `git add`. */
export function openWriterSandbox({ cwd, env }: AgentRequest): CodexSandbox {
  // Codex makes `.git` read-only unless it is named.
  const gitFolders = [join(cwd, '.git')].filter((path) => existsSync(join(path, 'HEAD')));
  // Not in the scratch folder, whose path is too long for a socket.
  const temp = mkdtempSync(join(env.TMPDIR || tmpdir(), 'supervise-'));
  return {
    flags: [
      ...['--sandbox', 'workspace-write', ...OVERRIDES.flatMap((override) => ['-c', override])],
      ...gitFolders.flatMap((folder) => ['--add-dir', folder]),
    ],
    env: { TMPDIR: temp },
    cleanUp() {
      try {
        rmSync(temp, { recursive: true, force: true });
      } catch {
        // A folder that a test made read-only is no reason to lose the attempt.
      }
    },
  };
}
