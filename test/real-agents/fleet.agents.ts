import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { jobProcesses, outcomesOf, savedFiles } from '../fleet/containment-kit.js';
import {
  awaitMark,
  createProject,
  type ProjectOptions,
  planOf,
  SUPERVISE,
  waitFor,
} from '../support/project.js';
import { claude } from './clis/claude.js';
import type { Cli } from './clis/cli.js';
import { codex } from './clis/codex.js';
import { inOrder, type Script } from './model-server.js';
import { CLIS, pinned } from './pinned.js';

const done = (note: string) => ({ text: `Finished.\n\n${JSON.stringify({ outcome: 'done', note })}` });

/** Follows the script of the item that the prompt is about. */
const byItem =
  (scripts: Record<string, Script>): Script =>
  (turn) =>
    scripts[/# Item `(\w+)`/.exec(turn.prompt)[1]](turn);

/** Stands for a test run: it notes its slot, and holds that until the mark `release`. */
const HEAVY = `#!/bin/sh
echo "\${SUPERVISE_SLOT%%:*}" > "$2.slot"
${awaitMark('release')}`;

async function fleet(clis: Cli[], script: Script, { settings, ...options }: ProjectOptions = {}) {
  const { server, env, root } = await pinned(clis, script);
  const roles = { scheduler: 'off', reviewer: 'off' };
  const project = createProject({
    ...options,
    settings: { agent: clis[0].name, roles, slots: { test: 1 }, limits: { attempts: 1 }, ...settings },
  });
  Object.assign(project.env, env);
  for (const name of ['npm', 'gradlew']) writeFileSync(join(root, 'bin', name), HEAVY, { mode: 0o755 });
  const folder = join(project.root, '.git/supervise/logs');
  const logs = () =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join('\n');
  return { server, project, logs, bin: join(root, 'bin') };
}

/** Resolves once one command holds the test slot and another waits for it. */
const contention = (project) =>
  waitFor('a holder and a waiter', async () => {
    const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'args=']);
    const own = stdout.split('\n').filter((line) => line.includes(project.env.HOME));
    return ['/hold.sh ', '/slot.sh '].every((name) => own.some((line) => line.includes(name)));
  });

test.each(CLIS)('$name has a note in its next request, once, and the commit names it', async (cli) => {
  const wait = cli.shell('touch a started; until [ -e go ]; do sleep 0.1; done; rm go started');
  const { server, project } = await fleet([cli], inOrder(wait, cli.shell('true'), done('')));
  const run = project.supervise();
  const { worktree } = await project.waitForEvent('agent-started');
  await waitFor('the tool call', () => existsSync(join(worktree, 'started')));
  expect((await project.supervise('tell', 'a', 'Use tabs ✓')).stdout).toContain('before its next request');
  writeFileSync(join(worktree, 'go'), '');

  expect(await run).toMatchObject({ exitCode: 0 });
  expect(server.turns.map(({ body }) => JSON.stringify(body).split('Use tabs ✓').length - 1)).toEqual([
    0, 1, 1,
  ]);
  expect(project.git('show', '--name-only', '--format=%(trailers:key=Supervise-Agent,valueonly)')).toMatch(
    new RegExp(`^${cli.name}.*\\n+a\\nplans/plan.md$`),
  );
});

test('a note that comes during the last request starts the item again, uncharged and with its work', async () => {
  const { server, project } = await fleet([claude], (turn) => {
    if (turn.prompt.includes('Note: One more thing')) return done('');
    if (turn.index === 0) return claude.shell('echo work > a');
    execaSync(process.execPath, [SUPERVISE, 'tell', 'a', 'One more thing'], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
    });
    return done('');
  });

  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
  expect([server.turns.length, project.read('a'), (await project.status()).items[0].attempts]).toEqual([
    3,
    'work\n',
    1,
  ]);
});

test("take offers claude's conversation, which reopens in the person's folder", async () => {
  const asks = {
    text: `I wondered about pelicans.\n\n${JSON.stringify({ outcome: 'question', note: 'Which?' })}`,
  };
  const { server, project } = await fleet([claude], () => asks);
  await project.supervise();
  const { stdout: cwd, stderr } = await project.supervise('take', 'a');
  const [, ...args] = /claude --resume \S+/.exec(stderr)[0].split(' ');

  await execa('claude', [...args, '-p', 'Go on'], {
    cwd,
    env: project.env,
    extendEnv: false,
    stdin: 'ignore',
  });
  expect(JSON.stringify(server.turns.at(-1).body)).toContain('pelicans');
});

test.each([true, false])(
  "codex reads the project's settings only if the person trusts it: %s",
  async (isTrusted) => {
    const { server, project } = await fleet([codex], inOrder(codex.shell('touch a'), done('')), {
      files: { '.codex/config.toml': 'developer_instructions = "Mind the gap"\n' },
    });
    const trust = `\n[projects."${project.root}"]\ntrust_level = "trusted"\n`;
    if (isTrusted) appendFileSync(join(project.env.HOME, '.codex/config.toml'), trust);

    expect((await project.supervise()).exitCode).toBe(0);
    expect(JSON.stringify(server.turns[0].body).includes('Mind the gap')).toBe(isTrusted);
  },
);

test("claude keeps to the local settings in the person's checkout", async () => {
  const script = inOrder(claude.write('locked/a', ''), claude.shell('echo "$FROM_LOCAL" > seen'), done(''));
  const { project, logs } = await fleet([claude], script);
  const settings = { env: { FROM_LOCAL: 'yes' }, permissions: { deny: ['Edit(/locked/**)'] } };
  project.write({ '.claude/settings.local.json': JSON.stringify(settings) });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.read('seen'), project.has('locked')], all + logs()).toEqual([0, 'yes\n', false]);
});

describe.each(CLIS)('$name', (cli) => {
  test.each(['auto', 'off'])(
    'lands a plan, waits for a slot and is billed exactly, with isolation %s',
    async (isolation) => {
      // OpenCode and Claude have a hook for programs run by path.
      const byPath = isolation === 'off' && ['claude', 'opencode'].includes(cli.name);
      const tested = (id: string) => (turn) =>
        inOrder(
          cli.shell(`${byPath ? `${bin}/gradlew` : 'npm'} test ${id}`),
          cli.write(`${id}.txt`, `${id}\n`),
          done(`Wrote ${id}`),
        )(turn);
      const { server, project, logs, bin } = await fleet(
        [cli],
        byItem({
          hello: tested('hello'),
          world: tested('world'),
          both: inOrder(
            cli.shell('cat hello.txt world.txt > both.txt && git add both.txt'),
            done('Joined the two'),
          ),
        }),
        { plan: planOf('hello', 'world', { id: 'both', after: 'hello, world' }), settings: { isolation } },
      );

      const running = project.supervise('--workers', '2');
      await contention(project);
      project.mark('release');
      const { exitCode, all } = await running;

      expect(exitCode, all + logs()).toBe(0);
      expect(project.landed().toSorted()).toEqual(['both', 'hello', 'world']);
      expect(['both.txt', 'hello.slot', 'world.slot'].map((path) => project.read(path))).toEqual([
        'hello\nworld\n',
        'test\n',
        'test\n',
      ]);
      expect(project.git('log', '-1', '--format=%B')).toMatch(
        new RegExp(`^Do both\n\nJoined the two\n\nSupervise-Agent: ${cli.name}.*\nSupervise-Item: both\n$`),
      );
      expect(project.git('status', '--porcelain')).toBe('');
      expect((await project.status()).usage).toMatchObject(server.billed);
    },
  );

  test('as a resolver, settles a conflict with git rm', async () => {
    const workers = byItem({
      drop: inOrder(cli.shell(`${awaitMark('release')}; rm old.txt`), done('Dropped it')),
      edit: inOrder(
        cli.shell(`${awaitMark('release')}; echo new > old.txt; touch edited`),
        done('Edited it'),
      ),
    });
    const resolver = inOrder(
      cli.shell('git rm old.txt && touch resolved && git add resolved'),
      done('Kept it deleted'),
    );
    const { server, project, logs } = await fleet(
      [cli],
      (turn) => (turn.prompt.includes('`git rm`') ? resolver : workers)(turn),
      {
        plan: planOf('drop', 'edit'),
        files: { 'old.txt': 'old\n' },
      },
    );

    const running = project.supervise('--workers', '2');
    await waitFor('both workers', () => server.turns.length >= 2);
    project.mark('release');
    const { exitCode, all } = await running;

    expect(exitCode, all + logs()).toBe(0);
    expect(['old.txt', 'edited', 'resolved'].filter((path) => project.has(path))).toEqual([
      'edited',
      'resolved',
    ]);
  });

  test('killed in the middle of a command, leaves no process', async () => {
    const { project } = await fleet(
      [cli],
      inOrder(cli.shell('nohup sleep 600 >/dev/null 2>&1 & npm test a')),
      { settings: { isolation: 'off' } },
    );
    const running = project.supervise();
    const commandsOf = (pid: string) =>
      execaSync('ps', ['-ww', '-o', 'args=', '-p', pid], { reject: false }).stdout;
    await waitFor('the command', () =>
      jobProcesses(project).some((pid) => commandsOf(pid).includes('/hold.sh ')),
    );

    const agent = jobProcesses(project).find((pid) =>
      new RegExp(`^(\\S*node )?(\\S*/)?${cli.name} `).test(commandsOf(pid)),
    );
    const before = jobProcesses(project);
    process.kill(Number(agent), 'SIGKILL');
    await project.waitForEvent('attempt-ended');

    expect(outcomesOf(project, 'a')[0].kind).toBe('signalled');
    expect(jobProcesses(project).filter((pid) => before.includes(pid))).toEqual([]);
    running.kill('SIGTERM');
  });

  test('a bad key stops the run with the remedy, and no attempt is charged', async () => {
    const { server, project } = await fleet([cli], () => cli.refusals.auth);
    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(2);
    expect(all).toMatch(new RegExp(`could not sign in[^]*Run\\s+\`${cli.name}`));
    expect(server.turns.length).toBeLessThanOrEqual(2);
    expect(outcomesOf(project, 'a')).toMatchObject([{ kind: 'unavailable', isAgentDown: true }]);
    expect(await project.states()).toEqual({ a: 'waiting' });
  });

  test('at a usage limit the work is kept, and no attempt is charged', async () => {
    const { server, project } = await fleet(
      [cli],
      inOrder(cli.write('half.txt', 'half\n'), cli.refusals['usage-limit']),
    );
    const running = project.supervise();
    const { outcome } = await project.waitForEvent('attempt-ended');
    running.kill('SIGTERM');
    await running;

    expect(outcome).toMatchObject({ kind: 'unavailable', reason: expect.stringContaining('usage limit') });
    expect(savedFiles(project)).toContain('half.txt');
    expect(project.events('item-parked')).toEqual([]);
    expect((await project.status()).usage).toMatchObject(server.billed);
  });
});

test('one run mixes all four', async () => {
  const scripts = CLIS.map((cli) => [
    cli.name,
    inOrder(cli.write(`${cli.name}.txt`, 'here\n'), done('Wrote it')),
  ]);
  const plan = planOf(...CLIS.map(({ name }) => ({ id: name, agent: name })));
  const { server, project, logs } = await fleet(CLIS, byItem(Object.fromEntries(scripts)), { plan });

  const { exitCode, all } = await project.supervise('--workers', '4');

  expect(exitCode, all + logs()).toBe(0);
  expect(CLIS.filter(({ name }) => project.has(`${name}.txt`))).toEqual(CLIS);
  expect((await project.status()).usage).toMatchObject(server.billed);
});

test('two Claude subagents share one test slot', async () => {
  const calls = ['left', 'right'].map((side) => claude.delegate(`Test the ${side} side.`)[0]());
  const main = inOrder({ calls }, done('Tested both'));
  const { server, project, logs } = await fleet([claude], (turn) => {
    const side = /Test the (\w+) side/.exec(turn.prompt)?.[1];
    return (side ? inOrder(claude.shell(`npm test ${side}`), { text: 'It passes.' }) : main)(turn);
  });

  const running = project.supervise();
  await contention(project);
  project.mark('release');
  const { exitCode, all } = await running;

  expect(exitCode, all + logs()).toBe(0);
  expect([project.read('left.slot'), project.read('right.slot')]).toEqual(['test\n', 'test\n']);
  expect((await project.status()).usage).toMatchObject(server.billed);
});
