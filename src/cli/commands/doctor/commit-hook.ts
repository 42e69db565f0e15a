import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { headline } from '../../../core/drift/fingerprint.js';
import type { Item } from '../../../core/plan/item.js';
import { itemMessage } from '../../../engine/queue/commit-message.js';
import type { Project } from '../../../engine/startup/project.js';
import type { Checkup } from './checkup.js';

const TIMEOUT_MS = 60_000;

/** The fleet's commits pass no hook, so a rule for messages would first be met by a reviewer or by CI. */
export async function checkCommitHook(
  checkup: Checkup,
  { repository, settings }: Project,
  items: Item[],
  env: Record<string, string>,
): Promise<void> {
  const options = {
    cwd: repository.root,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: TIMEOUT_MS,
  } as const;
  // Not the repository's own git, which turns hooks off.
  const { stdout } = await execa('git', ['rev-parse', '--git-path', 'hooks/commit-msg'], options);
  const hook = resolve(repository.root, stdout);
  if (((statSync(hook, { throwIfNoEntry: false })?.mode ?? 0) & 0o111) === 0) return;

  const item = items.find(({ done }) => !done) ?? { id: 'example', title: 'Add an example' };
  const message = itemMessage(
    { item, summary: 'What was done.', agent: 'claude', hasChanges: true },
    settings.commit.subject,
  );
  const [subject] = message.split('\n');
  const folder = mkdtempSync(join(tmpdir(), 'supervise-message-'));
  try {
    const file = join(folder, 'COMMIT_EDITMSG');
    writeFileSync(file, message);
    const { failed, all } = await execa('sh', ['-c', '"$0" "$1"', hook, file], options);
    if (!failed) return checkup.pass('commits', `your commit-msg hook accepts "${subject}"`);
    checkup.note(
      'commits',
      `your commit-msg hook would refuse "${subject}", which is the subject where an agent gives none${all.trim() ? `: ${headline({ reason: '', evidence: all })}` : ''}`,
      'Workers are asked for subjects in your style. To force one, set commit: {subject: "chore: {{subject}}"} in supervise.yaml.',
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
