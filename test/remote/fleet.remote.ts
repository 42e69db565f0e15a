import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { answer, awaitMark, leaveMark, planOf } from '../support/project.js';
import { CLAUDE_ALONE, standInClaude } from '../support/stand-in-claude.js';
import { Window } from '../tui/tmux.js';
import { createFleet, Host, SIGN_WITH_HOST } from './kit.js';

/** Every payload in the history of every workflow on the server, decoded. */
async function payloadsOn(server) {
  const workflows = JSON.parse((await server.cli('workflow', 'list', '--output', 'json')).stdout);
  const histories = [];
  for (const { execution } of workflows)
    histories.push(
      (await server.cli('workflow', 'show', '-w', execution.workflowId, '--output', 'json')).stdout,
    );
  return histories
    .map((text) => text.replace(/"data": *"(.*?)"/g, (_, data) => Buffer.from(data, 'base64').toString()))
    .join('');
}

test('two workers do the attempts and the gates, and no code or key goes through Temporal or is left on the remote', async () => {
  const { project, server, run, lend, refsOnOrigin } = await createFleet({
    plan: planOf('a', 'b', { id: 'c', after: 'a, b', verify: 'test -e a.txt' }, 'red'),
    settings: {
      agent: {
        command: `
          ${leaveMark('$HOST')}; ${awaitMark('one')}; ${awaitMark('two')}
          printf 'the-%s %s' code "$AGENT_KEY" > "$SUPERVISE_ITEM.txt"; echo "working on $HOST"`,
        env: { AGENT_KEY: 'the-supervisors-own-key-1234' },
      },
      roles: { reviewer: { command: `echo "reviewed on $HOST"; ${answer({ pass: true, reason: 'fine' })}` } },
      gates: ['test ! -e red.txt'],
      limits: { attempts: 1 },
    },
  });
  lend('one');
  lend('two');
  const { exitCode, stdout } = await run();

  expect(exitCode).toBe(3);
  expect(await project.states()).toEqual({ a: 'landed', b: 'landed', c: 'landed', red: 'parked' });
  expect(project.read('a.txt')).toBe('the-code ');
  expect(stdout).toMatch(/a: attempt 1 on worker 1 on (one|two)/);
  expect((await project.supervise('logs', 'c')).stdout).toMatch(/working on (one|two)[\s\S]*reviewed on \1/);
  expect((await project.supervise('report')).stdout).toContain('worker 1 on two');
  const gates = project.events('gate-started');
  expect(gates.find(({ purpose }) => purpose === 'batch').host).toMatch(/one|two/);
  const blaming = gates.filter(({ purpose }) => purpose === 'suspect');
  expect(new Set(blaming.map(({ host }) => host))).toEqual(new Set([undefined]));

  const payloads = await payloadsOn(server);
  expect(payloads).toContain('attempt-1');
  expect(payloads).not.toMatch(/the-code|own-key|Do a/);
  expect(refsOnOrigin()).toEqual(['refs/heads/main', 'refs/supervise/project']);
});

test('the fleet view shows a remote attempt by its host, and a kill reaches it', async () => {
  const { project, server, lend } = await createFleet({
    agent: `echo half > half.txt; echo '{"usage": {"inputTokens": 4200}}'; echo 'thinking hard'; supervise slot build -- sh -c '${awaitMark('never')}'`,
    settings: { limits: { attempts: 1 } },
  });
  onTestFinished(async () => void (await project.supervise('stop')));
  const window = new Window(project, ['--temporal', server.address, '--workers', '0'], {
    columns: 120,
    rows: 36,
  });
  await window.shows('No remote worker is here');
  const host = lend('box', ['--slot', 'build=5']);
  await window.shows(/box 1 +#1 a Do a +1 +agent +thinking hard.* 4\.2k/);
  await window.shows(/build on box +1\/5/);
  expect((await project.status()).hosts).toEqual([{ name: 'box', workers: 1, busy: 1 }]);

  await project.supervise('kill', 'a');
  const { outcome } = await project.waitForEvent('attempt-ended');
  expect(outcome).toEqual({ kind: 'failed', reason: 'a person killed it' });
  expect(project.git('show', `${project.events('work-saved')[0].work.ref}:half.txt`)).toBe('half');
  await host.says('a: handed in');
});

test("the run's budget and its watchdog both reach a remote agent", async () => {
  const { project, run, lend } = await createFleet({
    plan: planOf('silent', 'spender'),
    agent: `[ $SUPERVISE_ITEM = silent ] && exec sleep 600; while :; do echo '{"usage": {"inputTokens": 100}}'; sleep 0.1; done`,
    settings: { limits: { attempts: 1, silence: '3s', tokens: 1000 } },
  });
  lend('box');

  expect((await run()).exitCode).toBe(4);
  expect(project.events('watchdog-fired')).toMatchObject([{ attempt: 1, stop: { kind: 'silence' } }]);
  expect(project.events('attempt-ended').map(({ outcome }) => outcome.kind)).toEqual([
    'failed',
    'interrupted',
  ]);
});

test('a worker that cannot pass the gates is turned away with the evidence, and this machine works on', async () => {
  const { project, run, lend } = await createFleet({
    agent: `${awaitMark('go')}; ${SIGN_WITH_HOST}`,
    settings: { gates: ['[ -z "$HOST" ] || no-such-compiler'] },
  });
  const running = run('--workers', '1');
  const { exitCode, stderr } = await lend('bare').child;
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/passes on the supervisor's machine[\s\S]*no-such-compiler: .*not found/);
  await project.waitForEvent('host-left');
  project.mark('go');

  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.read('a.txt')).toBe('here\n');
  expect(project.events('host-joined')).toEqual([]);
});

test("a bad key or a usage limit takes only that worker's machine out of the fleet", async () => {
  const { project, run, lend } = await createFleet({
    settings: { ...CLAUDE_ALONE, limits: { attempts: 1 } },
  });
  standInClaude(
    project,
    'case $HOST in unpaid) replay bad-key; exit 1;; spent) replay usage-limit; exit 1;; esac; finish',
  );
  const running = run();
  expect((await lend('unpaid').child).exitCode).toBe(2);
  lend('spent');
  await project.waitForEvent(
    'host-left',
    ({ host, reason }) => host === 'spent' && reason.includes('usage limit'),
  );
  lend('sound');

  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.events('attempt-started').at(-1).host).toBe('sound');
  expect(project.events('agent-limited')).toEqual([]);
});

test('uncommitted specs and prompts travel, and ignored files are for each machine to provide', async () => {
  const { project, run, lend } = await createFleet({
    agent: 'cat specs/new.md .env - > a.txt',
    files: { '.gitignore': '.env\n' },
    settings: { copy: ['.env'] },
  });
  project.write({
    '.env': 'PLACE=here\n',
    'specs/new.md': 'A spec\n',
    'plans/prompts/worker.md': 'Please: {{item.title}}',
  });
  const running = run();
  const refused = await lend('box').child;
  expect(refused).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/need \.env[\s\S]*--copy-from/),
  });
  const folder = join(project.scratch, 'private');
  mkdirSync(folder);
  writeFileSync(join(folder, '.env'), 'PLACE=there\n');
  lend('box', ['--copy-from', folder]);

  expect(await running).toMatchObject({ exitCode: 0 });
  expect(project.read('a.txt').trim()).toBe('A spec\nPLACE=there\nPlease: Do a');
});

test('uncommitted specs that come and go during a run reach the next attempt', async () => {
  const { project, run, lend } = await createFleet({
    plan: planOf('a', { id: 'b', after: 'a' }),
    agent: `${leaveMark('started')}; ${awaitMark('go')}; ls specs > "$SUPERVISE_ITEM.txt"`,
  });
  project.write({ 'specs/old.md': 'Old\n' });
  lend('box');
  const running = run();
  await project.waitForMark('started');
  rmSync(join(project.root, 'specs/old.md'));
  project.write({ 'specs/new.md': 'New\n' });
  await project.waitForEvent('specs-read', ({ changed }) => changed.includes('specs/new.md'));
  project.mark('go');

  expect(await running).toMatchObject({ exitCode: 0 });
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['old.md\n', 'new.md\n']);
});

test("with no remote, a worker uses the supervisor's own repository, and serves one run after another", async () => {
  const { project, server, run } = await createFleet();
  project.git('remote', 'remove', 'origin');
  const args = [
    '--temporal',
    server.address,
    '--repo',
    project.root,
    '--agent-command',
    'echo own > "$SUPERVISE_ITEM.txt"',
  ];
  const host = new Host(project, 'box', args);
  await host.says('Waiting for a run');
  expect((await new Host(project, 'box', args).child).stderr).toContain('already lends this machine');

  expect(await run()).toMatchObject({ exitCode: 0 });
  project.commit({ 'plans/plan.md': `${project.read('plans/plan.md')}- [ ] B\n` });
  expect(await run()).toMatchObject({ exitCode: 0 });
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['own\n', 'own\n']);
  expect(project.git('for-each-ref', 'refs/supervise/parcels')).toBe('');
});

test('work that holds a key never reaches the git remote', async () => {
  const key = 'a-hosts-own-key-9876';
  const { project, origin, run, lend } = await createFleet({
    agent: 'echo "$MY_KEY" | tee a.txt',
    settings: { limits: { attempts: 1 } },
  });
  lend('box', [], { MY_KEY: key });
  const { exitCode, stdout } = await run();

  expect(exitCode).toBe(3);
  expect(stdout).toMatch(/box: a: its work holds a key[\s\S]*the audit refused a.txt/);
  const objects = project.git('--git-dir', origin, 'cat-file', '--batch', '--batch-all-objects');
  expect(objects).toContain('the audit refused');
  expect(objects).not.toContain(key);
});

test('a conflict between two hosts is resolved here, and --push publishes the result', async () => {
  const { project, origin, run, lend } = await createFleet({
    plan: planOf('a', 'b'),
    agent: `${leaveMark('$SUPERVISE_ITEM')}; ${awaitMark('a')}; ${awaitMark('b')}; echo $SUPERVISE_ITEM > same.txt`,
    settings: { roles: { resolver: { command: 'echo "both$HOST" > same.txt' } } },
  });
  lend('one');
  lend('two');

  expect(await run('--push', 'origin')).toMatchObject({ exitCode: 0 });
  expect(project.git('--git-dir', origin, 'show', 'main:same.txt')).toBe('both');
});

test('files in Git LFS travel both ways', async () => {
  const { project, origin, run, lend } = await createFleet({ agent: 'cat in.bin in.bin > out.bin' });
  for (const home of [project.env.HOME, join(project.scratch, 'home of box')]) {
    mkdirSync(home, { recursive: true });
    writeFileSync(
      join(home, '.gitconfig'),
      '[filter "lfs"]\nprocess = git-lfs filter-process\nrequired = true\n',
    );
  }
  project.git('remote', 'set-url', 'origin', `file://${origin}`);
  project.commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'in.bin': 'large\n' });
  lend('box', ['--repo', `file://${origin}`]);

  expect(await run()).toMatchObject({ exitCode: 0 });
  expect(project.git('show', 'main:out.bin')).toContain('oid sha256:');
  expect(project.read('out.bin')).toBe('large\nlarge\n');
});

test('a note reaches a remote attempt by a restart, which keeps its work and costs no attempt', async () => {
  const { project, run, lend } = await createFleet({
    agent: `grep -q 'Note: Use tabs' || { echo half > half.txt; ${leaveMark('working')}; ${awaitMark('never')}; }; ${SIGN_WITH_HOST}`,
    settings: { limits: { attempts: 1 } },
  });
  lend('box');
  const running = run();
  await project.waitForMark('working');

  expect((await project.supervise('tell', 'a', 'Use tabs')).stdout).toContain('starts again with your note');
  expect((await running).exitCode).toBe(0);
  expect([project.read('half.txt'), project.read('a.txt')]).toEqual(['half\n', 'box\n']);
});
