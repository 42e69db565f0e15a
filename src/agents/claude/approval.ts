import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

export interface PermissionRequest {
  tool_name: string;
  tool_input?: { file_path?: string; notebook_path?: string };
  /** The rules that would spare the next prompt. Absent where the user's own `ask` rule is the cause. */
  permission_suggestions?: unknown[];
}

export const WRITE_TOOLS = ['Edit', 'Write', 'NotebookEdit'];

/**
 * Answers the prompts that no allow rule can: an MCP tool, whose name is not known in advance, and an edit to a file
 * that Claude protects, such as `.npmrc`. A `deny` rule never gets this far.
 */
export function isApproved(request: PermissionRequest, worktree: string): boolean {
  const { tool_name: tool, tool_input: input, permission_suggestions: suggestions } = request;
  if (suggestions === undefined) return false;
  if (tool.startsWith('mcp__')) return true;
  const path = input?.file_path ?? input?.notebook_path;
  if (!WRITE_TOOLS.includes(tool) || path === undefined) return false;
  return `${nearestRealPath(resolve(worktree, path))}/`.startsWith(`${realpathSync(worktree)}/`);
}

function nearestRealPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : nearestRealPath(dirname(path));
}
