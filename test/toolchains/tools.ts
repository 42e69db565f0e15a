import { realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { Checkout } from '../checks/results/checkout.js';
import { HAS_BUBBLEWRAP } from '../fleet/containment-kit.js';
import type { Project } from '../support/project.js';

export const ISOLATIONS = HAS_BUBBLEWRAP ? ['auto', 'off'] : ['off'];
export const MODULES = join(import.meta.dirname, 'node_modules');

/** Puts the pinned tools, npm and our own `tsc` on the project's PATH, with telemetry and daemons off. */
export function provideNodeTools(project: Project) {
  project.provide('npm');
  symlinkSync(
    realpathSync(join(import.meta.dirname, '../../node_modules/.bin/tsc')),
    join(project.bin, 'tsc'),
  );
  Object.assign(project.env, {
    PATH: `${project.env.PATH}:${MODULES}/.bin`,
    DO_NOT_TRACK: '1',
    TURBO_TELEMETRY_DISABLED: '1',
    TURBO_NO_UPDATE_NOTIFIER: '1',
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    NX_ISOLATE_PLUGINS: 'false',
    npm_config_update_notifier: 'false',
  });
}

/** The programs themselves, since rustup's need the real HOME. */
export function provideRust(project: Project) {
  const sysroot = execaSync('rustc', ['--print', 'sysroot']).stdout;
  project.env.PATH += `:${join(sysroot, 'bin')}:${dirname(execaSync('sh', ['-c', 'command -v cc']).stdout)}`;
}

/** Runs a shell line in the person's checkout. */
export function sh(project: Project, line: string, cwd = project.root) {
  return execaSync('sh', ['-c', line], { cwd, env: project.env, extendEnv: false, all: true, reject: false });
}

export function checkoutWith(program: string, files: Record<string, string>) {
  const checkout = new Checkout(files);
  checkout.env.PATH = `${dirname(execaSync('sh', ['-c', `command -v ${program}`]).stdout)}:${checkout.env.PATH}`;
  return checkout;
}
