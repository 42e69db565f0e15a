import { underSlot } from '../process/slots/rewrite.js';
import type { Environment } from './adapter.js';

export interface ShellCall {
  command?: unknown;
  timeout?: unknown;
}

/** What a CLI's pre-tool hook changes in a shell call. It loads no library and never waits. */
export function slottedCall(call: ShellCall, env: Environment): ShellCall | undefined {
  const line = typeof call.command === 'string' ? call.command : '';
  const heavy: Record<string, string[]> = JSON.parse(env.SUPERVISE_HEAVY ?? '{}');
  // Any command may come to wait for a slot, and the CLI would count that. The supervisor keeps the time instead.
  const { timeout, ...untimed } = call;

  const wrapped = underSlot(line, heavy, env.SHELL?.endsWith('/zsh') ? 'zsh' : 'bash');
  // The CLI checks deny rules only against the new line, so that line keeps the original in a branch that never runs.
  if (wrapped !== undefined) return { ...untimed, command: `false && (\n${line}\n)\n${wrapped}` };
  return timeout === undefined ? undefined : untimed;
}

/** The time-out that the model gave in a tool's input, as a field of the `tool-call` event. */
export function ownTimeout(input: unknown): { timeoutMs?: number } {
  const timeoutMs = Number((input as ShellCall | null | undefined)?.timeout);
  return timeoutMs > 0 ? { timeoutMs } : {};
}
