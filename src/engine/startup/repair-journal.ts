import { basename, dirname } from 'node:path';
import { listOf } from '../../base/text.js';
import { readLine, unrevertedLandings } from '../../git/green-line.js';
import { SAVED_REFS } from '../../git/refs.js';
import { linkedWorktrees } from '../../git/repository.js';
import { snapshot } from '../../git/snapshot.js';
import { Worktree } from '../../git/worktree.js';
import type { RunContext } from '../context.js';
import { parseWorktreeName } from '../worktrees/lease.js';
import type { RunInputs } from './run-inputs.js';

/** A damaged journal cannot tell which worktrees hold unsaved work, so each goes to a ref. Returns those refs. */
export async function saveWorktrees(
  { repository, paths, target }: RunInputs,
  copies: Set<string>,
): Promise<string[]> {
  const refs: string[] = [];
  for (const { path } of linkedWorktrees(repository)) {
    const name = dirname(path) === paths.workers ? parseWorktreeName(basename(path)) : undefined;
    const worktree = name?.isWorker && !name.isSetAside ? Worktree.find(repository, path) : undefined;
    const base = worktree && (target.commit ?? (await worktree.git.commitOf('HEAD')));
    if (!worktree || !base) continue;
    const { work } = await snapshot(worktree, {
      base,
      ref: `${SAVED_REFS}/${basename(path)}-${Date.now()}`,
      message: `What ${basename(path)} held when the journal was found damaged\n`,
      isGuarded: () => false,
      isForeign: (file) => copies.has(file),
    });
    if (work) refs.push(work.ref);
  }
  return refs;
}

/** A lost line may have been a landing, so the trailers of the whole run are read again. */
export async function repairDamage(context: RunContext, damaged: number[], rescued: string[]): Promise<void> {
  const { repository, recorder, paths } = context;
  const { line } = recorder.state;
  const { base } = recorder.state.run;
  const { items: itemsById } = recorder.state.plan;
  const landings = unrevertedLandings(await readLine(repository, base, line.commit));
  const items = landings.filter(({ item }) => itemsById.has(item) && !itemsById.get(item)?.landed);
  const point = { commit: line.commit, key: line.key };
  if (items.length > 0) recorder.record({ type: 'landed', landing: { point, entries: [], items } });

  const kept = rescued.length > 0 ? `. What the worktrees held is kept as ${listOf(rescued)}` : '';
  recorder.warn(`${paths.journal}: skipped the unreadable line ${listOf(damaged.map(String))}${kept}`);
}
