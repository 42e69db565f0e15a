import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { AgentContext } from '../../engine/agents/context.js';
import { INSTRUCTIONS_FILE } from '../../engine/attempts/prompt-facts.js';
import type { JobSpec, JobTask } from '../protocol.js';
import { PROMPTS_FOLDER, shareSettings } from '../shared-settings.js';

const MAX_FILES_MB = 10;

/** A task with all that a host needs for it, and none of this machine's secrets. */
export function jobSpecFor(context: AgentContext, task: JobTask): JobSpec {
  const { repository, settings, redactor, copies } = context;
  const files = uncommittedFiles(context).map(([name, path]) => {
    const parts: Buffer[] = [];
    const stream = redactor.stream((part) => parts.push(part));
    stream.write(readFileSync(path));
    stream.end();
    return [name, Buffer.concat(parts).toString('base64')];
  });
  return {
    ...redactor.data({ task, settings: shareSettings(settings) }),
    files: Object.fromEntries(files),
    // Leave out files that have been deleted since the start, or hosts would be refused for lacking them.
    copies: [...copies].filter((path) => isFile(join(repository.root, path))),
  };
}

export function requireFilesUnderLimit(context: AgentContext): void {
  const bytes = uncommittedFiles(context).reduce((sum, [, path]) => sum + statSync(path).size, 0);
  if (bytes <= MAX_FILES_MB * 1024 * 1024) return;
  throw new UserError(
    `the uncommitted specs and prompts go to remote workers with every job, and are over ${MAX_FILES_MB} MB`,
    `Commit ${context.settings.specs}, or move the large files out of it.`,
  );
}

/** What an attempt reads from the user's checkout rather than from its commit, each by its name on the host. */
function uncommittedFiles({ repository: { root }, settings, copies }: AgentContext): [string, string][] {
  const prompts = resolve(root, settings.prompts);
  const names = [INSTRUCTIONS_FILE, ...[...copies].filter((path) => path.startsWith(`${settings.specs}/`))];
  const templates = existsSync(prompts) ? readdirSync(prompts).filter((name) => name.endsWith('.md')) : [];
  return [
    ...names.map((name): [string, string] => [name, join(root, name)]),
    ...templates.map((name): [string, string] => [`${PROMPTS_FOLDER}/${name}`, join(prompts, name)]),
  ].filter(([, path]) => isFile(path));
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
