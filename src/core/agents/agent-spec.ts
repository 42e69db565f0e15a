export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** US dollars per million tokens, for an agent that reports no cost. */
export interface Prices {
  input: number;
  output: number;
  cached: number;
}

interface AgentOptions {
  env: Record<string, string>;
  prices?: Prices;
}

/** Which program plays a role: a CLI that we have an adapter for, a shell line, or one that speaks ACP. */
export type AgentSpec =
  | (AgentOptions & { use: AgentName; model?: string; args: string[] })
  | (AgentOptions & { command: string })
  | (AgentOptions & { acp: string });

/** A cheap model that every account of the CLI has: the reviewer's default. */
export const SMALL_MODELS: Partial<Record<AgentName, string>> = { claude: 'haiku', gemini: 'flash' };
