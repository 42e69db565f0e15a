import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.js';
import { listOf, oneLine } from '../../base/text.js';
import { messageOf, NoPlanError, UserError } from '../../base/user-error.js';
import { type Proposal, propose } from '../../ci/propose.js';
import { detectSetup } from '../../config/detect/setup.js';
import { SETTINGS_FILES } from '../../config/file.js';
import { globFromTop } from '../../config/inner-paths.js';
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
import { isIssuePlan } from '../../core/github/plan-name.js';
import { findProjectFolder } from '../../engine/startup/project-folder.js';
import { readIfPresent } from '../../engine/storage/files.js';
import { canonical } from '../../engine/storage/paths.js';
import { untrackedUnder } from '../../git/copies.js';

import { openRepository } from '../../git/repository.js';
import { findPlan } from '../../plan/find.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { findProgram } from '../../process/find-program.js';

const STARTER_PLAN_FILE = 'plans/plan.md';
const ENV_FILES = ['.env', '.env.local', '.env.test'];
const MAX_LEFT_OUT = 200;

/** Writes the files that a project lacks. It launches no agent, and replaces nothing. */
export async function init({ here }: { here?: boolean }): Promise<void> {
  const env = inheritedEnvironment();
  const repository = await openRepository(process.cwd(), env);
  const { root } = repository;
  const inside = here
    ? relative(root, canonical(process.cwd())) || '.'
    : findProjectFolder(root, process.cwd());
  const folder = join(root, inside);
  const settingsFile = SETTINGS_FILES.find((name) => existsSync(join(folder, name)));
  const plan = detectPlan(root, inside, settingsFile !== undefined);
  const isInstalled = (program: string): boolean => findProgram(program, env.PATH ?? '') !== undefined;

  const proposal = await propose({ top: root, folder, git: repository.git, isInstalled });
  const findings: Findings = {
    agents: AGENT_NAMES.filter((name) => isInstalled(ADAPTERS[name].executable)),
    plan: plan.path,
    setup: setupToWrite(proposal, folder),
    gates: proposal.gates,
    services: proposal.services,
    envFiles: (
      await untrackedUnder(
        repository,
        ENV_FILES.map((name) => globFromTop(inside, name)),
      )
    ).map((path) => basename(path)),
  };

  if (inside !== '.') say('folder', inside);
  else if (canonical(process.cwd()) !== root)
    say('folder', "the repository's top. For a project in this folder alone: supervise init --here");
  say('agents', findings.agents.join(', ') || `none on the PATH. To get one: ${ADAPTERS.claude.install}`);
  sayProposal(proposal);
  const precheck = suggestPrecheck(findings.gates);
  if (precheck)
    say('tip', `if \`${precheck}\` is quick, make it the "precheck", which catches slips before the queue`);
  say('plan', plan.description);
  console.log();

  create(folder, settingsFile ?? 'supervise.yaml', starterSettings(findings));
  if (readIfPresent(join(folder, settingsFile ?? 'supervise.yaml'))?.includes(SCHEMA_FILE))
    create(folder, SCHEMA_FILE, settingsJsonSchema());
  if (plan.isMissing) create(folder, STARTER_PLAN_FILE, STARTER_PLAN);
  const first = plan.isMissing ? `Add items to ${STARTER_PLAN_FILE}. Then check` : 'Check';
  console.log(`\n${first} it all with: supervise doctor\nStart the fleet with: supervise`);
}

/** A run knows what the detected line can share, so only another line needs to say. */
function setupToWrite({ setup }: Proposal, folder: string): Findings['setup'] {
  if (!setup) return undefined;
  const { run, share } = setup;
  return share.length > 0 && run !== detectSetup(folder)?.run ? { run, share } : { run };
}

function sayProposal({ setup, gates, services, leftOut }: Proposal): void {
  const sayOrigin = (origins: string[]): void =>
    say('', origins.length > 0 ? `from ${listOf(origins, 2)}` : "detected from the project's files", 2);
  say('set-up', setup?.run ?? 'none found');
  if (setup) sayOrigin(setup.origins);
  if (gates.length === 0) say('gates', 'none found. Name one under "gates"');
  for (const [at, { run, origin }] of gates.entries()) {
    say(at === 0 ? 'gates' : '', run);
    if (at === gates.length - 1 || gates[at + 1]?.origin !== origin) sayOrigin(origin ? [origin] : []);
  }
  for (const { name, image, origin } of services)
    say(
      'service',
      `${name} (${image}) runs beside ${origin}. Set "services", as new settings suggest in a comment, or its gates fail or reach a server of yours`,
    );
  for (const [at, { origin, what, reason }] of leftOut.slice(0, MAX_LEFT_OUT).entries())
    say(
      at === 0 ? 'left out' : '',
      what
        ? `${oneLine(what, 80)} (${origin}): ${oneLine(reason, 160)}`
        : `${origin}: ${oneLine(reason, 160)}`,
    );
  if (leftOut.length > MAX_LEFT_OUT) say('', `and ${leftOut.length - MAX_LEFT_OUT} more`);
}

function detectPlan(
  root: string,
  inside: string,
  hasSettings: boolean,
): { path?: string; description: string; isMissing?: true } {
  const folder = join(root, inside);
  try {
    const named = hasSettings ? loadSettings(root, {}, folder, inside).plan : undefined;
    const path = named && isIssuePlan(named) ? named : relative(folder, named ?? findPlan(folder));
    return { path, description: path };
  } catch (error) {
    if (error instanceof NoPlanError)
      return { path: STARTER_PLAN_FILE, description: 'none found', isMissing: true };
    if (error instanceof UserError) return { description: `${error.problem}. ${error.remedy}` };
    throw error;
  }
}

function create(folder: string, name: string, text: string): void {
  const path = join(folder, name);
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

function say(label: string, text: string, indent = 0): void {
  console.log(`${label.padEnd(8 + indent)}  ${oneLine(text, 400)}`);
}
