// Claude Code, Codex and Gemini CLI run this program after a tool call, once the inbox that it is given holds a note.
import { readFileSync } from 'node:fs';
import { takeNotes } from './inbox.js';

const input: { hook_event_name?: string; agent_id?: string } = JSON.parse(readFileSync(0, 'utf8'));
// A note is for the agent itself, and not for a subagent of it.
const additionalContext = input.agent_id ? undefined : takeNotes(process.argv[2]);
console.log(
  JSON.stringify(
    additionalContext
      ? { hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext } }
      : {},
  ),
);
