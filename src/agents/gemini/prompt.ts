import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentRequest } from '../types.js';

/** Gemini CLI takes `@word` in its input for a file to look for, and rewrites the text around it. No escape is undone. */
const FILE_REFERENCE = /@\S/;
/** It leaves a message that starts so out of a session. */
const DROPPED_START = /^\s*[/?<]/;

/** A prompt that would be rewritten goes in as the first message of a saved session, which is sent as it is. */
export function deliverPrompt({ prompt, scratch, role }: AgentRequest): { flags: string[]; input?: string } {
  if (!FILE_REFERENCE.test(prompt)) return { flags: [] };
  const text = DROPPED_START.test(prompt) ? `Your task:\n\n${prompt}` : prompt;
  const lines = [
    { sessionId: 'supervise', projectHash: 'supervise' },
    { id: 'prompt', type: 'user', timestamp: new Date().toISOString(), content: [{ text }] },
  ];
  const session = join(scratch, `${role}-session.jsonl`);
  writeFileSync(session, lines.map((line) => `${JSON.stringify(line)}\n`).join(''), { mode: 0o600 });
  return { flags: [`--session-file=${session}`], input: 'Do what the message above asks.' };
}
