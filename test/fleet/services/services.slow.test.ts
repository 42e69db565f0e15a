import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

// It listens on a socket file, so that tests which run side by side need no ports of their own.
const SERVER = `
const fs = require('node:fs');
const { MARKS, SUPERVISE_PORT, COMPOSE_PROJECT_NAME } = process.env;
if (fs.existsSync(MARKS + '/down')) throw new Error('the disk is gone');
fs.appendFileSync(MARKS + '/starts', [SUPERVISE_PORT, COMPOSE_PROJECT_NAME, process.env.URL].join(' ') + '\\n');
fs.mkdirSync('state');
fs.writeFileSync('state/journal', 'started');
const socket = MARKS + '/' + SUPERVISE_PORT;
fs.rmSync(socket, { force: true });
require('node:net').createServer((client) => client.on('error', () => {}).end('hello')).listen(socket);
setInterval(() => fs.existsSync(MARKS + '/crash-' + SUPERVISE_PORT) && (fs.rmSync(MARKS + '/crash-' + SUPERVISE_PORT), process.exit(9)), 20);
`;
const CLIENT = `require('node:net').connect(process.env.MARKS + '/' + process.env.SUPERVISE_PORT).on('data', (text) => process.exit(String(text) === (process.argv[2] ?? String(text)) ? 0 : 1));`;
const ASK = 'node client.js';
const CRASH = 'touch "$MARKS/crash-$SUPERVISE_PORT"; sleep 60';

function withServer({ settings = {}, service = {}, ...options }) {
  return createProject({
    ...options,
    files: { 'server.js': SERVER, 'client.js': CLIENT },
    settings: {
      services: [{ name: 'api', run: 'node server.js', ready: ASK, ...service }],
      gates: [ASK],
      limits: { backoff: '10ms', attempts: 1 },
      ...settings,
    },
  });
}

const outcomes = (project) => project.events('attempt-ended').map(({ outcome }) => outcome.kind);

test('each worktree has its own, for the agent, verify and the gates, and none outlives its job or leaves a file', async () => {
  const project = withServer({
    plan: planOf({ id: 'a', verify: `${ASK} changed` }, 'b'),
    agent: `${ASK} hello || exit 1; ${WRITE_OWN_FILE}; touch "$MARKS/at-$SUPERVISE_ITEM"; ${awaitMark('at-a')}; ${awaitMark('at-b')}
      [ $SUPERVISE_ITEM = b ] || sed -i.old s/hello/changed/ server.js; rm -f server.js.old`,
    service: {
      env: { URL: 'port:$((SUPERVISE_PORT + 1))' },
      stop: 'echo "$SUPERVISE_PORT" >> "$MARKS/stops"',
    },
  });
  expect(await project.supervise('--workers', '2')).toMatchObject({ exitCode: 0 });
  expect(project.git('diff', '--name-only', 'main~2', 'main')).toBe('a.txt\nb.txt\nplans/plan.md\nserver.js');

  const starts = project.readMark('starts').trim().split('\n');
  expect([...new Set(starts)].sort()).toEqual([
    expect.stringMatching(/^20000 supervise-my-project-\w+-worker-1 port:20001$/),
    expect.stringMatching(/^20010 supervise-my-project-\w+-worker-2 port:20011$/),
    expect.stringMatching(/^22560 supervise-my-project-\w+-gate-1 port:22561$/),
  ]);
  expect(project.readMark('stops').trim().split('\n')).toHaveLength(starts.length);
  for (const port of ['20000', '20010', '22560'])
    await expect(once(connect(join(project.marks, port)), 'connect')).rejects.toThrow('ECONNREFUSED');
});

test('one that dies under an agent and cannot start again is an outage, and costs no attempt', async () => {
  const project = withServer({
    agent: `if [ ! -e "$MARKS/was-down" ]; then ${leaveMark('was-down')}; ${leaveMark('down')}; ${CRASH}; fi; ${WRITE_OWN_FILE}`,
  });
  const run = project.supervise();
  const { failure } = await project.waitForEvent('outage-started');
  expect(failure).toMatchObject({
    name: 'service api',
    evidence: expect.stringContaining('the disk is gone'),
  });
  rmSync(join(project.marks, 'down'));
  expect(await run).toMatchObject({ exitCode: 0 });
  expect(outcomes(project)).toEqual(['interrupted', 'done']);
});

test('one that dies under a gate costs no attempt', async () => {
  const gate = `if [ -e a.txt ] && [ ! -e "$MARKS/died" ]; then ${leaveMark('died')}; ${CRASH}; fi`;
  const project = withServer({ settings: { gates: [gate] } });
  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
  expect(project.readMark('died')).toBe('');
  expect(outcomes(project)).toEqual(['done']);
});

test('an item pays for a service that its work breaks, or that dies in each of its attempts', async () => {
  const project = withServer({
    plan: planOf({ id: 'breaks', verify: 'true' }, 'kills'),
    agent: `if [ $SUPERVISE_ITEM = kills ]; then ${CRASH}; else echo 'throw 1' > server.js; fi`,
  });
  expect(await project.supervise('--workers', '1')).toMatchObject({ exitCode: 3 });
  expect(outcomes(project)).toEqual(['failed', 'interrupted', 'interrupted', 'failed']);
  expect(await project.states()).toEqual({ breaks: 'parked', kills: 'parked' });
});

test('a line may leave its server in the background, and holds no slot', async () => {
  const project = withServer({
    agent: `${ASK} && ${WRITE_OWN_FILE}`,
    service: { run: 'node server.js &' },
    settings: { heavy: { test: ['node server.js'] } },
  });
  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
});

test('one that is never ready stops the run before any work, and fails doctor', async () => {
  const project = withServer({
    service: { run: 'sleep 60', ready: 'echo not yet; false', timeout: '300ms' },
  });
  for (const { exitCode, all } of [await project.supervise(), await project.supervise('doctor')]) {
    expect(exitCode).toBe(2);
    expect(all).toMatch(/service api was not ready after 300ms.*not yet/s);
    expect(all).not.toContain('--fix-baseline');
  }
  expect(outcomes(project)).toEqual([]);
});
