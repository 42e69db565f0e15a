import { syncToDisk } from '../../base/durable.js';
import type { EventOf } from '../../core/events.js';
import { recallFlakiness } from '../../core/flaky/rules.js';
import { fold } from '../../core/fold.js';
import { JOURNAL_FORMAT } from '../../core/run/events.js';
import { initialState } from '../../core/state.js';
import { emptyTree } from '../../git/preflight.js';
import { GREEN_REF, saveAside } from '../../git/refs.js';
import { type CommitWriter, keyOf } from '../../git/write-commits.js';
import { JournalWriter } from '../journal/journal.js';
import { Recorder } from '../journal/recorder.js';
import type { Redactor } from '../secrets/redactor.js';
import { archiveRun } from '../storage/past-runs.js';
import type { RunInputs } from './run-inputs.js';

/** Archives the last run, with nothing of it lost, and opens the journal of a new one. */
export async function beginRun(
  inputs: RunInputs,
  writer: CommitWriter,
  redactor: Redactor,
): Promise<Recorder> {
  const { repository, paths, target, planFiles } = inputs;
  const previous = fold(inputs.journal.events);
  const base = target.commit ?? (await emptyCommit(writer));
  const abandoned = await abandonGreenLine(inputs, base, previous?.target.name ?? target.name);
  archiveRun(paths, previous?.run.id ?? 'unreadable');

  const at = Date.now();
  const start: EventOf<'run-started'> = {
    type: 'run-started',
    at,
    format: JOURNAL_FORMAT,
    run: new Date(at).toISOString().replace(/[-:.Z]/g, ''),
    target: target.name,
    plan: planFiles.plan,
    folder: inputs.settings.folder === '.' ? undefined : inputs.settings.folder,
    planTag: planFiles.tag,
    mission: inputs.mission,
    base,
    key: await keyOf(writer, base),
    targetCommit: target.commit,
  };
  if (target.commit === null) await saveAside(repository, 'root', base);
  const journal = new JournalWriter(paths.journal, 0);
  journal.append([start]);
  await Promise.all([journal.synced(), syncToDisk(paths.store)]);
  const recorder = new Recorder(initialState(start), journal, redactor);
  if (previous) recorder.record(...recallFlakiness(previous));
  if (abandoned)
    recorder.warn(`The last run's green line never reached its target. It is kept as ${abandoned}`);
  return recorder;
}

/** Returns the ref that keeps the old line, where neither target holds it. */
async function abandonGreenLine(
  { repository }: RunInputs,
  base: string,
  oldTarget: string,
): Promise<string | undefined> {
  const { git } = repository;
  const green = await git.commitOf(GREEN_REF);
  if (green === undefined || green === base) return undefined;
  const oldTip = (await git.commitOf(`refs/heads/${oldTarget}`)) ?? base;
  const isHeld = (await git.isAncestor(green, base)) || (await git.isAncestor(green, oldTip));
  const ref = isHeld ? undefined : await saveAside(repository, 'green', green);
  await git.run(['update-ref', '--no-deref', '-m', 'supervise: new run', GREEN_REF, base]);
  return ref;
}

/** A repository with no commit gives worktrees nothing to start from. */
async function emptyCommit({ git, authorship }: CommitWriter): Promise<string> {
  const signing = authorship.signs ? '-S' : '--no-gpg-sign';
  return git.run(['commit-tree', signing, '-m', 'Start the project', await emptyTree(git)]);
}
