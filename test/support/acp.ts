import { join } from 'node:path';
import { shellQuote } from '../../src/base/text.js';

const PROGRAM = [process.execPath, join(import.meta.dirname, 'acp-agent.mjs')].map(shellQuote).join(' ');

/** One thing that the scripted agent does in a turn. `run` is a tool call, and `ask` asks for permission first. */
export type Step =
  | { run: string; ask?: boolean; kind?: string; locations?: { path: string }[] }
  | { say: string }
  | { update: object }
  | { print: string }
  | { awaitCancel: true }
  | { hang: true }
  | { error: { code: number; message: string; data?: unknown } }
  | { exit: number }
  | { stopReason: string; usage?: object };

/** The scripted ACP agent. Its turns are under its role, or else its item's id, or else `turns`. */
export function acpAgent(script: Record<string, Step[][] | { code: number; message: string }>) {
  return { acp: PROGRAM, env: { ACP_SCRIPT: JSON.stringify(script) } };
}
