import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { identify } from '../../../src/process/identity.js';
import { createProject, planOf, SUPERVISE, WRITE_OWN_FILE, waitFor } from '../../support/project.js';
import { writeStandInInhibitors } from '../../support/stand-in-inhibitors.mjs';
import { agent, engineOf, keeperOf } from '../../tui/background.js';
import { backgroundProject } from '../../tui/tmux.js';

test('a run keeps the machine awake until it dies, and says so when it cannot', async () => {
  const project = createProject({ agent });
  writeStandInInhibitors(project.bin, 'echo "$$ $*" >"$MARKS/lock"');
  async function start(times: number) {
    const run = project.supervise();
    await waitFor('an agent', () => project.events('agent-started').length === times);
    return { run, lock: Number.parseInt(project.readMark('lock'), 10) };
  }

  const first = await start(1);
  expect(project.readMark('lock')).toMatch(/ --what=sleep| -i /);
  expect(identify(first.lock)).toBeDefined();
  first.run.kill('SIGKILL');
  await waitFor('the release', () => identify(first.lock) === undefined);
  expect((await first.run).all).not.toContain('may go to sleep');

  const second = await start(2);
  process.kill(second.lock);
  await project.waitForEvent('notice', ({ text }) =>
    text.includes('From now on the machine may go to sleep'),
  );
  second.run.kill('SIGINT');
  await second.run;

  writeStandInInhibitors(project.bin, 'echo "Access denied" >&2; exit 1');
  project.mark('go');
  expect(await project.supervise()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/sleep +the machine may go to sleep, as \S+ failed: Access denied/),
  });
});

test('a hung engine is restarted, and the run goes on', async () => {
  const project = backgroundProject({ agent, settings: { limits: { heartbeat: '5s' } } });
  await project.supervise('--detach');
  await project.waitForEvent('agent-started');
  process.kill(engineOf(project).pid, 'SIGSTOP');
  project.mark('go');

  await waitFor('the end', () => keeperOf(project) === undefined);

  expect(project.landed()).toEqual(['a']);
  expect(project.read('.git/supervise/logs/engine.log')).toContain('the engine hung for 5s');
});

test('stop ends a run whose engine hangs, and nothing starts again', async () => {
  const project = backgroundProject({ agent });
  await project.supervise('--detach');
  await project.waitForEvent('agent-started');
  process.kill(engineOf(project).pid, 'SIGSTOP');

  expect(await project.supervise('stop')).toMatchObject({ exitCode: 0 });
  expect([keeperOf(project), project.events('supervisor-started').length]).toEqual([undefined, 1]);
});

test('a back-off survives a clock that is set back by an hour', async () => {
  const project = createProject({
    agent: `[ -e "$MARKS/back" ] || kill -9 $$; ${WRITE_OWN_FILE}`,
    settings: { limits: { backoff: '2s', signalDeaths: 9 } },
  });
  const clock = join(project.scratch, 'clock.cjs');
  writeFileSync(
    clock,
    `const { now } = Date;
    Date.now = () => now() - (require('node:fs').existsSync(process.env.MARKS + '/back') ? 3600000 : 0);`,
  );
  project.env.NODE_OPTIONS = `--require ${clock}`;

  const run = project.supervise();
  await project.waitForEvent('attempt-ended');
  project.mark('back');

  expect(await run).toMatchObject({ exitCode: 0 });
  expect(project.events('landed')[0].at).toBeLessThan(project.events('run-started')[0].at);
});

test('without the rights of root, checkouts with read-only folders are reset and removed', async () => {
  const lockAll = 'mkdir -p cache/mod src/made; touch cache/mod/x src/made/x src/stray; chmod -R a-w .';
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a', verify: lockAll }),
    agent: `echo "$SUPERVISE_ITEM" >>src/log; echo >>supervise.yaml; ${lockAll}`,
    files: { 'src/log': '', 'docs/same': '', '.gitignore': 'cache\nmade\nstray\n' },
    settings: {
      workers: 1,
      limits: { attempts: 1 },
      gates: [
        `[ -w docs ] && [ ! -e cache ] && [ ! -e src/stray ] && echo >docs/same && { ${lockAll}; }`,
        '[ ! -s docs/same ]',
      ],
    },
  });
  // Root without these is refused by a folder's mode like anyone else.
  const unprivileged =
    process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  function supervise(...args: string[]) {
    const [file, ...rest] = [...unprivileged, process.execPath, SUPERVISE, ...args];
    return execa(file, rest, {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      all: true,
      reject: false,
      timeout: 100_000,
    });
  }
  const checkouts = () =>
    readdirSync(project.scratch, { recursive: true, encoding: 'utf8' }).filter((path) =>
      /\/(gate|worker)-\d[^/]*$/.test(path),
    );

  const { exitCode, all } = await supervise();
  expect([exitCode, project.read('src/log')], all).toEqual([0, 'a\nb\n']);
  expect(project.events('gate-ended').filter(({ result }) => result.verdict === 'red')).toEqual([]);
  expect(checkouts().filter((path) => /kept|lost/.test(path))).toEqual([]);

  const cleaned = await supervise('clean', '--yes');
  expect([cleaned.exitCode, checkouts()], cleaned.all).toEqual([0, []]);
});
