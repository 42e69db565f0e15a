import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { answer, awaitMark, createProject, planOf, WRITE_OWN_FILE, waitFor } from '../../support/project.js';

const SECRET = 'secret-token';
const ASK = answer({ outcome: 'question', note: 'Which one?' });

async function serveWebhook(respond = (response) => response.end()) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push({ headers: request.headers, body: JSON.parse(await text(request)) });
    respond(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { posts, url: `http://127.0.0.1:${server.address().port}/${SECRET}` };
}

async function expectNoSecret(project, output: string) {
  const found = await execa(
    'grep',
    ['-rl', '--exclude=supervise.yaml', SECRET, '.git/supervise', project.env.HOME],
    {
      cwd: project.root,
      reject: false,
    },
  );
  expect(found.stdout).toBe('');
  expect(output).not.toContain(SECRET);
}

test('tells of a parked item while the run goes on, then of its end, and a title stays text', async () => {
  const title = '<!channel> @here & $(touch owned)';
  const { url, posts } = await serveWebhook();
  const command =
    'cat >> "$MARKS/stdin"; echo "$SUPERVISE_EVENT $SUPERVISE_STATE $SUPERVISE_ITEMS" >> "$MARKS/env"';
  const project = createProject({
    plan: planOf({ id: 'asks', title }, 'slow'),
    agent: `if [ $SUPERVISE_ITEM = asks ]; then ${ASK}; else ${awaitMark('go')}; ${WRITE_OWN_FILE}; fi`,
    settings: { notify: { command, webhook: url.replace('//', '//name:p%40ss@') } },
  });

  const run = project.supervise();
  await waitFor('the first message', () => posts.length > 0 && project.readMark('env'));
  project.mark('go');
  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(3);
  expect(posts.map(({ body }) => body)).toEqual([
    { text: expect.stringContaining('(&lt;!channel&gt; @\u200bhere &amp; $(touch owned)) asks: Which one?') },
    { text: expect.stringMatching(/^supervise in my project: unmet, 1 of 2 items landed\n.*1 item parked/) },
  ]);
  expect(posts[0].headers.authorization).toBe(`Basic ${btoa('name:p@ss')}`);
  expect(project.readMark('stdin')).toContain(title);
  expect(project.readMark('env')).toBe('needs-you pursuing asks\nended unmet \n');
  expect(project.has('owned')).toBe(false);
  await expectNoSecret(project, all);
});

test('a burst of parked items is not a burst of messages', async () => {
  const { url, posts } = await serveWebhook();
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const project = createProject({ plan: planOf(...ids), agent: ASK, settings: { notify: { webhook: url } } });

  await project.supervise();

  const told = posts.flatMap(({ body }) => body.text.match(/(?<=^- )\w(?= )/gm) ?? []);
  expect(told.toSorted()).toEqual(ids);
  expect(posts.length).toBeLessThanOrEqual(2);
});

test('tells once of a target that cannot follow', async () => {
  const { url, posts } = await serveWebhook();
  const project = createProject({
    plan: planOf('a', { id: 'b', after: 'a' }),
    settings: { notify: { webhook: url } },
  });
  project.write({ 'a.txt': 'mine, and in the way' });

  await project.supervise();

  expect(posts.flatMap(({ body }) => body.text.match(/^- main could not follow/gm) ?? [])).toHaveLength(1);
});

test('a failure is only a warning, which does not hold the URL', async () => {
  const { url } = await serveWebhook((response) => response.writeHead(404).end(`no hook ${SECRET}`));
  const project = createProject({ settings: { notify: { command: `echo ${url}; exit 7`, webhook: url } } });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toContain('Warning: notify.command failed with exit code 7');
  expect(all).toContain('Warning: notify.webhook answered with status 404');
  await expectNoSecret(project, all);
});

test('a send that hangs is ended, with all that it started', async () => {
  const { url } = await serveWebhook(() => {});
  const command = `trap '' TERM; sh -c '${awaitMark('never')}' "$MARKS/straggler" & touch "$MARKS/ran"; wait`;
  const project = createProject({ settings: { notify: { command, webhook: url } } });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.readMark('ran')).toBe('');
  expect(all).toContain('notify.command did not finish in 5s');
  expect(all).toContain('notify.webhook did not answer in 5s');
  expect((await execa('pgrep', ['-f', `${project.marks}/straggler`], { reject: false })).exitCode).toBe(1);
});
