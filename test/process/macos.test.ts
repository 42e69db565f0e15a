// macOS as far as Linux allows: the table comes from `ps`, no environment shows, and /bin/sh is bash.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { cleanUpPreviousSupervisor } from '../../src/engine/startup/previous-supervisor.js';
import { pathsFor } from '../../src/engine/storage/paths.js';
import { openRepository } from '../../src/git/repository.js';
import { endOrphans } from '../../src/process/orphans.js';
import { SCRIPTS_FOLDER } from '../../src/process/scripts.js';
import { scan } from '../../src/process/table/scan.js';
import { createProject } from '../support/project.js';
import { awaitFile, hasNamespaces, openBench, until } from './harness.js';

vi.mock('execa', async (original) => {
  const real = await original<typeof import('execa')>();
  const { realpathSync } = await import('node:fs');
  const bashAsSh = ['--dev-bind', '/', '/', '--ro-bind', '/bin/bash', realpathSync('/bin/sh')];
  function execa(file, args, options) {
    if (file === '/bin/ps')
      return real.execa(
        file,
        args.filter((arg) => arg !== 'e' && arg !== '-E'),
        options,
      );
    if (file === '/bin/sh') return real.execa('bwrap', [...bashAsSh, file, ...args], options);
    return real.execa(file, args, options);
  }
  return { ...real, execa };
});

// No bash that old can be installed everywhere. To run `exec COMMAND 9<&-`, it saves descriptor 9 and leaks the copy.
test('no script redirects a descriptor on the exec of a command, which bash 3.2 gets wrong', () => {
  const leaks = (line: string) => /\bexec +(?!\d*[<>])[^&|;)#]*[<>]/.test(line);
  expect(['(exec "$@" 9<&-)', '(exec 9<&- && exec "$@")'].map(leaks)).toEqual([true, false]);
  const lines = readdirSync(SCRIPTS_FOLDER).flatMap((name) =>
    readFileSync(join(SCRIPTS_FOLDER, name), 'utf8').split('\n'),
  );
  expect(lines.filter(leaks)).toEqual([]);
});

describe.runIf(hasNamespaces)('with hidden environments, and bash as sh', () => {
  const { platform } = process;
  beforeAll(() => void Object.defineProperty(process, 'platform', { value: 'darwin' }));
  afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));

  test('a hung holder is ended with its children, and a daemon keeps no slot', async () => {
    const { start, run, install, token, sleepers, touch } = await openBench({ slotHoldMs: 500 });
    install('jest', `echo "\${BASH_VERSION:+bash}"; sleep ${token} & sleep ${token}`);
    install('gradle', 'sleep 100 &');
    const job = start(`jest; gradle test; echo done; ${awaitFile('go')}`);
    await until(async () => job.output.stdout === 'bash\ndone\n' && (await sleepers()).length === 0);
    expect(job.output.stderr).toContain('held a test slot for too long');
    expect((await scan()).all.filter((info) => info.variable('PATH'))).toEqual([]);
    expect(await run(':', { slot: 'test' })).toMatchObject({ code: 0 });
    touch('go');
    expect(await job.exit).toMatchObject({ code: 0 });
  });

  test('the next supervisor finds the jobs of the last', async () => {
    const { start, directory, token, sleepers } = await openBench();
    const other = await openBench();
    start(`sleep ${token} & sleep ${token}`);
    other.start(`ls ${directory.replaceAll(/\W/g, '\\$&')}/marks/*; sleep ${other.token}`);
    await until(async () => (await sleepers()).length === 2 && (await other.sleepers()).length === 1);
    await endOrphans(directory);
    expect([(await sleepers()).length, (await other.sleepers()).length]).toEqual([0, 1]);
  });

  test.runIf(existsSync('/usr/bin/lsof'))('a daemon is found by its descriptor', async ({ skip }) => {
    const orphan = await execa('sh', ['-c', '(sh -c "sleep 0.1; ps -o ppid= -p \\$\\$" &)']);
    skip(orphan.stdout.trim() !== '1', 'orphans do not go to process 1 here, as they do on macOS');
    const { run, token, sleepers } = await openBench();
    await run(`setsid -f sleep ${token}`);
    expect(await sleepers()).toEqual([]);
  });

  test.each([true, false])(
    "the last supervisor's git is waited for (persistent shell: %s)",
    async (isKept) => {
      const project = createProject();
      async function takeOver() {
        const repository = await openRepository(project.root, project.env);
        const paths = pathsFor(repository.commonDir, project.env);
        mkdirSync(paths.store, { recursive: true });
        await cleanUpPreviousSupervisor(repository, paths);
        return repository;
      }
      const last = await takeOver();
      if (isKept) last.git.launcher.keepShells(last.git.env);
      const busy = last.git.script('work', `touch busy; ${awaitFile('go')}; sleep 1.5; touch ended`, []);
      const closed = busy.then(() => last.git.launcher.close());
      onTestFinished(() => closed);
      await until(() => project.has('busy'));
      project.write({ go: '' });
      await takeOver();
      expect(project.has('ended')).toBe(true);
    },
  );
});
