import { posix } from 'node:path';
import { isUnder } from '../../base/path-globs.js';
import type { Piece } from './piece.js';

const FOLDER_OPTION =
  /^((?:npm|pnpm|yarn|make|go|uv|poetry)\b.*?) (?:-C|--prefix|--dir|--cwd|--directory)[ =]([\w./-]+)(?= |$)/;

/** A command of CI's, changed only as far as it must be to run in a worktree of this project on this machine. */
export function adapted(
  piece: Piece,
  { home, isInstalled }: { home: string; isInstalled(program: string): boolean },
): Piece {
  if (!piece.isSimple) return piece;
  let { text, folder } = piece;
  // An agent runs a gate's line more than once in the same worktree.
  text = text.replace(/^mkdir (?!-)/, 'mkdir -p ');
  // `verify` is the phase before `install`, which would write to a repository that all worktrees share.
  if (/^(\S*\/)?mvnw? /.test(text)) text = text.replace(/ install(?= |$)/, ' verify');
  if (piece.virtualenv === undefined && !isInstalled('python') && isInstalled('python3'))
    text = text.replace(/^python /, 'python3 ');
  // From the repository's top, `make -C services/api test` is a command of the project in that folder.
  const named = home === '.' || isUnder(folder, home) ? undefined : FOLDER_OPTION.exec(text)?.[2];
  if (named !== undefined) {
    folder = posix.join(folder, named, '.');
    text = text.replace(FOLDER_OPTION, '$1');
  }
  return { ...piece, text, folder };
}
