import { posix } from 'node:path';
import { CREATE_VIRTUALENV, POETRY_IN_PROJECT } from '../config/detect/python-install.js';
import { BUNDLE_INSTALL } from '../config/detect/ruby.js';
import { ecosystemOf } from './commands/programs.js';
import type { Piece } from './script/piece.js';
import type { Taken } from './select.js';

/** These bring an environment of their own, or name the one that they use. */
const HAS_OWN_ENVIRONMENT = /^(uvx?|poetry|pdm|pipenv|\S*env\/bin\/\S+) /;

/** Keeps a job's installs inside the worktree: CI's machine is thrown away after the job, and the user's is not. */
export function withOwnEnvironments(taken: Taken[], home: string): Taken[] {
  const virtualenv = posix.join(home, '.venv');
  const pip = taken.find(
    ({ pieces, traced }) => traced.some(({ effect }) => effect === 'pip') && pieces.some(isBare),
  );
  // CI may have had uv or Poetry install for the whole machine, and then call the tools by their bare names.
  const managed = taken.find(
    ({ kind, pieces }) =>
      kind === 'install' && /^(uv sync|poetry (install|sync))/.test(pieces.at(-1)?.text ?? ''),
  );
  const active = pip ? virtualenv : managed && posix.join(managed.pieces.at(-1)?.folder ?? home, '.venv');
  const adjusted = taken
    .map((each) => (active && (pip || each.kind !== 'install') ? inVirtualenv(each, active) : each))
    .map(keptInside);
  const model = pip?.pieces[0];
  if (!pip || !model) return adjusted;
  const create = {
    ...model,
    text: CREATE_VIRTUALENV,
    folder: home,
    env: {},
    reads: [],
    isSimple: true,
    needsBash: false,
  };
  return [
    {
      kind: 'install',
      pieces: [create],
      traced: [{ effect: 'install', words: ['venv'] }],
      origin: pip.origin,
    },
    ...adjusted,
  ];
}

/** The command with a virtualenv active, unless it is another language's or has one already. */
export function inVirtualenv(taken: Taken, virtualenv: string): Taken {
  const languages = taken.traced.map(({ words: [program = ''] }) => ecosystemOf(program));
  const isOtherLanguage = /^(npm|npx|pnpm|yarn|bun|bundle|composer|go|mvn|dotnet) /.test(
    taken.pieces.at(-1)?.text ?? '',
  );
  if (isOtherLanguage && !languages.includes('python')) return taken;
  return {
    ...taken,
    pieces: taken.pieces.map((piece) => (isBare(piece) ? { ...piece, virtualenv } : piece)),
  };
}

function isBare({ virtualenv, text }: Piece): boolean {
  return virtualenv === undefined && !HAS_OWN_ENVIRONMENT.test(text);
}

function keptInside(taken: Taken): Taken {
  if (taken.kind !== 'install') return taken;
  const pieces = taken.pieces.flatMap((piece): Piece[] => {
    if (/^poetry (install|sync)/.test(piece.text))
      return [{ ...piece, text: `${POETRY_IN_PROJECT} ${piece.text}` }];
    if (/^pipenv /.test(piece.text)) return [{ ...piece, text: `PIPENV_VENV_IN_PROJECT=1 ${piece.text}` }];
    if (!/^bundle( install|$)/.test(piece.text) || /--(path|deployment)/.test(piece.text)) return [piece];
    return [{ ...piece, text: BUNDLE_INSTALL.replace('bundle install', () => piece.text) }];
  });
  // The line above says where gems go, and a `bundle config` without `--local` writes to the home folder.
  return {
    ...taken,
    pieces: pieces.filter(
      ({ text }) => text.includes('&&') || !/^bundle config (?!.*--local)|^bundle config .* path /.test(text),
    ),
  };
}
