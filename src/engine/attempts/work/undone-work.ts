import { oneLine } from '../../../base/text.js';
import type { Finding } from '../../../core/attempts/findings.js';
import { fields, type Git } from '../../../git/git.js';
import { ITEM_TRAILER } from '../../../git/refs.js';

const MAX_PATHS = 500;
const MAX_COMMITS = 200;

export interface Work {
  base: string;
  commit: string;
  /** The changed files that the base has. */
  existing: string[];
}

/** Where the run began, and what the item's earlier attempts made. */
export interface Past {
  item: string;
  runBase: string;
  earlier: string[];
}

interface Landing {
  /** The item's id, or else the commit's subject. */
  name: string;
  path: string;
  /** The file's blob before it. All zeros if it added the file. */
  before: string;
}

/**
 * The files in which the work takes back what has landed in this run. That is certain to be a mistake where it landed
 * after an earlier attempt began, and the file is back to what that attempt saw: the agent restored its old files.
 */
export async function findUndoneWork(git: Git, work: Work, past: Past): Promise<Finding[]> {
  if (work.existing.length === 0 || work.base === past.runBase) return [];
  const landings = await readLandings(git, past, work);
  if (landings.length === 0) return [];

  const paths = [...new Set(landings.map(({ path }) => path))];
  const now = await blobsAt(git, work.commit, paths);
  const attempts = await Promise.all(
    past.earlier.map(async (commit) => ({
      start: await blobsAt(git, `${commit}^`, paths),
      end: await blobsAt(git, commit, paths),
    })),
  );
  return paths.flatMap((path): Finding[] => {
    const blob = now?.get(path);
    const undone = (version: string | undefined): Landing | undefined =>
      landings.find((landing) => landing.path === path && asBlob(landing.before) === version);
    const finding = ({ name }: Landing, how: string, isCertain: boolean): Finding[] => [
      {
        rule: 'undone-work',
        path,
        isCertain,
        message: `this file ${how}, which undoes the landed work of ${name}`,
      },
    ];
    const restored = attempts.find(
      ({ start, end }) => start && end?.get(path) === blob && undone(start.get(path)),
    );
    const reverted = undone(blob);
    if (reverted)
      return finding(reverted, blob ? 'is put back as it was' : 'is deleted', restored !== undefined);
    const overwritten = restored && undone(restored.start?.get(path));
    return overwritten ? finding(overwritten, "is an earlier attempt's version", false) : [];
  });
}

/** The files in which a conflict's resolution keeps nothing of the item's own change. It may be right to. */
export async function findDroppedWork(git: Git, work: Work, conflicted: string): Promise<Finding[]> {
  const edited = async (from: string): Promise<string[]> =>
    fields(await git.run(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=MD', from, conflicted]));
  const [differing, resolved] = [new Set(await edited(work.base)), new Set(work.existing)];
  return (await edited(`${conflicted}^`))
    .filter((path) => differing.has(path) && !resolved.has(path))
    .map((path) => ({
      rule: 'undone-work',
      path,
      isCertain: false,
      message: "the conflict's resolution keeps nothing of the item's change to this file",
    }));
}

/** Newest first. A reverted item is there to be redone, so its own landings and their reverts are left out. */
async function readLandings(
  git: Git,
  { item: own, runBase }: Past,
  { base, existing }: Work,
): Promise<Landing[]> {
  const format = `--format=%x01%H%x02%(trailers:key=${ITEM_TRAILER},valueonly,separator=%x20)%x02%s%x02%b%x02`;
  const flags = ['-z', '--raw', '--no-abbrev', '--no-renames', '--no-merges', `--max-count=${MAX_COMMITS}`];
  const range = [`${runBase}..${base}`, '--', ...existing.slice(0, MAX_PATHS)];
  const { stdout } = await git.tryRun(['--literal-pathspecs', 'log', format, ...flags, ...range]);
  const entries = stdout
    .toString()
    .split('\x01')
    .map((entry) => entry.split('\x02'));
  const reverts = entries.flatMap(([commit, item]) => (item === own ? `This reverts commit ${commit}` : []));
  return entries.flatMap(([, item, subject = '', body = '', raw = '']) => {
    if (item === own || reverts.some((line) => body.includes(line))) return [];
    const name = item || `"${oneLine(subject, 60)}"`;
    return [...raw.matchAll(/:\d+ \d+ (\w+) \w+ \w\0([^\0]+)/g)].map(([, before = '', path = '']) => ({
      name,
      path,
      before,
    }));
  });
}

/** Undefined if the commit is not here, as on another machine. */
async function blobsAt(git: Git, commit: string, paths: string[]): Promise<Map<string, string> | undefined> {
  const { exitCode, stdout } = await git.tryRun([
    '--literal-pathspecs',
    'ls-tree',
    '-z',
    commit,
    '--',
    ...paths,
  ]);
  const entries = [...stdout.toString().matchAll(/\d+ \w+ (\w+)\t([^\0]+)/g)];
  return exitCode === 0 ? new Map(entries.map(([, id = '', path = '']) => [path, id])) : undefined;
}

function asBlob(id: string): string | undefined {
  return /^0+$/.test(id) ? undefined : id;
}
