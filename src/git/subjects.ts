import { oneLine } from '../base/text.js';
import type { Git } from './git.js';

const EXAMPLES = 8;
/** Bounds the search in a history that is nearly all the fleet's. */
const SEARCHED = 300;

/** The subjects of the latest commits that people made, newest first. */
export async function recentSubjects(git: Git, commit: string | null): Promise<string[]> {
  if (commit === null) return [];
  const format =
    '--format=%(trailers:key=Supervise-Item,key=Supervise-Records,key=Supervise-Reset,keyonly,separator=)%x00%s';
  const log = await git.run(['log', '--no-merges', `--max-count=${SEARCHED}`, format, commit, '--']);
  return [...log.matchAll(/^\0(.+)$/gm)].slice(0, EXAMPLES).map(([, subject = '']) => oneLine(subject, 100));
}
