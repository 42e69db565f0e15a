import { underSlot } from '../process/slots/rewrite.js';
import { slotFor } from '../process/slots/rules.js';
import type { Environment } from './adapter.js';

export interface ShellCall {
  command?: unknown;
  timeout?: unknown;
}

/** What a CLI's pre-tool hook changes in a call that needs a slot. It loads no library and never waits. */
export function slottedCall(call: ShellCall, env: Environment): ShellCall | undefined {
  const line = typeof call.command === 'string' ? call.command : '';
  const heavy: Record<string, string[]> = JSON.parse(env.SUPERVISE_HEAVY ?? '{}');
  // The model's own time-out would count the wait for the slot. Our limit on holding one ends a hang.
  const { timeout, ...untimed } = call;

  const wrapped = underSlot(line, heavy, env.SHELL?.endsWith('/zsh') ? 'zsh' : 'bash');
  // The CLI checks deny rules only against the new line, so that line keeps the original in a branch that never runs.
  if (wrapped !== undefined) return { ...untimed, command: `false && (\n${line}\n)\n${wrapped}` };
  const waits = slotFor(line, heavy) !== undefined || /\bsupervise slot\b/.test(line);
  return waits && timeout !== undefined ? untimed : undefined;
}
