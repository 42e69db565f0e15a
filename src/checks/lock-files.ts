import { basename, dirname } from 'node:path';
import { shellQuote } from '../base/text.js';

/** Each brings the lock file in line with the manifests, and keeps the versions that it already holds. */
const REGENERATORS: Record<string, string> = {
  'package-lock.json': 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund',
  'npm-shrinkwrap.json': 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund',
  'pnpm-lock.yaml': 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts',
  'yarn.lock':
    'if [ -e .yarnrc.yml ]; then yarn install --no-immutable --mode update-lockfile; else yarn install --ignore-scripts; fi',
  'bun.lock': 'bun install --lockfile-only',
  'bun.lockb': 'bun install --lockfile-only',
  'Cargo.lock': 'cargo update --workspace',
  'go.sum': 'go mod tidy',
  'uv.lock': 'uv lock',
  'poetry.lock': 'poetry lock',
  'Gemfile.lock': 'bundle lock',
};

/**
 * The shell line, run at the top of a worktree, that regenerates this file. Undefined if it is not a lock file.
 * `configured` is by path or by file name.
 */
export function regenerator(path: string, configured: Record<string, string>): string | undefined {
  const known = new Map([...Object.entries(REGENERATORS), ...Object.entries(configured)]);
  const line = known.get(path) ?? known.get(basename(path));
  return line === undefined || dirname(path) === '.'
    ? line
    : `cd ${shellQuote(`./${dirname(path)}`)} && {\n${line}\n}`;
}
