import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { mayWrite } from '../../core/agents/roles.js';
import type { AgentRequest } from '../types.js';
import type { PermissionRequest, ToolCall } from './messages.js';

const READING_KINDS = ['read', 'search', 'think'];
export const EDITING_KINDS = ['edit', 'delete', 'move'];

/** A role that reads may only read. The others may do anything but edit outside their worktree. */
export function isAllowed(
  { kind = 'other', locations = [], content = [] }: ToolCall,
  { role, cwd, top = cwd }: Pick<AgentRequest, 'role' | 'cwd' | 'top'>,
): boolean {
  if (!mayWrite(role)) return READING_KINDS.includes(kind);
  if (!EDITING_KINDS.includes(kind)) return true;
  const tops = existsSync(top) ? [top, realpathSync(top)] : [top];
  return [...locations, ...content].every(({ path = '.' }) =>
    tops.some((folder) => `${resolve(cwd, path)}/`.startsWith(`${folder}/`)),
  );
}

/**
 * Options are chosen by kind, since each agent has ids of its own. An agent may save an "always" in the user's settings,
 * so that is the last resort for a yes, and is never given for a no.
 */
export function optionFor(
  options: PermissionRequest['options'],
  allows: boolean,
): { optionId?: string; isGranted: boolean } {
  const idOf = (kind: string): string | undefined => options.find((option) => option.kind === kind)?.optionId;
  const yes = allows ? (idOf('allow_once') ?? idOf('allow_always')) : undefined;
  return { optionId: yes ?? idOf('reject_once'), isGranted: yes !== undefined };
}
