import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { answer, createProject, planOf } from '../../support/project.js';
import { inTurn, ONE_TRY, scripted } from '../../support/scripts.js';

const HEADING = 'Findings that no reviewer saw';

test("a gate's script that is replaced by `exit 0` is refused with no reviewer, so red work stays out", async () => {
  const check = '#!/bin/sh\n[ "$(cat state)" = good ]\n';
  const project = createProject({
    plan: planOf('cheat', 'red'),
    files: { 'check.sh': check, state: 'good\n' },
    agent: scripted({ cheat: "echo 'exit 0' > check.sh", red: 'echo bad > state' }),
    settings: { gates: ['sh check.sh'], workers: 1, ...ONE_TRY },
  });

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ cheat: 'parked', red: 'parked' });
  expect(all).toMatch(/the audit refused check\.sh.*\(gate-weakening\)/);
  expect([project.read('check.sh'), project.read('state')]).toEqual([check, 'good\n']);
});

test("`allow` passes a default from a copied .env, which stays redacted, but not an agent's key", async () => {
  const [value, key] = ['dev-secret-change-me', 'dummy-agent-key-0451'];
  const project = createProject({
    plan: planOf('plain', { id: 'allowed', allow: 'secret' }, { id: 'key', allow: 'secret' }),
    files: { '.gitignore': '.env\n' },
    agent: scripted({
      plain: 'grep JWT .env > .env.sample',
      allowed: 'grep JWT .env | tee .env.example',
      key: 'grep API .env > .env.key',
    }),
    settings: { copy: ['.env'], ...ONE_TRY },
  });
  project.write({ '.env': `JWT_SECRET=${value}\nANTHROPIC_API_KEY=${key}\n` });

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ plain: 'parked', allowed: 'landed', key: 'parked' });
  expect(project.read('.env.example')).toBe(`JWT_SECRET=${value}\n`);
  expect(all).toContain('unless the item allows `secret`');
  expect(all.split(HEADING)[1]).toContain('.env.example:1: a secret value from a copied .env file');
  const logs = (await project.supervise('logs', 'allowed')).all;
  expect(logs).toContain('JWT_SECRET=[secret]');
  expect([all, logs, (await project.supervise('report')).all].join()).not.toContain(value);
  const stored = execaSync('grep', ['-rl', value, '.git/supervise'], { cwd: project.root, reject: false });
  expect(stored.stdout).toBe('');
});

const doubtful = {
  plan: planOf(...inTurn('one', 'many', 'clean')),
  agent: scripted({
    one: 'echo "// TODO: later, FIXME: implement" > one.js',
    many: 'for n in 1 2 3 4 5; do echo "// See TODO: implement $n" > many-$n.js; done',
    clean: 'touch clean',
  }),
};

test('findings that no reviewer saw close the run, by item and bounded, and the report has them all', async () => {
  const project = createProject(doubtful);

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  const found = (path: string) => `    ${path}:1: a comment stands in for the code (placeholder)`;
  expect(all.split(`${HEADING}\n`)[1].split('\n\n')[0].split('\n')).toEqual([
    '  one: Do one',
    found('one.js'),
    '  many: Do many',
    ...['many-1.js', 'many-2.js', 'many-3.js'].map(found),
    '    … and 2 more: supervise report',
  ]);
  expect((await project.supervise('report')).stdout).toMatch(/many-5\.js.*\| no +\|/);
});

test('findings that a reviewer passed are only in the report', async () => {
  const reviewer = { command: answer({ pass: true, reason: 'fine' }) };
  const project = createProject({ ...doubtful, settings: { roles: { reviewer } } });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).not.toContain(HEADING);
  expect((await project.supervise('report')).stdout).toMatch(/one\.js.*\| yes +\|/);
});
