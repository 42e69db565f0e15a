import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { UserError } from '../../dist/base/user-error.js';
import { serviceVariables } from '../../dist/config/services.js';
import { loadSettings, requireGates } from '../../dist/config/settings.js';
import { copyInto } from '../../dist/engine/worktrees/copies.js';
import { findCopies } from '../../dist/git/copies.js';
import { openRepository } from '../../dist/git/repository.js';
import { inheritedEnvironment } from '../../dist/process/environment.js';
import { sendSignal } from '../../dist/process/sweep.js';
import { besideServices } from './services.mjs';

/** The repository that is replayed, as a scratch clone. The original is only read. */
export class Subject {
  /** By tree. */
  #verdicts = new Map();
  freshClones = { count: 0, ms: 0 };

  constructor(fields) {
    Object.assign(this, fields);
  }

  static async open({ path, config, gate, setup }, scratch, cancelSignal) {
    // npm puts this project's own tools on the PATH, where they would stand in for any that the subject lacks.
    const inherited = Object.entries(inheritedEnvironment()).filter(
      ([name]) => !/^npm_|^INIT_CWD$/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), XDG_STATE_HOME: join(scratch, 'state') };
    env.PATH = env.PATH.replace(/[^:]*(node_modules\/\.bin|node-gyp-bin):/g, '');
    if (!existsSync(path)) throw new UserError(`${path} does not exist`, 'Name a local git repository.');

    const original = await openRepository(path, env);
    const loaded = loadSettings(original.root, { config, gate }, path);
    requireGates(loaded, {});
    const subject = new Subject({
      scratch,
      cancelSignal,
      env,
      root: join(scratch, 'project'),
      settings: setup === undefined ? loaded : { ...loaded, setup, setupShare: [] },
      original: original.root,
      copies: await findCopies(original, loaded.copy),
      tip: await original.git.commitOf('HEAD'),
    });
    if (!subject.tip) throw new UserError(`${path} has no commit`, 'Name a repository with a history.');
    await subject.git(['clone', '--quiet', '--no-checkout', '--', original.root, subject.root], {
      cwd: scratch,
    });
    const own = {
      'user.name': 'Replay',
      'user.email': 'replay@localhost',
      'commit.gpgSign': 'false',
      'gc.auto': '0',
    };
    for (const [key, value] of Object.entries(own)) await subject.git(['config', key, value]);
    return subject;
  }

  async git(args, options) {
    const { root: cwd, env, cancelSignal } = this;
    return (await execa('git', args, { cwd, env, extendEnv: false, cancelSignal, ...options })).stdout;
  }

  /** Checks out a commit as a person would, with its submodules and the files that `copy` names. */
  async checkOut(cwd, args) {
    await this.git(['checkout', '--quiet', ...args], { cwd });
    await this.git(['submodule', '--quiet', 'update', '--init', '--recursive'], { cwd });
    await copyInto(this.original, cwd, this.copies);
  }

  /** The first line that fails in a fresh clone, with its output. No code of the fleet's takes part. */
  async failureOf(commit) {
    const tree = await this.git(['rev-parse', `${commit}^{tree}`]);
    if (!this.#verdicts.has(tree)) this.#verdicts.set(tree, await this.#tryInFreshClone(commit));
    return this.#verdicts.get(tree);
  }

  async #tryInFreshClone(commit) {
    const { settings, env, freshClones } = this;
    const startedAt = performance.now();
    const cwd = mkdtempSync(join(this.scratch, 'clone-'));
    try {
      await this.git(['clone', '--quiet', '--no-checkout', '--', this.root, cwd]);
      await this.checkOut(cwd, ['--detach', commit]);
      const { setup, services, gates, ports } = settings;
      const own = { ...serviceVariables(services, ports), SUPERVISE_PORT: String(ports), PWD: cwd };
      const options = { cwd, env: { ...env, ...own }, extendEnv: false, stdin: 'ignore', all: true };
      const firstFailure = async (lines) => {
        for (const line of lines) {
          const signal = AbortSignal.any([
            this.cancelSignal,
            AbortSignal.timeout(settings.limits.gateTimeMs),
          ]);
          const { failed, all } = await runInGroup(line, options, signal);
          this.cancelSignal.throwIfAborted();
          if (failed) return { line, output: all.slice(-2000) };
        }
        return undefined;
      };
      return (
        (await firstFailure([setup ?? []].flat())) ??
        (await besideServices(services, { scratch: this.scratch, options }, () =>
          firstFailure(gates.map(({ run }) => run)),
        ))
      );
    } finally {
      rmSync(cwd, { recursive: true, force: true });
      freshClones.count += 1;
      freshClones.ms += performance.now() - startedAt;
    }
  }
}

/** A shell passes no signal on, so a line that is cancelled is ended as a process group. */
async function runInGroup(line, options, signal) {
  signal.throwIfAborted();
  const shell = execa('sh', ['-c', line], { ...options, detached: true, reject: false });
  const kill = () => sendSignal(-shell.pid, 'SIGKILL');
  signal.addEventListener('abort', kill);
  const result = await shell;
  signal.removeEventListener('abort', kill);
  return result;
}
