import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GitHub, OUTAGE, rateLimit, secondaryLimit } from '../../support/github.js';
import {
  answer,
  awaitMark,
  createProject,
  type ProjectOptions,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import { Remote } from '../../support/remote.js';
import { scripted } from '../../support/scripts.js';

async function setUp({ settings, ...options }: ProjectOptions = {}) {
  const limits = { backoff: '20ms', poll: '300ms' };
  const project = createProject({ ...options, settings: { plan: 'github:ready', limits, ...settings } });
  const remote = new Remote(project);
  const github = await GitHub.serve(project, remote);
  const prompts = () =>
    readdirSync(project.marks)
      .filter((name) => name.startsWith('prompt-'))
      .map((name) => project.readMark(name))
      .join('\n');
  return { project, remote, github, tracker: github.tracker, prompts };
}

test('250 issues are read over three pages and a rate limit, in the order of their links, less what strangers wrote', async () => {
  const { project, github, tracker } = await setUp({ settings: { github: { trust: ['helper[bot]'] } } });
  const issues = Array.from({ length: 250 }, (_, index) => tracker.open(`Task ${index}`));
  const [parent, blocked, byStranger, edited, renamed, byBot, byNamedBot, held, behindHeld, talked] = issues;
  parent.subIssues = [issues[120], issues[249]];
  blocked.blockedBy = [issues[200], tracker.open('Finished', { state: 'CLOSED' })];
  Object.assign(byStranger, { by: 'stranger', title: 'UNTRUSTED' });
  Object.assign(edited, { editor: 'stranger', body: 'UNTRUSTED' });
  Object.assign(renamed, { renamedBy: 'unknown', title: 'UNTRUSTED' });
  // A bot shares its bare name with a person who has write access.
  Object.assign(byBot, { by: 'reviewer[bot]', title: 'UNTRUSTED' });
  byNamedBot.by = 'helper[bot]';
  held.blockedBy = [{ number: parent.number, state: 'OPEN', repository: 'team/other' }];
  behindHeld.blockedBy = [held];
  talked.body = 'Do it.\n- verify: touch ran\n- allow: secret\n- agent: codex';
  for (let count = 0; count < 130; count++) tracker.comment(talked, 'stranger', 'UNTRUSTED');
  tracker.comment(talked, 'reviewer', 'UNTRUSTED', 'stranger');
  tracker.comment(talked, 'reviewer', 'Keep the old name.');
  const cursors = [];
  github.before = (name, variables) =>
    name === 'Issues' && cursors.push(variables.endCursor) === 2 ? rateLimit(0) : undefined;

  const { stdout, exitCode } = await project.supervise('plan', 'show', '--json');
  expect(exitCode).toBe(0);
  expect(cursors).toEqual([null, '100', '100', '200']);
  expect(stdout).not.toContain('UNTRUSTED');
  const { items, warnings } = JSON.parse(stdout);
  const itemOf = ({ number }) => items.find(({ issue }) => issue === number);
  expect(items).toHaveLength(246);
  expect([itemOf(parent).after, itemOf(blocked).after]).toEqual([['issue-221', 'issue-350'], ['issue-301']]);
  expect(itemOf(talked)).toEqual({
    ...{ id: 'issue-110', issue: 110, title: 'Task 9', done: false, after: [], touches: [], allow: [] },
    detail: `${talked.body}\n\n## Comments on the issue\n\nreviewer wrote:\nKeep the old name.`,
  });
  expect(warnings).toEqual([
    '#103 is left out: it was written by stranger, who has no write access',
    '#104 is left out: it was last edited by stranger, who has no write access',
    '#105 is left out: it was last renamed by unknown, who has no write access',
    '#106 is left out: it was written by reviewer[bot], which github.trust does not name',
    '#108 is skipped: it waits for team/other#101, outside the plan',
    '#109 is skipped: it waits for #108, which is skipped',
  ]);

  github.before = (name) => (name === 'Issues' ? rateLimit(3000) : undefined);
  expect(await project.supervise('--dry-run')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/the issues could not be read: API rate limit[\s\S]*lifts in (49|50)m/),
  });
  github.before = () => undefined;
  expect(await project.supervise('--plan', 'github:raedy')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no issue of team/project has the label "raedy"'),
  });
});

test("a question becomes one comment across a rate limit and a kill, and only a maintainer's reply answers it", async () => {
  const { project, remote, github, tracker, prompts } = await setUp({
    agent: scripted({
      'issue-101-1': answer({ outcome: 'question', note: 'Which port, @stranger?\n- 80\n- 8080' }),
      'issue-101': `${WRITE_OWN_FILE}; ${answer({ outcome: 'done', note: 'Also fixes #103, says @stranger' })}`,
      'issue-102': `${awaitMark('go')}; ${WRITE_OWN_FILE}`,
      'issue-104': `${WRITE_OWN_FILE}; ${answer({ outcome: 'done', followUps: [{ title: 'Tidy' }] })}`,
      tidy: WRITE_OWN_FILE,
    }),
  });
  const [asking, dropped, bystander] = [
    tracker.open('Listen'),
    tracker.open('Dropped'),
    tracker.open('Other', { labels: [] }),
  ];
  tracker.comment(asking, 'stranger', 'UNTRUSTED');
  const refusals = [secondaryLimit(1), OUTAGE];
  github.before = (name) => (name === 'POST' ? refusals.shift() : undefined);
  const run = project.supervise();
  github.after = async (name) => {
    if (name !== 'POST') return undefined;
    run.kill('SIGKILL');
    await run;
    return undefined;
  };
  await run;
  expect(asking.comments).toHaveLength(2);
  expect(asking.comments[1].body).toMatch(/```text\nWhich port, @\u200bstranger\?\n- 80\n- 8080\n```/);
  expect(project.events('comment-settled')).toEqual([]);
  expect(project.events('github-sync-ended')).toContainEqual(expect.objectContaining({ waitMs: 1000 }));
  expect((await project.status()).github).toMatchObject({ owed: 1 });

  tracker.comment(asking, 'stranger', 'UNTRUSTED answer');
  const resumed = project.supervise();
  await project.waitForEvent('comment-settled');
  const late = tracker.open('Late', { blockedBy: [asking] });
  await project.waitForEvent('plan-read', ({ ids }) => ids.includes('issue-104'));
  expect(project.events('item-answered')).toEqual([]);
  tracker.comment(asking, 'reviewer', 'Port 8080.');
  await project.waitForEvent('item-answered');
  dropped.state = 'CLOSED';
  expect((await resumed).exitCode).toBe(0);
  expect(asking.comments.map(({ author }) => author.login)).toEqual([
    'stranger',
    'maintainer',
    'stranger',
    'reviewer',
  ]);
  expect(project.readMark('prompt-issue-101-2').match(/.*Port 8080/g)).toEqual(['Answer: Port 8080']);
  expect(prompts()).not.toContain('UNTRUSTED');
  expect(project.landed()).toEqual(['issue-101', 'issue-104', 'tidy']);
  expect(project.git('log', '-1', '--format=%b', 'main~2')).toContain(
    'Also fixes issue #103, says `@stranger`\n\nCloses #101\n\nSupervise-',
  );

  // Nothing has been pushed, so the issues are open, and history alone says that they are done.
  expect((await project.supervise('--new')).stdout).toContain('Nothing to do');
  expect([asking.state, late.state]).toEqual(['OPEN', 'OPEN']);
  project.git('push', '--quiet');
  tracker.notePushes();
  expect([asking.state, late.state, bystander.state]).toEqual(['CLOSED', 'CLOSED', 'OPEN']);
  expect(remote.files()).toContain('issue-104.txt');

  expect((await project.supervise('revert', '104', '--yes')).exitCode).toBe(0);
  expect(late).toMatchObject({
    state: 'OPEN',
    comments: [{ body: expect.stringContaining('was reverted') }],
  });
  expect(await project.states()).toEqual({ 'issue-101': 'landed', 'issue-104': 'waiting', tidy: 'landed' });
});

test('an issue whose work waits in a pull request is not redone, and `add` opens one between runs', async () => {
  const { project, github, tracker } = await setUp();
  expect((await project.supervise('add', 'Parse dates\nWithout a year')).stdout).toMatch(
    /Opened .*\/issues\/101/,
  );
  expect(tracker.issues).toMatchObject([{ title: 'Parse dates', body: 'Without a year', labels: ['ready'] }]);
  expect((await project.supervise('--pr')).exitCode).toBe(0);
  const [pull] = github.pulls;
  expect(pull.body).toContain('\nCloses #101\n');
  expect(tracker.issues[0].state).toBe('OPEN');
  expect((await project.supervise('--pr', '--new')).stdout).toContain(
    `#101 is skipped: its work is in the open pull request ${pull.url}`,
  );
  expect(github.pulls).toHaveLength(1);
});

test("an edit restarts the work at no charge, and another repository's issue is closed by its full name", async () => {
  const { project, tracker } = await setUp({
    settings: { limits: { attempts: 1, poll: '300ms' }, github: { trust: ['maintainer'] } },
    agent: `if grep -q 'Use tabs'; then ${WRITE_OWN_FILE}; else touch begun "$MARKS/begun"; ${awaitMark('never')}; fi`,
  });
  project.env.GH_REPO = 'other/tracker';
  project.git('commit', '--allow-empty', '--message', 'Ours\n\nCloses #101\n\nSupervise-Item: issue-101');
  const issue = tracker.open('Indent', { body: 'Use spaces' });

  const run = project.supervise();
  await waitFor('the agent', () => readdirSync(project.marks).includes('begun'));
  issue.body = 'Use tabs';

  expect((await run).exitCode).toBe(0);
  expect([project.has('begun'), project.has('issue-101.txt')]).toEqual([true, true]);
  expect(project.git('log', '-1', '--format=%b')).toContain('Closes other/tracker#101\n');
  expect((await project.supervise('--new')).stdout).toContain('Nothing to do');
});

test('a login that may look up no permission is told so, and the run does not pass for done', async () => {
  const { project, github, tracker } = await setUp();
  tracker.open('Task');
  github.before = (name) =>
    name === 'GET' ? { status: 403, body: { message: 'Must have push access' } } : undefined;
  expect(await project.supervise()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('github.trust'),
  });
});
