import type { EventOf } from '../../core/events.js';
import type { Culprit } from '../../core/repair/events.js';
import { readLine } from '../../git/green-line.js';
import type { RunContext } from '../context.js';
import type { Runner } from '../run/runner.js';

/** Finds by bisection the first commit that fails the check which the line's tip fails. */
export async function searchCulprit(
  { repository, recorder }: RunContext,
  runner: Runner,
  { good, bad, isRegression }: EventOf<'search-started'>,
  signal: AbortSignal,
): Promise<void> {
  const { git } = repository;
  const purpose = isRegression ? 'regression' : 'line';
  // All the steps share one log.
  const passes = async (commit: string): Promise<boolean> =>
    (await runner.gate({ id: 0, purpose, point: { commit, key: commit }, items: [] }, signal)).verdict ===
    'green';

  const find = async (): Promise<Culprit | undefined> => {
    // The regression check never ran on the run's first commit. If that fails too, nobody here is to blame.
    if (isRegression && good === recorder.state.run.base && !(await passes(good))) return undefined;
    const innocent = [good];
    let suspect = bad;
    while (!signal.aborted) {
      const range = await git.run(['rev-list', '--bisect-all', suspect, '--not', ...innocent]);
      const middle = range
        .split('\n')
        .map((line) => line.split(' ')[0] ?? '')
        .find((commit) => commit !== suspect);
      if (!middle) break;
      if (await passes(middle)) innocent.push(middle);
      else suspect = middle;
    }
    const [commit] = await readLine(repository, `${suspect}^`, suspect).catch(() => []);
    return {
      commit: suspect,
      subject: await git.run(['log', '-1', '--format=%s', suspect]),
      item: commit?.item,
    };
  };
  const culprit = good === bad ? undefined : await find();
  recorder.record({ type: 'search-ended', bad, culprit, isCancelled: signal.aborted });
}
