import picomatch from 'picomatch';

/** Matches paths from the repository's top. A folder stands for all that it holds, and `!GLOB` makes an exception. */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const patterns = (isException: boolean): string[] =>
    globs
      .filter((glob) => glob.startsWith('!') === isException)
      .map((glob) => glob.replace(/^!?(\.?\/)?|\/+$/g, '') || '**')
      .flatMap((glob) => (glob === '.' ? ['**'] : [glob, `${glob}/**`]));
  return picomatch(patterns(false), { dot: true, ignore: patterns(true), flags: 's' });
}

/** Whether `path` is `folder`, or lies inside it. */
export function isUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function prefixesOf(path: string): string[] {
  const names = path.split('/').filter(Boolean);
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}
