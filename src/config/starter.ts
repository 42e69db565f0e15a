import { stringify } from 'yaml';
import { oneLine } from '../base/text.js';
import type { AgentName } from '../core/agents/agent-spec.js';
import type { GateEntry } from './schema.js';

/** Kept beside the settings, so that it is there in every clone, offline, wherever supervise is installed. */
export const SCHEMA_FILE = '.supervise.schema.json';

const UNPRINTABLE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/g;

export interface ProposedGate extends GateEntry {
  /** The CI job that it was taken from. Absent if it was detected. */
  origin?: string;
  /** It makes what later gates use, rather than only read the code. */
  isBuild?: boolean;
}

export interface SuggestedService {
  name: string;
  run: string;
  ready: string;
  env?: Record<string, string>;
}

/** What a look at a project found. */
export interface Findings {
  agents: AgentName[];
  /** From the repository's top. Absent where there are several. */
  plan?: string;
  /** `share` is absent where the default is right. */
  setup?: { run: string; share?: string[] };
  gates: ProposedGate[];
  services: SuggestedService[];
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

export function starterSettings({ agents, plan, setup, gates, services, envFiles }: Findings): string {
  const [agent = 'claude', other] = agents;
  const gateLines = gates.flatMap(({ run, slot, origin }, at) => [
    ...(origin === gates[at - 1]?.origin ? [] : [`  # ${origin ? `From ${oneLine(origin)}` : 'Detected'}`]),
    `  - ${inline(slot === 'build' ? { run, slot } : run)}`,
  ]);
  const lines = [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    '# Every key is optional, and flags win. Check it all with: supervise doctor',
    '',
    plan === undefined ? '# plan: plans/plan.md' : `plan: ${inline(plan)}`,
    'workers: 4',
    `agent: ${agent} # or {use: ${agent}, model: NAME}, {acp: "SHELL LINE"} or {command: "SHELL LINE"}`,
    ...(other ? [`# fallback: ${other} # takes over at a usage limit`] : []),
    '',
    '# Runs in each new worktree, and again when a file that it read has changed.',
    setup === undefined ? '# setup: make deps' : `setup: ${inline(setup.share ? setup : setup.run)}`,
    '# Ignored files that a worktree needs. Agents can read them; they are never committed.',
    `# copy: ${inline(envFiles.length > 0 ? envFiles : ['.env'])}`,
    ...serviceLines(services),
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

/** The gates that only read the code, which are usually quick. Those after a build may need its output. */
export function suggestPrecheck(gates: readonly ProposedGate[]): string | undefined {
  const build = gates.findIndex(({ isBuild, name = '' }) => isBuild || /build$|^cmake$/.test(name));
  const quick = gates.slice(0, build < 0 ? undefined : build).filter(({ slot }) => slot === 'build');
  return (
    quick
      .map(({ run }) => (/^(cd|export|\.) /.test(run) ? `(${run})` : run))
      .slice(0, 3)
      .join(' && ') || undefined
  );
}

function serviceLines(services: SuggestedService[]): string[] {
  if (services.length === 0) return [];
  return [
    '',
    '# CI runs these beside its checks. Adapt the lines to this machine, then uncomment them.',
    '# services:',
    ...services.map(({ name, run, ready, env }) => `#   - ${inline({ name, run, ready, env })}`),
  ];
}

/** Always one line, so that it can stand in a comment, and with nothing that a terminal would obey. */
function inline(value: unknown): string {
  const json = JSON.stringify(value);
  if (/\\[nrtu]/.test(json) || json.search(UNPRINTABLE) >= 0)
    return json.replace(
      UNPRINTABLE,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return stringify(value, {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
  }).trim();
}
