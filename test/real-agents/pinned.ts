import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../../src/process/find-program.js';
import { scratchFolder } from '../agents/harness.js';
import { writeStandInInhibitors } from '../support/stand-in-inhibitors.mjs';
import { claude } from './clis/claude.js';
import type { Program } from './clis/cli.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { type Script, startModelServer } from './model-server.js';

export const CLIS = [claude, codex, gemini, opencode];

const readJson = (path: string) => JSON.parse(readFileSync(join(import.meta.dirname, path), 'utf8'));

/**
 * A model server, and the whole environment in which these pinned CLIs talk to it.
 * Nothing is inherited, so no test can reach a real account, its settings or another copy of a CLI.
 */
export async function pinned(clis: Program[], script: Script) {
  const server = await startModelServer(script);
  const root = scratchFolder();
  const [bin, home, temp] = ['bin', 'home', 'tmp'].map((name) => join(root, name));
  for (const folder of [bin, home, temp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  writeStandInInhibitors(bin);
  const env: Record<string, string> = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: temp,
    CLAUDE_CODE_TMPDIR: temp,
  };

  for (const cli of clis) {
    const program = realpathSync(join(import.meta.dirname, 'node_modules/.bin', cli.name));
    symlinkSync(program, join(bin, cli.name));
    const { version } = readJson(`node_modules/${cli.package}/package.json`);
    const isPinned = version === readJson('package.json').dependencies[cli.package];
    if (!isPinned || realpathSync(findProgram(cli.name, env.PATH)) !== program) {
      throw new Error(
        `The \`${cli.name}\` on the test PATH is not the pinned one. Run \`npm run test:agents\`.`,
      );
    }
    Object.assign(env, cli.env(server.url));
    writeFiles(home, cli.files(server.url));
  }
  return { server, env, root };
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
