import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTreeSync } from '../../base/remove-tree.js';
import type { CliSpec, SandboxedCommand, SandboxJob, Site } from '../adapter.js';
import { openCaches } from './caches.js';
import { codexHome, readConfig } from './config.js';

const OVERRIDES = [
  // Without the network, no test can open a port or a socket.
  'sandbox_workspace_write.network_access=true',
  // Around each command, Codex makes and removes placeholders in every writable folder. It tracks their users by pid,
  // so in a folder shared across PID namespaces it sometimes fails another worker's command.
  'sandbox_workspace_write.exclude_slash_tmp=true',
];
const OVERRIDE_FLAGS = OVERRIDES.flatMap((override) => ['-c', override]);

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

const NO_SANDBOX = 'danger-full-access';
const SANDBOX_FLAG = /^(--sandbox|-s|--yolo|--dangerously-bypass-approvals-and-sandbox)(=|$)/;

/** Lets Codex write to its worktree, its own `.git` and temp folder, and the user's package caches. */
export function openWriterSandbox(spec: CliSpec, site: Site): CodexSandbox {
  const { cwd, top = cwd, checkouts = [] } = site;
  const env = { ...site.env, ...spec.env };
  const mode = modeOf(spec, site);
  // Codex refuses a flag that is given twice.
  const modeFlags = spec.args.some((arg) => SANDBOX_FLAG.test(arg)) ? [] : ['--sandbox', mode];
  if (mode === NO_SANDBOX) return { flags: modeFlags, env: {} };

  // Codex makes `.git` read-only unless it is named.
  const gitFolders = [join(top, '.git')].filter((path) => existsSync(join(path, 'HEAD')));
  const folders = [...(top === cwd ? [] : [top]), ...gitFolders, ...openCaches(env, [top, ...checkouts])];
  // Not in the scratch folder, whose path is too long for a socket.
  const temp = mkdtempSync(join(site.env.TMPDIR || tmpdir(), 'supervise-'));
  return {
    flags: [...modeFlags, ...OVERRIDE_FLAGS, ...folders.flatMap((folder) => ['--add-dir', folder])],
    env: { TMPDIR: temp },
    cleanUp() {
      try {
        removeTreeSync(temp);
      } catch {
        // A file of root's from a container is no reason to lose the attempt.
      }
    },
  };
}

/** Undefined for a worker that has no sandbox. */
export function inSandbox(
  spec: CliSpec,
  site: Site,
  { command, writes }: SandboxJob,
): SandboxedCommand | undefined {
  if (writes && modeOf(spec, site) === NO_SANDBOX) return undefined;
  const { env, cleanUp } = writes ? openWriterSandbox(spec, site) : READ_ONLY_SANDBOX;
  const mode = writes ? 'workspace-write' : 'read-only';
  const otherwise = writes
    ? `set sandbox_mode = "${NO_SANDBOX}" in its config.toml`
    : 'give the roles that only read to another CLI';
  return {
    command: ['codex', 'sandbox', '-c', `sandbox_mode="${mode}"`, ...OVERRIDE_FLAGS, '--', ...command],
    env: { ...site.env, ...env, ...spec.env },
    cleanUp,
    remedy: `On Linux it needs user namespaces, which Ubuntu 24.04 and many containers forbid. Allow them for bwrap, or ${otherwise}.`,
  };
}

/** A user who runs Codex without its sandbox, as on a machine where that cannot start, gets workers without it. */
function modeOf({ args, env }: CliSpec, site: Site): string {
  const isOff = args.some((arg) => SANDBOX_FLAG.test(arg))
    ? args.some((arg) => /danger-full-access$|^--yolo$|-and-sandbox$/.test(arg))
    : readConfig(codexHome(site.cwd, { ...site.env, ...env })).sandbox_mode === NO_SANDBOX;
  return isOff ? NO_SANDBOX : 'workspace-write';
}
