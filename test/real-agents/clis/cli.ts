import type { AgentName } from '../../../src/core/agents/agent-spec.js';
import type { Refusal } from '../apis/api.js';
import type { Reply, Script } from '../model-server.js';

/** When the scripted usage limits lift, in epoch seconds: on the hour, three days from now. */
export const RESETS_AT = (Math.floor(Date.now() / 3_600_000) + 72) * 3600;

/** What it takes to run a pinned program against the model server, with an adapter or without. */
export type Program = Pick<Cli, 'package' | 'env' | 'files' | 'shell' | 'write'> & { name: string };

/** How to point one CLI at the model server, and how its model talks. */
export interface Cli {
  name: AgentName;
  package: string;
  env(url: string): Record<string, string>;
  /** Its settings, by their path in the home folder. */
  files(url: string): Record<string, string>;
  /** Settings of a person who lets it do anything, in the same form. */
  permissive(url: string): Record<string, string>;
  shell(command: string, timeoutMs?: number): Reply;
  write(path: string, content: string): Reply;
  /** The calls that start a subagent and wait for it. */
  delegate(prompt: string): Script[];
  /** How its subagent ends. */
  report?: Reply;
  /** Settings of a person who forbids a write, and a path that it then can't write to. */
  forbidding(url: string): { files: Record<string, string>; path: string };
  refusals: Record<'auth' | 'billing' | 'usage-limit' | 'overloaded' | 'overflow', Refusal>;
}
