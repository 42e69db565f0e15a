import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeStandInInhibitors } from '../support/stand-in-inhibitors.mjs';

const CHECKOUT = join(import.meta.dirname, '../..');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-package-')));
const source = join(scratch, 'source');
const url = `git+${pathToFileURL(source)}`;

/** npm keeps its own settings, but not the checkout's tools that `npm run` put on the PATH. */
const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  NODE_ENV: undefined,
};
const npm = (cwd: string, ...args: string[]) =>
  execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env: npmEnv,
    extendEnv: false,
  });

function folder(name: string) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

/** A repository of the checkout's files as they are now, with nothing built or installed. */
beforeAll(async () => {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = (await execa('git', list, { cwd: CHECKOUT })).stdout.split('\0').filter(Boolean);
  for (const file of files.filter((name) => existsSync(join(CHECKOUT, name))))
    cpSync(join(CHECKOUT, file), join(source, file));
  const git = execa({ cwd: source, env: { PATH: process.env.PATH, HOME: scratch }, extendEnv: false });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --quiet --message Source`;
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function expectDemoToRun(command: string) {
  const home = mkdtempSync(join(scratch, 'home-'));
  const PATH = `${writeStandInInhibitors(mkdtempSync(join(scratch, 'bin-')))}:${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, TMPDIR: home, SUPERVISE_DEMO_PACE: '0' };
  const demo = await execa(command, ['demo'], { cwd: home, env, extendEnv: false, all: true, reject: false });
  expect(demo.exitCode, demo.all).toBe(0);
  expect(demo.stdout).toMatch(/(\d+) of \1 items landed/);
}

// npm packs the package on the way, so this covers the tarball too.
test('runs the demo when installed globally from a git URL, which leaves Temporal out', async () => {
  const prefix = folder('global');
  const { stderr } = await npm(scratch, 'install', '--global', '--install-links', '--prefix', prefix, url);
  expect(stderr).not.toContain('TAR_ENTRY_ERROR');
  await expectDemoToRun(join(prefix, 'bin/supervise'));

  expect(existsSync(join(prefix, 'lib/node_modules/supervise/node_modules/@temporalio'))).toBe(false);
  const env = {
    PATH: `${writeStandInInhibitors(folder('bin'))}:${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: prefix,
  };
  const worker = ['worker', '--temporal', '127.0.0.1:1', '--repo', source];
  const lend = () => execa(join(prefix, 'bin/supervise'), worker, { env, extendEnv: false, reject: false });
  const refusal = await lend();
  expect(refusal.exitCode).toBe(2);
  // What it says to install is enough to get as far as the server.
  const [, packages] = /npm install (@temporalio.*)/.exec(refusal.stderr);
  await npm(scratch, 'install', '--global', '--prefix', prefix, ...packages.split(' '));
  expect((await lend()).stderr).toContain('cannot use Temporal at 127.0.0.1:1');
});

test('runs the demo when installed in a project from a git URL', async () => {
  const project = folder('project');
  await npm(project, 'install', '--prefix', project, url);
  await expectDemoToRun(join(project, 'node_modules/.bin/supervise'));
});
