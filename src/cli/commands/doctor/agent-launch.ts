import { resolve } from 'node:path';
import type { CliSpec } from '../../../agents/adapter.js';
import { ADAPTERS } from '../../../agents/adapters.js';
import { shellQuote } from '../../../base/text.js';
import { type CheckResult, type JobSandbox, runCheck } from '../../../checks/check.js';
import { mayWrite } from '../../../core/agents/roles.js';
import { askAgent } from '../../../engine/agents/ask-agent.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { judgeEnding } from '../../../engine/agents/judge-exit.js';
import type { PreparedWorktree } from '../../../engine/worktrees/provisioner.js';
import { statsOf } from '../../../engine/worktrees/untracked.js';
import { checkoutsOf } from '../../../git/repository.js';
import { BUILTINS } from '../../../process/slots/known-commands.js';
import { commandsOf } from '../../../process/slots/shell-line.js';
import type { AgentInUse } from './agents.js';
import type { Checkup } from './checkup.js';

const TIMEOUT_MS = 60_000;
const INTERPRETER = /(^|\/)((ba|da|z)?sh|node|python[\d.]*|ruby|perl|bun|tsx)$/;
const WRITE_A_FILE = ['sh', '-c', 'file=$(mktemp ./doctor.XXXXXX) && rm "$file"'];

/** Tries, in a real worktree and without a model, what an agent needs before it can do anything. */
export async function checkLaunch(
  checkup: Checkup,
  context: AgentContext,
  prepared: PreparedWorktree,
  agent: AgentInUse,
): Promise<void> {
  const { spec, roles } = agent;
  const { sandbox } = prepared;
  if ('use' in spec) {
    for (const writes of new Set(roles.map(mayWrite)))
      await checkSandbox(checkup, context, sandbox, spec, writes);
    return;
  }
  const faultsBefore = checkup.faults;
  const line = 'acp' in spec ? spec.acp : spec.command;
  await checkCommand(checkup, context, { ...sandbox, env: { ...sandbox.env, ...spec.env } }, line);
  if ('acp' in spec && checkup.faults === faultsBefore) await checkSession(checkup, context, prepared, agent);
}

/** Opening a session costs no tokens. It shows that the line speaks ACP, and most agents ask for a login by then. */
async function checkSession(
  checkup: Checkup,
  context: AgentContext,
  { sandbox, worktree }: PreparedWorktree,
  { name, spec, roles }: AgentInUse,
): Promise<void> {
  const role = roles[0] ?? 'worker';
  const reply = await askAgent(context, {
    role,
    spec,
    prompt: () => '',
    connectsOnly: true,
    sandbox,
    worktree,
  });
  if (sandbox.signal.aborted) return;
  const failure = judgeEnding(reply, reply.evidence);
  if (failure)
    checkup.fail('agent', `${name}: ${failure.reason}`, '', reply.error ? '' : reply.lastLines(12));
  else checkup.pass('agent', `${name}: ${reply.message} opened a session`);
}

/** Only the line's first command: it may make what the later ones run, or change the folder. */
async function checkCommand(
  checkup: Checkup,
  { repository, settings }: AgentContext,
  sandbox: JobSandbox,
  line: string,
): Promise<void> {
  const [program, script] = commandsOf(line)[0] ?? [];
  // A function that the line defines, or a PATH that it sets, cannot be known without running it.
  if (program === undefined || BUILTINS.includes(program) || /\(\)|\bPATH=/.test(line)) return;
  const isTheirs = (path: string): boolean =>
    statsOf(resolve(repository.root, settings.folder, path)) !== undefined;
  const passes = async (test: string, word: string): Promise<boolean> =>
    (await run(sandbox, 'the look-up', `${test} ${shellQuote(word)}`)).verdict !== 'failed';
  const fail = (path: string): void =>
    checkup.fail(
      'agent',
      `${path} is in your checkout, but not in a worktree`,
      'Commit it, or list it under "copy".',
    );

  if (!program.includes('/')) {
    if (!(await passes('command -v', program)))
      return checkup.fail(
        'agent',
        `${program} is not on the PATH`,
        "Install it, or correct the agent's command.",
      );
  } else if (!(await passes('test -e', program))) {
    return isTheirs(program)
      ? fail(program)
      : checkup.fail('agent', `${program} does not exist`, "Correct the agent's command.");
  } else if (!(await passes('test -x', program))) {
    return checkup.fail(
      'agent',
      `${program} is not executable in a worktree`,
      'Run chmod +x on it, and commit that.',
    );
  }
  if (script && INTERPRETER.test(program) && isTheirs(script) && !(await passes('test -e', script)))
    fail(script);
}

async function checkSandbox(
  checkup: Checkup,
  { repository }: AgentContext,
  sandbox: JobSandbox,
  spec: CliSpec,
  writes: boolean,
): Promise<void> {
  const site = { ...sandbox, checkouts: checkoutsOf(repository) };
  const probe = ADAPTERS[spec.use].inSandbox?.(spec, site, {
    writes,
    command: writes ? WRITE_A_FILE : ['true'],
  });
  if (!probe) return;
  try {
    const title = `a command in the ${writes ? "workers'" : 'read-only'} sandbox of ${spec.use}`;
    const result = await run({ ...sandbox, env: probe.env }, title, probe.command.map(shellQuote).join(' '));
    if (result.verdict === 'passed') checkup.pass('sandbox', `${title} ran`);
    if (result.verdict === 'failed')
      checkup.fail('sandbox', result.failure.reason, probe.remedy, result.failure.evidence);
  } finally {
    probe.cleanUp?.();
  }
}

/** An agent's line is not redirected, so neither are these. */
function run(sandbox: JobSandbox, title: string, line: string): Promise<CheckResult> {
  return runCheck({ ...sandbox, redirect: (same) => same }, { title, run: line, timeoutMs: TIMEOUT_MS });
}
