import { assetPath } from '../base/asset-path.js';
import { shellQuote } from '../base/text.js';

/** The shell line of a hook that delivers notes. It starts Node only once there is one. */
export function inboxHookLine(inbox: string): string {
  const hook = [process.execPath, assetPath('dist/agents/inbox-hook.js'), inbox].map(shellQuote).join(' ');
  return `if [ -s ${shellQuote(inbox)} ]; then ${hook}; fi`;
}
