import { writeFileSync } from 'node:fs';
import { basename, extname, join, relative } from 'node:path';
import { groupBy } from '../../../base/group-by.js';
import { listOf } from '../../../base/text.js';
import { isGenerated, isTestOrExample } from '../../../checks/audit/paths.js';
import { runCheck } from '../../../checks/check.js';
import { isSourceFile } from '../../../checks/source-files.js';
import { isManifest } from '../../../config/manifests.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { withServices } from '../../../engine/services/services.js';
import type { ProvisionedWorktree } from '../../../engine/worktrees/provisioner.js';
import { restoreTrackedFiles } from '../../../engine/worktrees/restore.js';
import { writeObject } from '../../../git/blobs.js';
import type { Git } from '../../../git/git.js';
import type { Checkup } from './checkup.js';

const MAX_FILES = 500;

/** A syntax error in any language. */
const BROKEN = ')]} supervise doctor broke this file on purpose "\n';

const COMMIT_BROKEN = `
trap 'rm -f "$GIT_INDEX_FILE"' EXIT
git read-tree "$1"
git update-index -z --index-info
git -c user.name=supervise -c user.email=supervise@localhost commit-tree --no-gpg-sign -m broken -p "$1" "$(git write-tree)"`;

interface Trial {
  commit: string;
  prepare(commit: string): Promise<ProvisionedWorktree>;
}

/** Gates that pass on broken source test something else, such as an installed copy, and would land anything. */
export async function proveGatesCanFail(
  checkup: Checkup,
  context: AgentContext,
  trial: Trial,
): Promise<void> {
  const { repository, settings, paths } = context;
  const { git } = repository;
  const files = await chooseSource(git, trial.commit, context);
  if (files.length === 0) return checkup.note('can fail', 'not tried, as no source file was found to break');

  const blob = await writeObject(git, Buffer.from(BROKEN));
  const broken = await git.script('break the source', COMMIT_BROKEN, [trial.commit], {
    input: files.map(({ mode, path }) => `${mode} ${blob}\t${path}\0`).join(''),
    env: { GIT_INDEX_FILE: `${paths.store}/doctor-index` },
  });
  const what = `with ${listOf(
    files.map(({ path }) => path),
    2,
  )} broken`;
  const first = await trial.prepare(broken);
  // A set-up that builds has shown only that it can fail itself, so the source is broken after it has run.
  const setupFails = first.setup.verdict === 'failed';
  const prepared = setupFails ? await trial.prepare(trial.commit) : first;
  if (prepared.setup.verdict !== 'passed') return;

  const [red, green]: [string[], string[]] = [[], []];
  await withServices(context, prepared, async (services) => {
    for (const gate of settings.gates) {
      for (const { path } of setupFails ? files : [])
        writeFileSync(join(prepared.worktree.path, path), BROKEN);
      const { verdict } = await runCheck(services.sandbox, { ...gate, title: gate.name });
      if (verdict === 'cancelled') break;
      (verdict === 'failed' ? red : green).push(gate.name);
      await restoreTrackedFiles(prepared);
    }
    if (services.failure) red.push(services.failure.name);
  });
  if (prepared.sandbox.signal.aborted) return;
  if (red.length > 0) {
    const rest = green.length > 0 ? `; still green: ${listOf(green)}` : '';
    return checkup.pass('can fail', `${what}, red: ${listOf(red)}${rest}`);
  }
  if (setupFails)
    return checkup.note(
      'can fail',
      `${what}, only the set-up fails: either the gates test what it builds, or they cannot fail`,
    );
  checkup.warn(
    'can fail',
    `every gate stays green ${what}, so broken work would land`,
    'Add a gate that builds or tests this source, or see whether yours use an installed copy of the project.',
  );
}

/**
 * The largest group of source files with one extension under one top folder. One file alone may be untested by chance,
 * and a broken script or test would fail a gate that never reads the project's own source.
 */
async function chooseSource(
  git: Git,
  commit: string,
  { settings }: AgentContext,
): Promise<{ mode: string; path: string }[]> {
  const commands = [settings.setup, ...settings.gates.map(({ run }) => run)].join('\n');
  const listing = await git.run([
    '--literal-pathspecs',
    'ls-tree',
    '-r',
    '-z',
    commit,
    '--',
    settings.folder,
  ]);
  const inProject = (path: string): string => relative(settings.folder, path);
  const files = [...listing.matchAll(/(100\d+) blob \w+\t([^\0]+)/g)]
    .map(([, mode = '', path = '']) => ({ mode, path: inProject(path) }))
    .filter(
      ({ path }) => isSourceFile(path) && !isTestOrExample(path) && !isGenerated(path) && !isManifest(path),
    )
    .filter(({ path }) => !/(^|\/)\.|\.config\./.test(path));
  const unnamed = files.filter(({ path }) => !commands.includes(basename(path)));

  const groups = groupBy(
    unnamed.length > 0 ? unnamed : files,
    ({ path }) => `${path.includes('/') ? path.split('/')[0] : '.'} ${extname(path)}`,
  );
  // Shell scripts are seldom what the gates test. Files at the top are often scripts too, and lose a tie.
  const weight = ([first, ...rest]: typeof files): number =>
    /\.(ba|z)?sh$/.test(first?.path ?? '') ? 0 : rest.length + (first?.path.includes('/') ? 1 : 0.5);
  const [largest = []] = [...groups.values()].sort((a, b) => weight(b) - weight(a));
  return largest.slice(0, MAX_FILES).map(({ mode, path }) => ({ mode, path: join(settings.folder, path) }));
}
