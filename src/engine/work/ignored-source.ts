import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { isSourceFile } from '../../checks/source-files.js';
import { isManifest } from '../../config/manifests.js';
import { isUnder } from '../../core/path-globs.js';
import { fields } from '../../git/git.js';
import type { Worktree } from '../../git/worktree.js';
import { statsOf } from '../worktrees/untracked.js';

/** More files than this under one ignored path are a tool's doing. */
const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;

const DEPENDENCIES = /^(node_modules|bower_components|site-packages|__pycache__|.*\.egg-info|\..+)$/;
/** These are build output at the top of a project, while `src/build/` is likely source that a rule caught by mistake. */
const BUILD_OUTPUT = /^(dist|build|_build|cmake-build-.*|out|target|obj|coverage|vendor|tmp|te?mp|logs?)$/;
/** A tool marks a folder as its own with one of these. */
const MARKERS = ['CACHEDIR.TAG', 'CMakeCache.txt', 'pyvenv.cfg', '.git'];

export interface IgnoredSource {
  path: string;
  /** The rule that ignores it, as `.gitignore:3: lib/`. */
  rule: string;
}

/** The ignored files that look written by hand. `isAccountedFor` tells what the set-up, `copy` or `keep` put there. */
export async function findIgnoredSource(
  worktree: Worktree,
  ignored: string[],
  isAccountedFor: (path: string) => boolean,
): Promise<IgnoredSource[]> {
  const groups = ignored
    .map((path) => path.replace(/\/$/, ''))
    .map((top) => ({ top, files: filesUnder(worktree.path, top, isAccountedFor) }))
    .filter(({ files }) => files.length > 0 && files.length <= MAX_FILES);
  if (groups.length === 0) return [];

  const tracked = fields(await worktree.git.run(['ls-files', '-z']));
  const extensions = new Set(
    tracked.map(extname).filter((extension) => !/^(\.log|\.lock|)$/.test(extension)),
  );
  const projects = new Set(['.', ...tracked.filter(isManifest).map(dirname)]);
  const namesakes = new Map<string, string[]>();
  for (const path of tracked) namesakes.set(stemOf(path), [...(namesakes.get(stemOf(path)) ?? []), path]);

  const candidates = groups
    .filter(({ top }) => !(BUILD_OUTPUT.test(basename(top)) && projects.has(dirname(top))))
    .flatMap(({ top, files }) =>
      files.filter((path) => {
        const isCompiled = namesakes
          .get(stemOf(path))
          ?.some(
            (source) =>
              isCompiledFrom(source, path) && (dirname(top) === '.' || isUnder(source, dirname(top))),
          );
        return (isSourceFile(path) || extensions.has(extname(path))) && !isCompiled;
      }),
    );
  return rulesFor(worktree, candidates.slice(0, MAX_FILES));
}

/** Stops a little past the most that could count. */
function filesUnder(root: string, path: string, isAccountedFor: (path: string) => boolean): string[] {
  const stats = statsOf(join(root, path));
  if (!stats || DEPENDENCIES.test(basename(path))) return [];
  if (stats.isFile()) return stats.size <= MAX_FILE_BYTES && !isAccountedFor(path) ? [path] : [];
  if (!stats.isDirectory() || MARKERS.some((marker) => existsSync(join(root, path, marker)))) return [];
  const files: string[] = [];
  for (const name of readdirSync(join(root, path))) {
    if (files.length > MAX_FILES) break;
    files.push(...filesUnder(root, `${path}/${name}`, isAccountedFor));
  }
  return files;
}

/** `lib/a.js` and `lib/a.d.ts` beside `src/a.ts`, or `a.pb.go` beside `a.proto`. */
function isCompiledFrom(source: string, output: string): boolean {
  return isSourceFile(source) && basename(source) !== basename(output);
}

function stemOf(path: string): string {
  return basename(path).replace(/(_pb2?(_grpc)?)?\..*$/, '');
}

/** A folder that ignores itself, with a `.gitignore` that is not tracked, is a tool's too. */
async function rulesFor({ git }: Worktree, paths: string[]): Promise<IgnoredSource[]> {
  if (paths.length === 0) return [];
  const input = paths.map((path) => `${path}\0`).join('');
  const { stdout } = await git.attempt(['check-ignore', '--verbose', '-z', '--stdin'], { input });
  return [...stdout.toString().matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0([^\0]*)\0/g)]
    .filter(([, file = '', , pattern]) => !(pattern === '*' && file.endsWith('/.gitignore')))
    .map(([, file, line, pattern, path = '']) => ({ path, rule: `${file}:${line}: ${pattern}` }));
}
