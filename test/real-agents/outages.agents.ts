import { expect, test } from 'vitest';
import { createProject, planOf } from '../support/project.js';
import { exits } from '../support/scheduler.js';
import { claude } from './clis/claude.js';
import type { Cli } from './clis/cli.js';
import { inOrder, type Script } from './model-server.js';
import { CLIS, pinned } from './pinned.js';
import { DONE } from './trial.js';

const refusal = (status: number, type: string, message: string) => ({ status, error: { type, message } });
const NEW_TERMS = refusal(400, 'invalid_request_error', 'Please accept the new terms first');
const ROTATED = refusal(401, 'authentication_error', 'OAuth token has been revoked');

async function fleet(cli: Cli, script: Script, settings = {}, plan = planOf('a')) {
  const { server, env } = await pinned([cli], script);
  const roles = { scheduler: 'off', reviewer: 'off' };
  const limits = { attempts: 1, backoff: '50ms' };
  const project = createProject({ plan, settings: { agent: cli.name, roles, limits, ...settings } });
  Object.assign(project.env, env);
  return { server, project };
}

const working = (cli: Cli) => inOrder(cli.write('a.txt', 'a\n'), DONE);
const outcomes = (project) => project.events('attempt-ended').map(({ outcome }) => outcome.kind);

test.each(CLIS)('$name: a 400 in unknown words stops a new run, and charges nothing', async (cli) => {
  const { project } = await fleet(cli, () => NEW_TERMS);
  expect(await exits(2, project.supervise())).toContain('accept the new terms');
  expect((await project.status()).items).toMatchObject([{ state: 'waiting', attempts: 0 }]);
});

test('claude: a flag that it does not know stops the run', async () => {
  const { project } = await fleet(claude, working(claude), {
    agent: { use: 'claude', args: ['--from-the-future'] },
  });
  expect(await exits(2, project.supervise())).toContain('--from-the-future');
  expect(await project.states()).toEqual({ a: 'waiting' });
});

test('claude: a token that is rotated mid-session is retried by the CLI', async () => {
  let refusals = 1;
  const { project } = await fleet(claude, (turn) =>
    turn.index === 1 && refusals-- > 0 ? ROTATED : working(claude)(turn),
  );
  await exits(0, project.supervise());
  expect([refusals < 1, outcomes(project)]).toEqual([true, ['done']]);
});

test.each([
  ['a refused login', ROTATED, 'HTTP 401'],
  [
    'a spend cap',
    refusal(400, 'invalid_request_error', 'You have reached your specified API usage limits'),
    'API usage limits',
  ],
])('claude: after it has worked, %s is waited out', async (_, refused, words) => {
  let isDown = true;
  const { project } = await fleet(
    claude,
    (turn) => {
      const [, id] = /# Item `(\w+)`/.exec(turn.prompt);
      if (id === 'b' && isDown) return refused;
      return inOrder(claude.write(`${id}.txt`, id), DONE)(turn);
    },
    {},
    planOf('a', { id: 'b', after: 'a' }),
  );
  const run = project.supervise();
  await project.waitForEvent('agent-down');
  isDown = false;
  expect(await exits(0, run)).toContain(words);
  expect(outcomes(project)).not.toContain('failed');
});

test("claude: the worker's model reviews when the default reviewer's answers 404, and nothing is built twice", async () => {
  const reviewing = inOrder(
    { tool: 'StructuredOutput', input: { pass: true, reason: 'Fine' } },
    { text: 'Done.' },
  );
  const { server, project } = await fleet(
    claude,
    (turn) => {
      if (turn.body.model.includes('haiku'))
        return refusal(404, 'not_found_error', `model: ${turn.body.model}`);
      return (turn.prompt.includes('Another agent was given') ? reviewing : working(claude))(turn);
    },
    { roles: { scheduler: 'off' }, limits: { attempts: 1 } },
  );
  expect(await exits(0, project.supervise())).toMatch(
    /the reviewer \(claude haiku\) is failing \(claude stands in\)/,
  );
  const builds = server.turns.filter(
    ({ prompt, index }) => index === 0 && !prompt.includes('Another agent was given'),
  );
  expect([builds.length, outcomes(project)]).toEqual([1, ['unavailable', 'done']]);
});
