import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.js';
import { oneLine } from '../../base/text.js';
import { messageOf, NoPlanError, UserError } from '../../base/user-error.js';
import { detectGates } from '../../config/detect/gates.js';
import { detectSetup } from '../../config/detect/setup.js';
import { settingsJsonSchema } from '../../config/json-schema.js';
import { loadSettings } from '../../config/settings.js';
import {
  type Findings,
  SCHEMA_FILE,
  STARTER_PLAN,
  starterSettings,
  suggestPrecheck,
} from '../../config/starter.js';
import { AGENT_NAMES } from '../../core/agents/agent-spec.js';
import { readIfPresent } from '../../engine/storage/files.js';
import { untrackedUnder } from '../../git/copies.js';
import { openRepository } from '../../git/repository.js';
import { findPlan } from '../../plan/find.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { findProgram } from '../../process/find-program.js';

const STARTER_PLAN_FILE = 'plans/plan.md';

/** Writes the files that a project lacks. It launches no agent, and replaces nothing. */
export async function init(): Promise<void> {
  const env = inheritedEnvironment();
  const repository = await openRepository(process.cwd(), env);
  const { root } = repository;
  const settingsFile = ['supervise.yaml', 'supervise.yml'].find((name) => existsSync(join(root, name)));
  const plan = detectPlan(root, settingsFile !== undefined);
  const findings: Findings = {
    agents: AGENT_NAMES.filter((name) => findProgram(ADAPTERS[name].executable, env.PATH ?? '')),
    plan: plan.path,
    setup: detectSetup(root)?.run,
    gates: detectGates(root),
    envFiles: await untrackedUnder(repository, ['.env', '.env.local', '.env.test']),
  };

  say('agents', findings.agents.join(', ') || `none on the PATH. To get one: ${ADAPTERS.claude.install}`);
  say('set-up', findings.setup ?? 'none found');
  say('gates', findings.gates.map(({ run }) => run).join('; ') || 'none found. Name one under "gates"');
  const precheck = suggestPrecheck(findings.gates);
  if (precheck)
    say('tip', `if \`${precheck}\` is quick, make it the "precheck", which catches slips before the queue`);
  say('plan', plan.description);
  console.log();

  create(root, settingsFile ?? 'supervise.yaml', starterSettings(findings));
  if (readIfPresent(join(root, settingsFile ?? 'supervise.yaml'))?.includes(SCHEMA_FILE))
    create(root, SCHEMA_FILE, settingsJsonSchema());
  if (plan.isMissing) create(root, STARTER_PLAN_FILE, STARTER_PLAN);
  const first = plan.isMissing ? `Add items to ${STARTER_PLAN_FILE}. Then check` : 'Check';
  console.log(`\n${first} it all with: supervise doctor\nStart the fleet with: supervise`);
}

function detectPlan(
  root: string,
  hasSettings: boolean,
): { path?: string; description: string; isMissing?: true } {
  try {
    const named = hasSettings ? loadSettings(root, {}, root).plan : undefined;
    const path = relative(root, named ?? findPlan(root));
    return { path, description: path };
  } catch (error) {
    if (error instanceof NoPlanError)
      return { path: STARTER_PLAN_FILE, description: 'none found', isMissing: true };
    if (error instanceof UserError) return { description: `${error.problem}. ${error.remedy}` };
    throw error;
  }
}

function create(root: string, name: string, text: string): void {
  const path = join(root, name);
  const shown = relative(process.cwd(), path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    say('wrote', shown);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' || syscall !== 'open')
      throw new UserError(
        `${shown} can't be written: ${messageOf(error)}`,
        'Mend that, then run: supervise init',
      );
    say('kept', `${shown}, which was there already`);
  }
}

function say(label: string, text: string): void {
  console.log(`${label.padEnd(6)}  ${oneLine(text, 400)}`);
}
