import { createHash } from 'node:crypto';
import { inboxHookLine } from '../inbox-command.js';

const TIMEOUT_SECONDS = 10;
const HOOK_KEY = '/<session-flags>/config.toml:post_tool_use:0:0';

/**
 * Adds the hook that delivers notes. Codex runs only hooks that are trusted, by a hash of their definition with its
 * keys sorted. This trusts ours for one launch, and no other: its flag for that would trust the project's hooks too.
 */
export function inboxHookFlags(inbox: string | undefined): string[] {
  if (!inbox) return [];
  const command = inboxHookLine(inbox);
  const definition = {
    event_name: 'post_tool_use',
    hooks: [{ async: false, command, timeout: TIMEOUT_SECONDS, type: 'command' }],
  };
  const hash = createHash('sha256').update(JSON.stringify(definition)).digest('hex');
  return [
    `hooks.PostToolUse=[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${TIMEOUT_SECONDS}}]}]`,
    `hooks.state={"${HOOK_KEY}"={trusted_hash="sha256:${hash}"}}`,
  ].flatMap((override) => ['-c', override]);
}
