/** Set by an enclosing agent CLI. With `CLAUDECODE`, Claude Code refuses to start at all. */
const AGENT_SESSION = [
  'AI_AGENT',
  'CLAUDECODE',
  'CLAUDE_AGENT_SDK_VERSION',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_EXECPATH',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_SSE_PORT',
  'CLAUDE_ENV_FILE',
  'CLAUDE_PID',
  'CLAUDE_PROJECT_DIR',
  'CODEX_CI',
  'CODEX_SANDBOX',
  'CODEX_SANDBOX_NETWORK_DISABLED',
  'CODEX_THREAD_ID',
  'GEMINI_CLI',
  'GEMINI_CLI_NO_RELAUNCH',
  'OPENCODE',
  'OPENCODE_PID',
];

/**
 * From `git rev-parse --local-env-vars`: they would point a child's git at the repository of an enclosing
 * hook. `GIT_CONFIG_COUNT` stays, because people set it on purpose (`safe.directory` in containers).
 */
const GIT_REPOSITORY = [
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_CONFIG',
  'GIT_CONFIG_PARAMETERS',
  'GIT_DIR',
  'GIT_GRAFT_FILE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_INTERNAL_SUPER_PREFIX',
  'GIT_NAMESPACE',
  'GIT_NO_REPLACE_OBJECTS',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_QUARANTINE_PATH',
  'GIT_REPLACE_REF_BASE',
  'GIT_SHALLOW_FILE',
  'GIT_WORK_TREE',
];

const NOT_INHERITED = new Set([...AGENT_SESSION, ...GIT_REPOSITORY]);

/** The environment for children, without what an enclosing agent, git hook or `supervise` job left in it. */
export function inheritedEnvironment(env: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const inherited: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined || NOT_INHERITED.has(name)) continue;
    // An enclosing supervisor finds its descendants by this one.
    if (name.startsWith('SUPERVISE_') && name !== 'SUPERVISE_OWNERS') continue;
    inherited[name] = value;
  }
  if (env.SUPERVISE_SHIMS && inherited.PATH)
    inherited.PATH = withoutFolder(inherited.PATH, env.SUPERVISE_SHIMS);
  return inherited;
}

export function withoutFolder(path: string, folder: string): string {
  return path
    .split(':')
    .filter((entry) => entry !== folder)
    .join(':');
}
