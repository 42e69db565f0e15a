import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { runAgent } from '../../agents/run-agent.js';
import type { AgentResult } from '../../agents/types.js';
import type { JobSandbox } from '../../checks/check.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import type { Role } from '../../core/agents/roles.js';
import { checkoutsOf } from '../../git/repository.js';
import { fingerprint } from '../../git/snapshot.js';
import type { Worktree } from '../../git/worktree.js';
import { agentLimits } from './choose-agent.js';
import type { AgentContext } from './context.js';
import { availableAgent } from './role-agents.js';
import { Transcript } from './transcript.js';

export interface AgentQuestion {
  role: Role;
  spec: AgentSpec;
  /** Gets the folder of the project's own templates, and the paths that a prompt must not name. */
  prompt(overrides: string, hiddenPaths: string[]): string;
  sandbox: JobSandbox;
  /** Absent for an agent that looks at a plain folder. */
  worktree?: Worktree;
  /** What its answer must be, for a CLI that can hold the model to it. */
  schema?: z.ZodType;
  /** The attempt that it is part of, and is billed to. */
  attempt?: number;
}

export interface Reply extends AgentResult {
  /** A digest of what it printed. */
  evidence(): string;
  lastLines(count: number): string;
}

/** Runs an agent in any role: contained, watched, logged and billed. */
export async function askAgent(context: AgentContext, question: AgentQuestion): Promise<Reply> {
  const { settings, repository, paths, recorder, planFiles } = context;
  const { role, sandbox, worktree, attempt } = question;
  const { name, spec } = availableAgent(context, question.spec, role);
  if (spec !== question.spec) sandbox.log(`${name} stands in as the ${role}\n`);
  const scratch = join(paths.scratch, sandbox.label.replaceAll(' ', '-'));
  mkdirSync(scratch, { recursive: true });
  const hiddenPaths = [sandbox.cwd, repository.root, planFiles.checkout ?? repository.root, paths.home];
  const transcript = new Transcript(context, sandbox.log, { role, attempt });
  // A CLI that streams its text in pieces shows a secret whole only once they are joined.
  const redactor = context.redactor;
  try {
    const result = await runAgent({
      ...sandbox,
      spec,
      role,
      prompt: question.prompt(join(repository.root, settings.prompts), hiddenPaths),
      scratch,
      checkouts: worktree && checkoutsOf(repository),
      schema: question.schema && z.toJSONSchema(question.schema, { io: 'input' }),
      limits: agentLimits(settings, spec, sandbox.limits),
      fingerprint: async () => (worktree ? fingerprint(worktree) : ''),
      onEvent: (event) => transcript.add(redactor.data(event)),
      onStop(stop) {
        if (attempt === undefined) recorder.warn(`The watchdog ends the ${role}: ${stop.reason}`);
        else recorder.record({ type: 'watchdog-fired', attempt, stop });
      },
    });
    if (result.trouble?.kind === 'usage-limit')
      recorder.record({ type: 'agent-limited', agent: name, resetsAt: result.trouble.resetsAt });
    return {
      ...redactor.data(result),
      evidence: () => transcript.evidence(),
      lastLines: (count) => transcript.lastLines(count),
    };
  } finally {
    transcript.flush();
  }
}
