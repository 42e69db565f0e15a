import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkerFacts } from '../../agents/prompts/worker.js';
import { cleanText } from '../../base/encoding.js';
import { prefixesOf } from '../../base/path-globs.js';
import type { Assignment } from '../../core/attempts/assignment.js';
import type { Worktree } from '../../git/worktree.js';
import type { AgentContext } from '../agents/context.js';

export const INSTRUCTIONS_FILE = 'AGENTS.md';

/** What an attempt's prompt says of its item and its project. */
export function promptFactsFor(
  { settings, repository }: AgentContext,
  { item, guarded, briefing }: Assignment,
  worktree: Worktree,
): Omit<WorkerFacts, 'attempt' | 'carried' | 'hiddenPaths'> {
  const instructions = ['.', ...prefixesOf(settings.folder).filter((folder) => folder !== '.')].flatMap(
    (folder) =>
      [worktree.path, repository.root]
        .map((top) => join(top, folder, INSTRUCTIONS_FILE))
        .find((path) => existsSync(path) && statSync(path).isFile()) ?? [],
  );
  return {
    ...briefing,
    item,
    guarded,
    specs: existsSync(join(worktree.path, settings.specs)) ? settings.specs : undefined,
    instructions: instructions.map((path) => cleanText(readFileSync(path))).join('\n\n') || undefined,
    services: settings.services.map(({ name, run, env }) => ({
      name,
      run,
      variables: Object.keys(env).join(', '),
    })),
    gates: [
      ...(settings.precheck === undefined ? [] : [{ name: 'precheck', run: settings.precheck }]),
      ...settings.gates,
    ],
  };
}
