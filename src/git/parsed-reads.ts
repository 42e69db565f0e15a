import type { SimpleGit } from 'simple-git';
import { type Git, GitError, TIMEOUT_MS } from './git.js';

/**
 * simple-git, in the folder and with the environment of `git`. Each command forks Node, so keep it out of hot
 * paths.
 */
async function simpleGitFor({ cwd, env }: Git): Promise<SimpleGit> {
  // Most runs never read their history, and need not wait for this to load.
  const { simpleGit } = await import('simple-git');
  return simpleGit({
    baseDir: cwd,
    timeout: { block: TIMEOUT_MS },
    // simple-git rejects variables and settings that can name a program, unless they are listed. These are the
    // user's own and our overrides, which every other git command gets too.
    allowEnvironment: Object.keys(env),
    allowConfig: Object.entries(env).flatMap(([name, key]) =>
      name.startsWith('GIT_CONFIG_KEY_') ? key : [],
    ),
    unsafe: { allowUnsafeConfigEnvCount: true },
    // By default, a git that fails with nothing on standard error counts as a success.
    errors: (error, { exitCode, stdErr }) =>
      error ?? (exitCode === 0 ? undefined : new GitError('finish a read', Buffer.concat(stdErr).toString())),
  }).env(env);
}

/**
 * The commits that `git log` lists for `args` and `paths`, each with the fields that `format` names by git's
 * placeholders.
 */
export async function readLog<Format extends Record<string, string>>(
  git: Git,
  format: Format,
  args: string[],
  paths: string[] = [],
): Promise<readonly Record<keyof Format, string>[]> {
  const reader = await simpleGitFor(git.in(git.cwd, { GIT_LITERAL_PATHSPECS: '1' }));
  const { pathspec } = await import('simple-git');
  // simple-git passes each key with a null value to git as an argument, and puts a `pathspec` value after `--`.
  const options = { ...Object.fromEntries(args.map((arg) => [arg, null])), paths: pathspec(...paths) };
  // The default separator is " ò ", which a commit message may hold.
  const log = await reader.log<Format>({ ...options, format, splitter: '\x1f' });
  return log.all;
}

/** The placeholder for a trailer's values, for `readLog`. */
export function trailerFormat(key: string): string {
  return `%(trailers:key=${key},valueonly,separator=%x20)`;
}
