import { listOf } from '../../base/text.js';
import { readLine, unrevertedLandings } from '../../git/green-line.js';
import type { RunContext } from '../context.js';

/** A lost line may have been a landing, so the trailers of the whole run are read again. */
export async function repairDamage(context: RunContext, damaged: number[]): Promise<void> {
  const { repository, recorder, paths } = context;
  const { line } = recorder.state;
  const { base } = recorder.state.run;
  const { items: itemsById } = recorder.state.plan;
  const landings = unrevertedLandings(await readLine(repository, base, line.commit));
  const items = landings.filter(({ item }) => itemsById.has(item) && !itemsById.get(item)?.landed);
  const point = { commit: line.commit, key: line.key };
  if (items.length > 0) recorder.record({ type: 'landed', landing: { point, entries: [], items } });

  recorder.warn(`${paths.journal}: skipped the unreadable line ${listOf(damaged.map(String))}`);
}
