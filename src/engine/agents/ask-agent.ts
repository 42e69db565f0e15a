import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { ADAPTERS } from '../../agents/adapters.js';
import { inboxPath } from '../../agents/inbox-command.js';
import { startAgent } from '../../agents/start-agent.js';
import type { AgentResult } from '../../agents/types.js';
import type { JobSandbox } from '../../checks/check.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import type { AgentFault } from '../../core/agents/fault.js';
import type { Role } from '../../core/agents/roles.js';
import { mayWrite } from '../../core/agents/roles.js';
import type { AgentIdentity } from '../../core/attempts/events.js';
import { checkoutsOf } from '../../git/repository.js';
import { fingerprint } from '../../git/snapshot.js';
import type { Worktree } from '../../git/worktree.js';
import { holdLimitMs } from '../gates/hang-limits.js';
import { agentLimits } from './choose-agent.js';
import type { AgentContext } from './context.js';
import { Denials } from './denials.js';
import { faultKindOf, hasFinished } from './fault.js';
import { lendAgentFiles, lendOwnFile } from './lend-agent-files.js';
import { NoteDelivery } from './note-delivery.js';
import { availableAgent } from './role-agents.js';
import { Transcript } from './transcript.js';

const FAULT_LINES = 10;
const MAX_FAULT_CHARACTERS = 2000;

export interface AgentQuestion {
  role: Role;
  spec: AgentSpec;
  /** Gets the folder of the project's own templates, and the paths that a prompt must not name. */
  prompt(overrides: string, hiddenPaths: string[]): string;
  sandbox: JobSandbox;
  /** Absent for an agent that looks at a plain folder. */
  worktree?: Worktree;
  /** The shape of the answer, for a CLI that can enforce one. */
  schema?: z.ZodType;
  /** The attempt that the agent's usage is billed to. */
  attempt?: number;
  /** For a worker: the user's notes that its prompt lacks, oldest first. */
  laterNotes?(): readonly string[];
  /** As in `AgentRequest`. */
  connectsOnly?: boolean;
}

export interface Reply extends AgentResult {
  /** A digest of the agent's output. */
  evidence(): string;
  lastLines(count: number): string;
  fault?: AgentFault;
  /** It ended before a note from the user had reached it. */
  hasMissedNote?: boolean;
}

/** Runs an agent in any role: contained, watched, logged and billed. */
export async function askAgent(context: AgentContext, question: AgentQuestion): Promise<Reply> {
  const { settings, repository, paths, recorder, planFiles, redactor } = context;
  const { role, sandbox, worktree, attempt } = question;
  const { name, spec, standsInFor } = availableAgent(context, question.spec, role, attempt);
  if (spec !== question.spec) sandbox.log(`${name} stands in as the ${role}\n`);
  const scratch = join(paths.scratch, sandbox.label.replaceAll(' ', '-'));
  mkdirSync(scratch, { recursive: true });
  const hiddenPaths = [
    sandbox.top ?? sandbox.cwd,
    repository.root,
    planFiles.checkout ?? repository.root,
    paths.home,
  ];
  const transcript = new Transcript(context, sandbox.log, name, { role, attempt });
  const denials = new Denials(sandbox.cwd);
  const takeBackFiles = await lendAgentFiles(context, spec, worktree);
  const hookFile =
    question.laterNotes && 'use' in spec ? ADAPTERS[spec.use].inboxHookFile?.(inboxPath(scratch)) : undefined;
  const takeBackHook =
    hookFile &&
    worktree &&
    lendOwnFile(worktree, { ...hookFile, path: join(settings.folder, hookFile.path) });
  const noteWork = (isFinished: boolean): void =>
    recorder.record({ type: 'agent-worked', agent: name, role, attempt, isFinished });
  const identify = (named?: { id: string; model?: string; program?: string }): void => {
    if (role !== 'worker' || attempt === undefined || 'command' in spec) return;
    const takesNotes = !hookFile || takeBackHook !== undefined;
    const agent: AgentIdentity =
      'acp' in spec
        ? { cli: 'acp', program: named?.program, model: named?.model, takesNotes }
        : { cli: spec.use, model: named?.model ?? spec.model, session: named?.id, takesNotes };
    recorder.record({ type: 'agent-identified', attempt, agent });
  };
  identify();
  let hasUsedTools = false;
  let hasAnswered = false;
  try {
    const session = startAgent({
      ...sandbox,
      spec,
      role,
      prompt: question.prompt(join(repository.root, settings.prompts), hiddenPaths) + describeFolder(sandbox),
      connectsOnly: question.connectsOnly,
      scratch,
      checkouts: worktree && checkoutsOf(repository),
      schema: question.schema && z.toJSONSchema(question.schema, { io: 'input' }),
      limits: { ...agentLimits(settings, spec, sandbox.limits), holdMs: holdLimitMs(context) },
      fingerprint: async () => (worktree ? fingerprint(worktree) : ''),
      // The launcher redacts raw output, but a secret that a CLI streams in pieces is whole only in the event.
      onEvent(raw) {
        const event = redactor.data(raw);
        transcript.add(event);
        denials.add(event);
        if (event.type === 'session') identify(event);
        hasAnswered ||= event.type === 'result' && event.answer !== undefined;
        if (event.type !== 'tool-call' || hasUsedTools) return;
        hasUsedTools = true;
        noteWork(false);
      },
      onStop(stop) {
        if (attempt === undefined) recorder.warn(`The watchdog ends the ${role}: ${stop.reason}`);
        else recorder.record({ type: 'watchdog-fired', attempt, stop });
      },
    });
    const notes = question.laterNotes && new NoteDelivery(session, question.laterNotes, sandbox.log);
    if (notes && attempt !== undefined) context.noteDeliveries.set(attempt, notes);
    notes?.sendNew();
    const result = redactor.data(await session.result);
    // A role that only reads is meant to be denied.
    const denied =
      mayWrite(role) && denials.describe(`${sandbox.env.SUPERVISE_ITEM ?? sandbox.label}: the ${role}`, spec);
    if (denied) recorder.warn(denied);
    for (const warning of result.warnings ?? []) warnOnce(context, `The agent ${name} ${warning}`);
    if (result.error?.kind === 'usage-limit')
      recorder.record({ type: 'agent-limited', agent: name, resetsAt: result.error.resetsAt });
    const output = result.error?.message ?? transcript.lastLines(FAULT_LINES).slice(-MAX_FAULT_CHARACTERS);
    const isFinished = hasFinished(result.exit) && (!result.error || result.error.kind === 'denied');
    const mustAnswer = role === 'worker' || (role === 'reviewer' && attempt !== undefined);
    const lacksResult =
      isFinished &&
      mustAnswer &&
      result.answer === undefined &&
      !hasAnswered &&
      !hasUsedTools &&
      output !== '';
    const kind = lacksResult ? 'no-result' : faultKindOf(result, hasAnswered);
    if (isFinished && !lacksResult) noteWork(true);
    return {
      ...result,
      hasMissedNote: await notes?.hasMissedAny(),
      fault: kind && { agent: name, role, standsInFor, kind, output, hasUsedTools },
      evidence: () => transcript.evidence(),
      lastLines: (count) => transcript.lastLines(count),
    };
  } finally {
    if (attempt !== undefined) context.noteDeliveries.delete(attempt);
    takeBackHook?.();
    takeBackFiles();
    transcript.flush();
  }
}

function warnOnce({ agentWarnings, recorder }: AgentContext, text: string): void {
  if (agentWarnings.has(text)) return;
  agentWarnings.add(text);
  recorder.warn(text);
}

/** It follows every role's prompt, so that a project's own templates need not know of it. */
function describeFolder({ cwd, top }: JobSandbox): string {
  if (top === undefined) return '';
  return `\nYou start in \`${relative(top, cwd)}\`, the folder of this project, and so do its checks. Paths in an item start there too. Every other path above starts from the repository's top, \`${relative(cwd, top)}\`.\n`;
}
