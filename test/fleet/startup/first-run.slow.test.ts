import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../src/agents/adapters.js';
import { settingsJsonSchema } from '../../../src/config/json-schema.js';
import { loadSettings } from '../../../src/config/settings.js';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  WRITE_OWN_FILE,
} from '../../support/project.js';
import { CLAUDE_ALONE, standInClaude } from '../../support/stand-in-claude.js';

const worktreeCount = (project) => project.git('worktree', 'list').split('\n').length;

test('init writes what it detects, launches nothing, and overwrites nothing', async () => {
  const manifest = { scripts: { lint: 'eslint .', test: 'node --test' }, dependencies: { left: '1' } };
  const project = createProject({ files: { 'package.json': JSON.stringify(manifest) } });
  for (const path of ['supervise.yaml', 'plans']) rmSync(join(project.root, path), { recursive: true });
  standInClaude(project, '');
  const detected = loadSettings(project.root, {}, project.root);

  const first = await project.supervise('init');
  expect(first.exitCode).toBe(0);
  expect(first.stdout).toMatch(/agents +claude\n.*wrote +supervise.yaml.*wrote +plans\/plan.md/s);
  expect(readdirSync(project.marks)).toEqual([]);
  const written = loadSettings(project.root, {}, project.root);
  expect(written).toMatchObject({ gatesFrom: 'settings', setup: detected.setup });
  expect(written.gates.map(({ run, slot }) => [run, slot])).toEqual([
    ['npm run lint', 'build'],
    ['npm test', 'test'],
  ]);
  const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(project.read('supervise.yaml'));
  expect(project.read(schema)).toBe(settingsJsonSchema());
  // The starter's example is no work for an agent.
  expect((await project.supervise('plan', 'show')).exitCode).toBe(2);
  project.write({ 'plans/plan.md': `${project.read('plans/plan.md')}\n- [ ] First\n` });
  const shown = JSON.parse((await project.supervise('plan', 'show', '--json')).stdout);
  expect(shown).toMatchObject({ items: [{ id: 'first' }], warnings: [] });

  const own = { 'supervise.yaml': `# ${schema}\nworkers: 2\n`, 'plans/plan.md': 'Notes\n', [schema]: '{}' };
  project.write(own);
  expect((await project.supervise('init')).stdout).not.toContain('wrote');
  for (const [path, text] of Object.entries(own)) expect(project.read(path)).toBe(text);
});

test('doctor tries set-up and gates in a new worktree, removes it, and says who pays', async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', agent: 'paid' }),
    settings: {
      ...CLAUDE_ALONE,
      agents: { paid: { use: 'claude', env: { ANTHROPIC_AUTH_TOKEN: 'dummy-token-1' } } },
      copy: ['.env'],
      setup: 'touch ready',
      gates: ['test -e ready -a -e .env -a ! -e uncommitted'],
    },
  });
  project.write({ '.env': '\ufeff# keys\r\nexport ANTHROPIC_API_KEY="dummy-key-1"\r\n', uncommitted: '' });
  standInClaude(project, '', ADAPTERS.claude.testedVersion);
  const { exitCode, stdout } = await project.supervise('doctor');
  expect(stdout).toContain(`ok    agent      claude ${ADAPTERS.claude.testedVersion}\n`);
  expect(stdout).toMatch(/billing +claude: the API key in ANTHROPIC_API_KEY if it loads the copied .env/);
  expect(stdout).toMatch(/billing +paid: the API key in ANTHROPIC_AUTH_TOKEN, from its env setting/);
  expect(stdout).toMatch(/limits .*200M tokens, \$100\n.*isolation.*disk.*ok +set-up.*ok +gate/s);
  expect(stdout).not.toContain('dummy');
  expect([exitCode, worktreeCount(project), project.has('ready')]).toEqual([0, 1, false]);
  expect(project.readMark('launches')).toBeUndefined();
});

test('doctor names every fault with its remedy', async () => {
  const project = createProject({
    plan: planOf({ id: 'a', after: 'nothing' }),
    settings: { ...CLAUDE_ALONE, gates: ['echo "no $DB_TOKEN"; false', 'true'] },
  });
  project.env.DB_TOKEN = 'dummy-token-1';
  const { exitCode, stdout } = await project.supervise('doctor');
  expect(stdout).toMatch(/FAIL +plan +plans\/plan.md:\d/);
  expect(stdout).toMatch(/FAIL +agent .*not on the PATH.\n {17}Install it/);
  expect(stdout).not.toMatch(/ok +billing/);
  expect(stdout).toMatch(/ok +limits .*no token or cost limit/);
  expect(stdout).toMatch(/FAIL +gate .*\| no \[secret\]\n.*--fix-baseline.*ok +gate +true.*3 faults/s);
  expect([exitCode, worktreeCount(project)]).toEqual([2, 1]);
});

test("doctor looks for a command agent's program where a worker would, and --live runs it", async () => {
  const agents = { script: { command: 'sh agent.sh' }, absent: { command: 'CI=1 no-such-agent --go' } };
  const project = createProject({ agent: './agent.sh', settings: { agents } });
  writeFileSync(join(project.root, 'agent.sh'), '#!/bin/sh\ncat >> "$MARKS/asked"\n', { mode: 0o755 });

  const untracked = await project.supervise('doctor');
  expect(untracked.stdout.match(/FAIL.*/g)).toEqual([
    'FAIL  agent      ./agent.sh is in your checkout, but not in a worktree',
    'FAIL  agent      agent.sh is in your checkout, but not in a worktree',
    'FAIL  agent      no-such-agent is not on the PATH',
  ]);
  expect([untracked.exitCode, project.readMark('asked')]).toEqual([2, undefined]);

  project.commit({ 'supervise.yaml': 'agent: {command: ./agent.sh}\ngates: ["true"]\ncopy: [agent.sh]\n' });
  const copied = await project.supervise('doctor', '--live');
  expect(copied.stdout).toMatch(/ok +live +command \(worker\) answered/);
  expect([copied.exitCode, project.readMark('asked').match(/only tests/g).length]).toEqual([0, 1]);
});

test('doctor --live quotes a command that exits 0 with other words than it was asked for', async () => {
  const { stdout } = await createProject({ agent: 'echo Your allowance is spent' }).supervise(
    'doctor',
    '--live',
  );
  expect(stdout).toMatch(/WARN +live .*Your allowance is spent/);
});

test('an interrupted doctor leaves no worktree', async () => {
  const project = createProject({ settings: { gates: [`${leaveMark('gate')}; ${awaitMark('never')}`] } });
  const doctor = project.supervise('doctor');
  await project.waitForMark('gate');
  doctor.kill('SIGINT');
  expect([(await doctor).exitCode, worktreeCount(project)]).toEqual([130, 1]);
});

test('no key reaches the journal, logs, report, notifications or a commit', async () => {
  const keys = ['dummy-1-from-env', 'dummy-2-of-agent', 'dummy-3-in-file'];
  const all = '$ANTHROPIC_API_KEY $OWN_TOKEN $(cat .env)';
  const reply = answer({
    outcome: 'done',
    note: 'KEYS',
    sign: 'Use KEYS',
    followUps: [{ title: 'Try KEYS' }],
  });
  const command = [
    WRITE_OWN_FILE,
    `git add -A; git commit -qm "With ${all}"`,
    `[ "$SUPERVISE_ITEM" = a ] && ${reply} | sed "s/KEYS/${all}/g"`,
    'true',
  ].join('\n');
  const project = createProject({
    plan: planOf('a', { id: 'b', verify: 'printf dummy-3; sleep 0.1; echo -in-file; cat .env; false' }),
    settings: {
      agent: { command, env: { OWN_TOKEN: keys[1] } },
      copy: ['.env'],
      limits: { attempts: 1 },
      notify: { command: '{ cat; env | grep ^SUPERVISE; } >> "$MARKS/told"' },
    },
  });
  project.env.ANTHROPIC_API_KEY = keys[0];
  project.write({ '.env': `STRIPE_SECRET=${keys[2]}\n` });
  const run = await project.supervise('--json');
  expect(project.landed()).toContain('a');

  const store = join(project.root, '.git/supervise');
  const logs = readdirSync(join(store, 'logs')).map((name) =>
    readFileSync(join(store, 'logs', name), 'utf8'),
  );
  const sinks = {
    printed: run.all,
    journal: JSON.stringify(project.events()),
    logs: logs.join('\n'),
    report: (await project.supervise('report')).stdout,
    commits: project.git('log', '--patch', 'main', '--', ':!supervise.yaml', ':!plans/plan.md'),
    followUps: project.read('plans/plan.md'),
  };
  for (const [sink, text] of Object.entries(sinks)) expect(text, sink).toContain('[secret]');
  for (const text of [...Object.values(sinks), project.readMark('told')])
    for (const key of keys) expect(text).not.toContain(key);
  expect(project.git('ls-tree', '-r', '--name-only', 'main')).not.toContain('.env');
});
