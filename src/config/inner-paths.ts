import { posix } from 'node:path';
import { oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { SettingsFile } from './file.js';
import { INNER_PATH } from './values.js';
import type { KeyPath } from './yaml.js';

/** A glob of the project in `folder`, as one from the repository's top. `!GLOB` stays an exception. */
export function globFromTop(folder: string, glob: string): string {
  if (folder === '.') return glob;
  // A folder such as `app/[id]` is no pattern.
  const literal = folder.replace(/[*?[\]{}()!+@|\\]/g, '\\$&');
  return (glob.startsWith('!') ? '!' : '') + posix.join(literal, glob.replace(/^!/, ''));
}

export function requireInsideRepository(folder: string, { values, describe }: SettingsFile): void {
  const lists: [KeyPath, string[] | undefined][] = [
    [['keep'], values.keep],
    [['copy'], values.copy],
    [['setup', 'inputs'], values.setup?.inputs],
    [['setup', 'share'], values.setup?.share],
    ...(values.gates ?? []).flatMap(({ paths, results }, at): [KeyPath, string[] | undefined][] => [
      [['gates', at, 'paths'], paths],
      [['gates', at, 'results'], results === undefined ? undefined : [results]],
    ]),
  ];
  for (const [key, globs = []] of lists) {
    const outside = globs.find((glob) => /^!?\.\.(\/|$)/.test(globFromTop(folder, glob)));
    if (outside !== undefined)
      throw new UserError(
        `${describe(key)}: expected ${INNER_PATH}, but got ${oneLine(outside, 80)}`,
        'Correct it, or remove it.',
      );
  }
}
