import { stringify } from 'yaml';
import type { AgentName } from '../core/agents/agent-spec.js';
import type { GateEntry } from './schema.js';

/** Kept beside the settings, so that it is there in every clone, offline, wherever supervise is installed. */
export const SCHEMA_FILE = '.supervise.schema.json';

/** What a look at a project found. */
export interface Findings {
  agents: AgentName[];
  /** From the repository's top. Absent where there are several. */
  plan?: string;
  setup?: string;
  gates: GateEntry[];
  /** Untracked files that may hold keys. */
  envFiles: string[];
}

/** No line starts with a box: one that is no item would earn a warning in every run. */
export const STARTER_PLAN = `# Plan

Each item is one attempt by one agent, and lands as one commit. Write yours below, a line each, as in
\`- [ ] Parse expressions\`, or have them written: \`supervise plan "what you want"\`.

Indented under an item may come \`- after: lexer\`, \`- verify: npm test -- parser\`, and any other text as detail
for the agent.
`;

export function starterSettings({ agents, plan, setup, gates, envFiles }: Findings): string {
  const [agent = 'claude', other] = agents;
  const gateLines = gates.map(({ run, slot }) => `  - ${inline(slot === 'build' ? { run, slot } : run)}`);
  const lines = [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    '# Every key is optional, and flags win. Check it all with: supervise doctor',
    '',
    plan === undefined ? '# plan: plans/plan.md' : `plan: ${inline(plan)}`,
    'workers: 4',
    `agent: ${agent} # or {use: ${agent}, model: NAME}, or {command: "SHELL LINE"}`,
    ...(other ? [`# fallback: ${other} # takes over at a usage limit`] : []),
    '',
    '# Runs in each new worktree, and again when a file that it read has changed.',
    setup === undefined ? '# setup: make deps' : `setup: ${inline(setup)}`,
    '# Ignored files that a worktree needs. Agents can read them; they are never committed.',
    `# copy: ${inline(envFiles.length > 0 ? envFiles : ['.env'])}`,
    '',
    '# Work lands only if all of these exit 0.',
    ...(gates.length > 0 ? ['gates:', ...gateLines] : ['# gates:', '#   - make test']),
    "# A cheap check of each item's work, so that a slip never holds up the merge queue.",
    `# precheck: ${inline(suggestPrecheck(gates) ?? 'make lint')}`,
    '',
    '# limits:',
    '#   runTime: 12h',
    '#   cost: 100 # US dollars. The default binds only an API key; yours always binds.',
  ];
  return `${lines.join('\n')}\n`;
}

/** The gates that only read the code, which are usually quick. */
export function suggestPrecheck(gates: readonly GateEntry[]): string | undefined {
  const quick = gates.filter(({ slot }) => slot === 'build');
  return quick.map(({ run }) => run).join(' && ') || undefined;
}

function inline(value: unknown): string {
  return stringify(value, {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
  }).trim();
}
