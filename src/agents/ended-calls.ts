// The supervisor ends a command, and a hook inside the CLI tells the model why. Hooks load this, so it loads no library.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from './adapter.js';

export function noteEndedCall(env: Environment, id: string, reason: string): void {
  const folder = env.SUPERVISE_ENDED_CALLS;
  if (!folder) return;
  const advice =
    'Waiting for a slot was not counted. Run a server in the background, fix a test that hangs, and give slow work a longer timeout.';
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, fileName(id)), `supervise: the command ${reason}, and was ended. ${advice}`);
  } catch {
    // The model still sees that the command was killed.
  }
}

/** What to tell the model about this call, if the supervisor ended it. */
export function takeEndedCall(env: Environment, id: string): string | undefined {
  if (!env.SUPERVISE_ENDED_CALLS) return undefined;
  const file = join(env.SUPERVISE_ENDED_CALLS, fileName(id));
  try {
    const text = readFileSync(file, 'utf8');
    rmSync(file);
    return text;
  } catch {
    return undefined;
  }
}

function fileName(id: string): string {
  return `call-${id.replace(/\W/g, '_').slice(-100)}`;
}
