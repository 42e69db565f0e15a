import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { readFrom } from '../storage/files.js';
import { pastRunIds, pastRunPaths } from '../storage/past-runs.js';
import type { Paths } from '../storage/paths.js';

const MAX_FIRST_LINE_BYTES = 4096;

/** The runs on record, newest first, without reading their journals whole. */
export function listRuns(paths: Paths): { id: string; paths: Paths }[] {
  const current = /"run":"(\w+)"/.exec(readFrom(paths.journal, 0, MAX_FIRST_LINE_BYTES).toString())?.[1];
  const past = pastRunIds(paths)
    .filter((id) => id !== current)
    .map((id) => ({ id, paths: pastRunPaths(paths, id) }));
  return current === undefined ? past : [{ id: current, paths }, ...past];
}

/** The paths of the run with this id, or with a prefix of only its id. */
export function findRun(paths: Paths, name: string): Paths {
  const found = listRuns(paths).filter(({ id }) => name !== '' && id.startsWith(name));
  if (found[0] && found.length === 1) return found[0].paths;
  const problem =
    found.length === 0
      ? `this repository has no run ${oneLine(name)}`
      : `several runs start with ${name}: ${listOf(found.map(({ id }) => id))}`;
  throw new UserError(problem, 'List them with: supervise runs');
}
