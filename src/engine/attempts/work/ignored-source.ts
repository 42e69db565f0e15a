import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { isUnder } from '../../../base/path-globs.js';
import { isSourceFile } from '../../../checks/source-files.js';
import { isManifest } from '../../../config/manifests.js';
import { fields } from '../../../git/git.js';
import type { Worktree } from '../../../git/worktree.js';
import { statsOf } from '../../worktrees/untracked.js';

/** More files than this under one ignored path are a tool's doing. */
const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;

const DEPENDENCIES = /^(node_modules|bower_components|site-packages|__pycache__|.*\.egg-info|\..+)$/;
/** These are output at the top of a project, while `src/target/` is likely source that a rule caught by mistake. */
const OUTPUT = /^(dist|_build|cmake-build-.*|target|obj|coverage)$/;
/** These are output too, unless they hold nothing but source of their own. */
const LIKELY_OUTPUT = /^(build|out|vendor|te?mp|logs?)$/;
/** A tool marks a folder as its own with one of these. */
const MARKERS = ['CACHEDIR.TAG', 'CMakeCache.txt', 'pyvenv.cfg', '.git'];

export interface IgnoredSource {
  path: string;
  /** The rule that ignores it, as `.gitignore:3: lib/`. */
  rule: string;
}

export interface Origins {
  /** Whether the set-up, `copy` or `keep` put this file there. */
  isAccountedFor(path: string): boolean;
  /** Whether other checkouts, which this agent never touched, have this path too. */
  isBuiltElsewhere(path: string): boolean;
}

/** The ignored files that look written by hand, or that the work names, as a test does its fixture. */
export async function findIgnoredSource(
  worktree: Worktree,
  ignored: string[],
  { isAccountedFor, isBuiltElsewhere }: Origins,
  addedText: () => Promise<string>,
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
  const sources = new Map<string, string[]>();
  for (const path of tracked.filter(isSourceFile))
    sources.set(stemOf(path), [...(sources.get(stemOf(path)) ?? []), path]);

  const added = await addedText();
  const isNamed = (path: string): boolean => extname(path) !== '' && added.includes(basename(path));

  const candidates = groups.flatMap(({ top, files }) => {
    const project = dirname(top);
    const namesakes = (path: string): string[] =>
      (sources.get(stemOf(path)) ?? []).filter((source) => project === '.' || isUnder(source, project));
    const written = files.filter(
      (path) =>
        (isSourceFile(path) || extensions.has(extname(path)) || isNamed(path)) &&
        !isBuiltElsewhere(path) &&
        !namesakes(path).some((source) => isCompiledFrom(source, path)),
    );
    const hasOutput = written.length < files.length || files.some((path) => namesakes(path).length > 0);
    const isOutput = OUTPUT.test(basename(top)) || (LIKELY_OUTPUT.test(basename(top)) && hasOutput);
    return isOutput && projects.has(project) ? [] : written;
  });
  return policyFor(worktree, candidates.slice(0, MAX_FILES));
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

/** `a.js` or `a.d.ts` from `a.ts`, and `a.pb.go` from `a.proto`, but nothing from `a.test.ts`. */
function isCompiledFrom(source: string, output: string): boolean {
  return basename(source) === stemOf(source) + extname(source) && basename(source) !== basename(output);
}

function stemOf(path: string): string {
  return basename(path).replace(/(_pb2?(_grpc)?)?\..*$/, '');
}

/** A folder that ignores itself, with a `.gitignore` that is not tracked, is a tool's too. */
async function policyFor({ git }: Worktree, paths: string[]): Promise<IgnoredSource[]> {
  if (paths.length === 0) return [];
  const input = paths.map((path) => `${path}\0`).join('');
  const { stdout } = await git.tryRun(['check-ignore', '--verbose', '-z', '--stdin'], { input });
  return [...stdout.toString().matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0([^\0]*)\0/g)]
    .filter(([, file = '', , pattern]) => !(pattern === '*' && file.endsWith('/.gitignore')))
    .map(([, file, line, pattern, path = '']) => ({ path, rule: `${file}:${line}: ${pattern}` }));
}
