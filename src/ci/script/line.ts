import { posix } from 'node:path';
import { shellQuote } from '../../base/text.js';
import type { Piece } from './piece.js';
import { CI_FOLDER } from './split.js';
import { variablesOf } from './variables.js';

/** Commands of one job as one line for `sh`, to be run in `home`, a folder given from the repository's top. */
export function lineOf(pieces: Piece[], home: string): string {
  const parts: string[] = [];
  const exported = new Map<string, string>();
  let folder = home;
  let virtualenv: string | undefined;
  for (const piece of pieces) {
    const pathTo = (path: string): string => posix.relative(`/${folder}`, `/${path}`);
    if (piece.folder !== folder) parts.push(`cd ${shellQuote(pathTo(piece.folder).replace(/^-/, './-'))}`);
    folder = piece.folder;
    if (piece.virtualenv !== undefined && piece.virtualenv !== virtualenv)
      parts.push(`. ${shellQuote(`${pathTo(piece.virtualenv)}/bin/activate`)}`);
    virtualenv = piece.virtualenv;

    const top = pathTo('.') === '' ? '$PWD' : `$PWD/${pathTo('.')}`;
    const located = (text: string): string => text.replace(CI_FOLDER, () => top);
    const variables = variablesOf(piece).filter(([name, value]) => exported.get(name) !== value);
    const assignments = variables.map(([name, value]) => `${name}=${located(value)}`);
    const text = located(piece.text);
    const command = piece.needsBash
      ? `bash -eo pipefail -c ${shellQuote(text)}`
      : piece.isSimple
        ? text
        : `(set -e; ${text})`;
    // The shell expands a command's words before it applies the assignments in front of them.
    const isRead = variables.some(
      ([name, value]) => piece.reads.includes(name) || /\$(?!\{?(GITHUB_W|CI_P))/.test(value),
    );
    if (!isRead && (piece.isSimple || piece.needsBash)) parts.push([...assignments, command].join(' '));
    else {
      parts.push(...assignments.map((assignment) => `export ${assignment}`), command);
      for (const [name, value] of variables) exported.set(name, value);
    }
  }
  return parts.join(' && ');
}
