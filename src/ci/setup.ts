import { posix } from 'node:path';
import { shellQuote } from '../base/text.js';
import type { DetectedSetup, Ecosystem, EcosystemName } from '../config/detect/ecosystem.js';
import { joinSetups } from '../config/detect/ecosystem.js';
import { ecosystemOf } from './commands/programs.js';
import { lineOf } from './script/line.js';
import type { Piece } from './script/piece.js';
import type { Taken } from './select.js';

/** Installers that make the output match one list exactly, so that a second run would undo the first. */
const REPLACES = /^(npm|pnpm|yarn|bun|composer)$/;
const SHARED: Partial<Record<EcosystemName, string[]>> = { node: ['**/node_modules'], php: ['vendor'] };

export interface ProposedSetup extends DetectedSetup {
  /** The CI jobs that it was taken from. Empty if all of it was detected. */
  origins: string[];
}

export function ecosystemsOf({ traced }: Taken): EcosystemName[] {
  return traced.flatMap(({ words: [program = ''] }) => ecosystemOf(program) ?? []);
}

/** CI's installs, those of the testing jobs first, with the detected ones for what they don't cover. */
export function chooseSetup(
  installs: Taken[],
  detected: Ecosystem[],
  home: string,
  hasDetectedGates: boolean,
): ProposedSetup | undefined {
  const seen = new Set<string>();
  const setups: DetectedSetup[] = [];
  const origins = new Set<string>();
  let hasSynced = false;
  for (const install of installs) {
    const main = install.pieces.at(-1);
    if (!main) continue;
    const [program = '', subcommand] = install.traced.find(({ effect }) => effect === 'install')?.words ?? [];
    const key = `${main.folder} ${REPLACES.test(program) ? ecosystemOf(program) : main.text}`;
    if (seen.has(key)) continue;
    seen.add(key);
    origins.add(install.origin);
    const isSync = program === 'uv' && subcommand === 'sync' && main.text.startsWith('uv ');
    const pieces =
      isSync && hasSynced
        ? [...install.pieces.slice(0, -1), { ...main, text: `${main.text} --inexact` }]
        : install.pieces;
    hasSynced ||= isSync;
    setups.push(setupOf({ ...install, pieces }, detected, home));
  }

  const covered = new Set(
    installs.filter(({ pieces }) => pieces.at(-1)?.folder === home).flatMap(ecosystemsOf),
  );
  // What CI installs with pip for a linter need not be enough for the detected tests.
  if (hasDetectedGates) covered.delete('python');
  const missing = detected.flatMap(({ name, setup }) => (covered.has(name) ? [] : (setup ?? [])));
  const joined = joinSetups(
    [...missing, ...setups].filter(({ run }, at, all) => all.findIndex((each) => each.run === run) === at),
  );
  return joined && { ...joined, origins: [...origins] };
}

function setupOf(install: Taken, detected: Ecosystem[], home: string): DetectedSetup {
  const [name] = ecosystemsOf(install);
  const [piece, ...others] = install.pieces;
  const isPlain = piece !== undefined && others.length === 0 && install.traced.length === 1 && piece.isSimple;
  const own = detected.find((each) => each.name === name)?.setup;
  // The detected line is the same install, but leaves the lock file alone.
  const [, manager] = /^(npm|pnpm|yarn|bun)( install| i)?$/.exec(piece?.text ?? '') ?? [];
  if (isPlain && piece.folder === home && own?.run.startsWith(`${manager} `)) return own;
  const share = isPlain && name && (name === 'node' || piece.folder === home) ? SHARED[name] : undefined;
  return {
    run: lineOf(
      install.pieces.map((each) => withInstallerVariables(withoutActivation(each))),
      home,
    ),
    share: share ?? [],
  };
}

/** A job's variables are mostly for its tests, and would make the same install differ from job to job. */
function withInstallerVariables(piece: Piece): Piece {
  const env = Object.entries(piece.env).filter(
    ([name]) =>
      piece.reads.includes(name) ||
      /^(npm_config|YARN|PIP|UV|POETRY|BUNDLE|COMPOSER)_|SKIP|^HUSKY/i.test(name),
  );
  return { ...piece, env: Object.fromEntries(env) };
}

/** `.venv/bin/pip install` says in one word what activating the virtualenv first would. */
function withoutActivation(piece: Piece): Piece {
  const { virtualenv, text, folder } = piece;
  if (virtualenv === undefined || !/^(pip3?|python3?) /.test(text)) return piece;
  const path = posix.relative(`/${folder}`, `/${virtualenv}`);
  return { ...piece, virtualenv: undefined, text: `${shellQuote(path)}/bin/${text}` };
}
