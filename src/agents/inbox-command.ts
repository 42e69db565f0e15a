import { join } from 'node:path';
import { assetPath } from '../base/asset-path.js';
import { shellQuote } from '../base/text.js';

/** The shell line of a hook that delivers notes. It starts Node only once there is one. */
export function inboxHookLine(inbox: string): string {
  const hook = [process.execPath, assetPath('dist/agents/inbox-hook.js'), inbox].map(shellQuote).join(' ');
  return `test ! -s ${shellQuote(inbox)} || ${hook}`;
}

export function inboxPath(scratch: string): string {
  return join(scratch, 'inbox');
}
