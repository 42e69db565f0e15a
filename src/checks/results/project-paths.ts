import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFile } from './command/project-files.js';

const PATH_IN_TEXT = /[^\s'"`()<>,:;=]{1,400}\.[A-Za-z]\w{0,9}\b/g;
const NOT_THE_PROJECTS = /(^|\/)(node_modules|site-packages|\.git)\//;
const MAX_MENTIONS = 20;
const MAX_LOOKUPS = 100;

/** Turns the paths that a runner prints into paths from the worktree's root. */
export class ProjectPaths {
  private readonly roots: string[];
  private readonly known = new Map<string, boolean>();

  constructor(readonly root: string) {
    this.roots = [...new Set([realpathSync(root), posix.resolve(root)])].sort((a, b) => b.length - a.length);
  }

  /** Undefined for a path outside the worktree. A relative one is taken from `folder`. */
  relative(printed: string, folder: string): string | undefined {
    const path = printed.startsWith('file://') ? decoded(printed.slice('file://'.length)) : printed;
    const candidates = posix.isAbsolute(path)
      ? this.roots.map((root) => posix.relative(root, path) || '.')
      : [posix.join(folder, path)];
    return candidates.find((each) => each !== '..' && !each.startsWith('../'));
  }

  /** The file that exists under the first of `folders` that has it. */
  find(printed: string, folders: readonly string[]): string | undefined {
    return folders.map((folder) => this.relative(printed, folder)).find((path) => path && this.has(path));
  }

  /** The project's files that `text` names. */
  mentionedIn(text: string, folders: readonly string[]): string[] {
    const printed = this.withoutRoot(text, '/\0/').match(PATH_IN_TEXT) ?? [];
    const found = [...new Set(printed)]
      .filter((path) => !NOT_THE_PROJECTS.test(path))
      .slice(0, MAX_LOOKUPS)
      .flatMap(
        (path) =>
          (path.includes('\0')
            ? this.find(decoded(path.split('\0/').at(-1) ?? ''), ['.'])
            : this.find(path, folders)) ?? [],
      );
    return [...new Set(found)].slice(0, MAX_MENTIONS);
  }

  /** `text` as it would read in any worktree. */
  withoutRoot(text: string, replacement = ''): string {
    return this.roots.reduce(
      (rest, root) =>
        rest.replaceAll(`file://${encodeURI(root)}/`, replacement).replaceAll(`${root}/`, replacement),
      text,
    );
  }

  private has(path: string): boolean {
    const exists = this.known.get(path) ?? isFile(join(this.root, path));
    this.known.set(path, exists);
    return exists;
  }
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
