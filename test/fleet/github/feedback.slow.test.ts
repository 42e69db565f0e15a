import { expect, test } from 'vitest';
import { GitHub, OUTAGE } from '../../support/github.js';
import { answer, createProject, WRITE_OWN_FILE, waitFor } from '../../support/project.js';
import { Remote } from '../../support/remote.js';

const NOISE = Array.from({ length: 3000 }, (_, line) => `2026-01-01T00:00:00.0000000Z step ${line}`);
const LOG = [...NOISE, '2026-01-01T00:00:01.0000000Z Error: the header is missing', ...NOISE].join('\n');

const AGENT = `cat > "$MARKS/prompt"
cat "$MARKS/prompt" >> "$MARKS/prompts"
if grep -q 'Pick a name' "$MARKS/prompt" && ! grep -q 'Answer: ' "$MARKS/prompt"; then
  ${answer({ outcome: 'question', note: 'Which name?' })}
else ${WRITE_OWN_FILE}; fi`;

async function setUp(limits = {}) {
  const settings = { pr: true, workers: 1, limits: { backoff: '20ms', poll: '300ms', ...limits } };
  const project = createProject({ agent: AGENT, settings });
  const remote = new Remote(project);
  const github = await GitHub.serve(project, remote);
  return { project, remote, github, tracker: github.tracker };
}

test('a detached run fixes a failed check and a thread once each, replies with the commit, and ends with the merge', async () => {
  const { project, remote, github, tracker } = await setUp();
  tracker.checksOn = (commit) => {
    const isFixed = remote.files(commit).some((name) => name.startsWith('check-build'));
    return [
      { name: 'build', conclusion: isFixed ? 'success' : 'failure', log: LOG },
      { name: 'docs', conclusion: 'cancelled' },
    ];
  };
  const thread = tracker.review('reviewer', 'Pick a name');
  tracker.comment(thread, 'stranger', 'UNTRUSTED');
  const ignored = tracker.review('stranger', 'UNTRUSTED');
  tracker.review('reviewer', 'Settled').isResolved = true;
  // Each reply is made, but gh hears only of an error.
  github.after = (name) => (name === 'ThreadReply' ? OUTAGE : undefined);

  expect((await project.supervise('--detach')).exitCode).toBe(0);
  try {
    await waitFor('the question', () => thread.comments[2]);
    tracker.comment(thread, 'reviewer', 'Call it total.');
    await project.waitForEvent('comment-settled', ({ key }) => key.startsWith('landed-'));
    await project.waitForEvent('review-seen', ({ review }) => review.passed === 1);
    const { waits, items, target } = await waitFor('the wait', async () => {
      const status = await project.status();
      return status.waits?.some((wait) => wait.startsWith('Waiting')) && status;
    });
    expect(waits).toEqual([expect.stringContaining('for checks and reviews')]);
    expect(items.map(({ title }) => title)).toEqual([
      'Do a',
      'Address the review of a.txt:1',
      'Fix the check build',
    ]);
    expect(thread.comments.slice(2).map(({ body }) => body)).toEqual([
      expect.stringContaining('Which name?'),
      'Call it total.',
      expect.stringContaining(`Addressed in ${items[1].commit}.`),
    ]);
    expect(remote.git('rev-list', target)).toContain(items[1].commit);
    expect(ignored.comments).toHaveLength(1);

    github.merge(github.pulls[0]);
    expect((await project.waitForEvent('run-ended')).end.state).toBe('achieved');
  } finally {
    await project.supervise('stop');
  }
  const prompts = project.readMark('prompts');
  expect(prompts).toMatch(/lines left out\nstep 2998\nstep 2999\nError: the header is missing/);
  expect(prompts).toContain('Answer: Call it total.');
  expect(prompts).not.toContain('UNTRUSTED');
});

test('a run that nobody attends waits for nothing, and the next takes up what has come, within its limit', async () => {
  const { project, tracker } = await setUp({ feedback: 2 });
  tracker.checksOn = () => [{ name: 'build', conclusion: null }];
  expect((await project.supervise()).exitCode).toBe(0);

  const thread = tracker.review('reviewer', 'Sort these');
  tracker.statusesOn = () =>
    ['lint', 'types'].map((context) => ({ context, state: 'failure', description: 'Two warnings' }));
  const { exitCode, stdout } = await project.supervise();
  expect(exitCode).toBe(0);
  expect(project.landed((await project.status()).target)).toEqual([
    'a',
    expect.stringMatching(/^review-/),
    expect.stringMatching(/^check-lint-/),
  ]);
  expect(stdout).toContain('1 left to you, past limits.feedback');
  expect(project.readMark('prompts')).toContain('Two warnings');
  expect(thread.comments).toHaveLength(2);
});

test('a check that no fix turns green is left to the user after as many items as an item has attempts', async () => {
  const { project, tracker } = await setUp({ attempts: 2 });
  tracker.checksOn = () => [{ name: 'coverage', conclusion: 'failure' }];
  await project.supervise('--detach');
  try {
    await project.waitForEvent('review-seen', ({ review }) => review.overLimit === 1);
    expect(project.events('feedback-taken')).toHaveLength(2);
    expect(project.readMark('prompt')).toContain('It still fails after 1 earlier attempt');
  } finally {
    await project.supervise('stop');
  }
});

test('the failed jobs of one matrix are one item, and a check that waits for approval is only reported', async () => {
  const { project, tracker } = await setUp();
  expect((await project.supervise()).exitCode).toBe(0);
  const red = project.git('rev-parse', (await project.status()).target);
  const job = (name: string, conclusion = 'failure') => ({ name, conclusion, log: `Error: in ${name}` });
  tracker.checksOn = (commit) =>
    commit === red
      ? [
          job('test (20, linux)', 'success'),
          job('test (22, linux)'),
          job('test (22, macos (arm))'),
          job('ci (20) / types (strict)'),
          job('ci (22) / types (strict)'),
          job('deploy', 'action_required'),
        ]
      : [];

  const { exitCode, stdout } = await project.supervise();

  expect(exitCode).toBe(0);
  expect((await project.status()).items.slice(1).map(({ title }) => title)).toEqual([
    'Fix the check test',
    'Fix the check ci / types',
  ]);
  expect(project.readMark('prompts')).toMatch(/So did "test \(22, macos \(arm\)\)".*in test \(22, linux\)/s);
  expect(stdout).toContain('4 failed, 1 waiting for a person, 1 passed');
});
