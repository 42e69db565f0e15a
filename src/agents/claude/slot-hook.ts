// Claude runs this program before each shell command, and after one that failed. If it fails, Claude goes on as it is.
import { readFileSync } from 'node:fs';
import { takeEndedCall } from '../ended-calls.js';
import { type ShellCall, slottedCall } from '../shell-call.js';

interface HookInput {
  hook_event_name?: string;
  tool_use_id?: string;
  tool_input?: ShellCall;
}

const input: HookInput = JSON.parse(readFileSync(0, 'utf8'));
const { hook_event_name: hookEventName = 'PreToolUse', tool_use_id: id = '', tool_input: call = {} } = input;
const output =
  hookEventName === 'PreToolUse'
    ? { updatedInput: slottedCall(call, process.env) }
    : { additionalContext: takeEndedCall(process.env, id) };
if (Object.values(output).some(Boolean))
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } }));
