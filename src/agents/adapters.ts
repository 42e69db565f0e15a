import type { AgentName } from '../core/agents/agent-spec.js';
import type { Adapter } from './adapter.js';
import { claude } from './claude/claude.js';
import { codex } from './codex/codex.js';
import { gemini } from './gemini/gemini.js';
import { opencode } from './opencode/opencode.js';

export const ADAPTERS: Record<AgentName, Adapter> = { claude, codex, gemini, opencode };
