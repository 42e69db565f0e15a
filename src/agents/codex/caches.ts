import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../adapter.js';

/** Around each command, Codex makes and removes these in every writable folder that lacks them. Workers would race. */
const PLACEHOLDERS = ['.git', '.agents', '.aws', '.codex'];
/** How tools are told to keep a cache elsewhere: `npm_config_cache`, `UV_CACHE_DIR`, `GOMODCACHE`, `CCACHE_DIR`. */
const CACHE_VARIABLE = /cache(?:_?(?:dir|folder|home))?$|^npm_config_store_dir$/i;

/** The user's package caches, made ready to be shared by several of Codex's sandboxes. */
export function openCaches(env: Environment, checkouts: string[]): string[] {
  const opened = cacheFolders(env).flatMap((folder) => open(folder, [env.HOME ?? homedir(), ...checkouts]));
  return [...new Set(opened)];
}

function cacheFolders(env: Environment): string[] {
  const home = env.HOME ?? homedir();
  const data = env.XDG_DATA_HOME || join(home, '.local/share');
  const cargo = env.CARGO_HOME || join(home, '.cargo');
  const named = Object.keys(env).flatMap((name) => (CACHE_VARIABLE.test(name) && env[name]) || []);
  // These are made if their parent exists, since a sandbox cannot make them on first use.
  const usual = [
    ...['.cache', '.npm', 'Library/Caches', '.m2/repository', '.bun/install/cache'].map((path) =>
      join(home, path),
    ),
    ...['registry', 'git'].map((name) => join(cargo, name)),
    join(env.GOPATH?.split(':')[0] || join(home, 'go'), 'pkg'),
  ];
  const ifInUse = [
    ...['.yarn/berry', '.nuget/packages', '.ivy2', '.pub-cache', 'Library/pnpm/store'].map((path) =>
      join(home, path),
    ),
    ...['pnpm/store', 'uv/python'].map((path) => join(data, path)),
    env.GRADLE_USER_HOME || join(home, '.gradle'),
  ];
  return [
    ...[...named, ...usual].filter((folder) => isAbsolute(folder) && existsSync(dirname(folder))),
    ...ifInUse.filter((folder) => existsSync(folder)),
  ];
}

/** Nothing for a folder that the user cannot write to either, or that holds one of `closed`. */
function open(folder: string, closed: string[]): string[] {
  try {
    mkdirSync(folder, { recursive: true });
    const real = realpathSync(folder);
    if (closed.some((path) => `${realpathSync(path)}/`.startsWith(join(real, '/')))) return [];
    for (const name of PLACEHOLDERS)
      if (!existsSync(join(real, name))) mkdirSync(join(real, name), { recursive: true });
    return [real];
  } catch {
    return [];
  }
}
