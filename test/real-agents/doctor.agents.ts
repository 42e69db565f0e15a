import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../src/agents/adapters.js';
import { HAS_BUBBLEWRAP } from '../fleet/containment-kit.js';
import { createProject, SUPERVISE } from '../support/project.js';
import { claude } from './clis/claude.js';
import { codex } from './clis/codex.js';
import { inOrder } from './model-server.js';
import { CLIS, pinned, writeFiles } from './pinned.js';
import { DONE } from './trial.js';

const ALONE = { scheduler: 'off', reviewer: 'off' };

test('doctor --live spends one request on each agent and model, and names the one that fails', async () => {
  const unknown = { status: 404, error: { type: 'not_found_error', message: 'model: claude-gone' } };
  const { server, env } = await pinned([claude, codex], ({ body }) =>
    body.model === 'claude-gone' ? unknown : { text: 'ok' },
  );
  const roles = { scheduler: 'codex', reviewer: { use: 'claude', model: 'claude-gone' } };
  const project = createProject({ settings: { agent: 'claude', roles } });
  Object.assign(project.env, env);

  const { exitCode, all } = await project.supervise('doctor', '--live');

  expect(all).toMatch(/ok +sandbox +a command in the read-only sandbox of codex ran/);
  expect(all).toMatch(/ok +live +claude \(worker, resolver, critic\) answered/);
  expect(all).toMatch(/ok +live +codex \(scheduler\) answered/);
  expect(all).toMatch(/FAIL +live +claude claude-gone \(reviewer\): .*claude-gone/);
  expect(server.turns.filter(({ body }) => body.model !== 'claude-gone')).toHaveLength(2);
  expect(exitCode).toBe(2);
});

test.skipIf(!HAS_BUBBLEWRAP)(
  'doctor fails where codex has no user namespaces, and its remedy works',
  async () => {
    const { server, env } = await pinned([codex], inOrder(codex.shell('touch a'), DONE));
    const project = createProject({ settings: { agent: 'codex', roles: ALONE } });
    Object.assign(project.env, env);
    const forbidding = ['--unshare-user', '--disable-userns', '--uid', '1000', '--dev-bind', '/', '/'];
    const supervise = (...args: string[]) =>
      execa('bwrap', [...forbidding, process.execPath, SUPERVISE, ...args], {
        cwd: project.root,
        env: project.env,
        extendEnv: false,
        stdin: 'ignore',
        all: true,
        reject: false,
      });

    expect((await project.supervise('doctor')).all).toMatch(/ok +sandbox +a command in the workers' sandbox/);
    const { exitCode, all } = await supervise('doctor');
    expect(all).toMatch(/FAIL +sandbox .*bwrap.*user namespaces.*danger-full-access/s);
    expect([exitCode, server.turns]).toEqual([2, []]);

    const config = codex.files(server.url)['.codex/config.toml'];
    writeFiles(env.HOME, { '.codex/config.toml': `sandbox_mode = "danger-full-access"\n${config}` });
    const run = await supervise();
    expect([run.exitCode, project.has('a')], run.all).toEqual([0, true]);
  },
);

test.each(CLIS)("$name's help lists every flag that doctor looks for", async (cli) => {
  const { env, root } = await pinned([cli], () => DONE);
  const { helpArgs, flags } = ADAPTERS[cli.name];
  const { all } = await execa(cli.name, helpArgs, {
    env,
    extendEnv: false,
    cwd: root,
    stdin: 'ignore',
    all: true,
  });

  expect(all.match(/--[\w-]+/g)).toEqual(expect.arrayContaining(flags));
});

/** The pinned Claude Code, behind a wrapper that has an earlier version number and does not know one flag. */
async function olderClaude(flag: string) {
  const { env, root } = await pinned([claude], inOrder(claude.write('a', ''), DONE));
  const program = join(root, 'bin/claude');
  const wrapper = `#!/bin/sh
real='${realpathSync(program)}'
case " $* " in
  ' --version ') echo '2.1.200 (Claude Code)' ;;
  ' --help ') "$real" --help | grep -v -e '${flag}' ;;
  *' ${flag}'*) echo "error: unknown option '${flag}'" >&2; exit 1 ;;
  *) exec "$real" "$@" ;;
esac`;
  rmSync(program);
  writeFileSync(program, wrapper, { mode: 0o755 });
  const project = createProject({ settings: { agent: 'claude', roles: ALONE } });
  Object.assign(project.env, env);
  return project;
}

test('a claude without --permission-prompts works', async () => {
  const project = await olderClaude('--permission-prompts');
  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.has('a')], all).toEqual([0, true]);
});

test('a claude without a flag that is needed is refused, and no item is charged', async () => {
  const project = await olderClaude('--include-partial-messages');

  expect((await project.supervise('doctor')).all).toMatch(
    /FAIL +agent +claude 2.1.200 is too old: it lacks --include-partial-messages\n +Update it/,
  );
  const { exitCode, all } = await project.supervise();
  expect(all).toMatch(/too old.*--include-partial-messages/s);
  expect([exitCode, await project.states()]).toEqual([2, { a: 'waiting' }]);
});
