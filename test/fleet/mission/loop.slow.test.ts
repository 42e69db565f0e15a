import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

const PROMISE = '<promise>COMPLETE</promise>';
const PROMPT = `Do the next thing in NOTES.md. When all is done, print:\n${PROMISE}\n`;

test("feeds the same prompt, lands green iterations, carries a red one's work, and ends when the checks agree", async () => {
  const agent = `cat | tee "$MARKS/prompt-$SUPERVISE_ATTEMPT"; pwd >> "$MARKS/folders"; echo $SUPERVISE_ATTEMPT >> NOTES.md
    case $SUPERVISE_ATTEMPT in
      1) touch one; echo mine >> plans/plan.md;;
      2) touch two broken; echo 'Done. ${PROMISE}';;
      3) rm broken;;
      4) cp NOTES.md "$MARKS/notes"; echo 'Done. ${PROMISE}';;
    esac`;
  const project = createProject({ agent, settings: { gates: ['test ! -e broken'] } });
  project.write({ 'PROMPT.md': PROMPT, 'NOTES.md': 'notes\n' });

  const { exitCode, all } = await project.supervise('loop', 'PROMPT.md');

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['step-1', 'step-2', 'step-3']);
  expect(['one', 'two', 'broken'].map((path) => project.has(path))).toEqual([true, true, false]);
  expect([1, 2, 4].map((number) => project.readMark(`prompt-${number}`))).toEqual([PROMPT, PROMPT, PROMPT]);
  expect(project.readMark('prompt-3')).toContain('have not landed: gate');
  expect(new Set(project.readMark('folders').trim().split('\n')).size).toBe(1);
  expect(project.readMark('notes')).toBe('notes\n1\n2\n3\n4\n');
  expect(project.read('plans/plan.md')).toMatch(/\[ \][\s\S]*mine/);
  expect(project.git('status', '--porcelain')).toBe('?? NOTES.md\n?? PROMPT.md');
});

test('ends unmet after iterations that land nothing, which --every spaces out', async () => {
  const project = createProject({ agent: 'cat', files: { 'PROMPT.md': PROMPT } });

  const { exitCode } = await project.supervise('loop', 'PROMPT.md', '--patience', '2', '--every', '1s');

  expect(exitCode).toBe(3);
  const [first, second, ...more] = project.events('attempt-started');
  expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
  expect(more).toEqual([]);
});

test('goes on past its own promise while goal.until fails, and stops at a limit', async () => {
  const project = createProject({
    agent: 'touch $SUPERVISE_ATTEMPT; echo FINISHED',
    files: { 'PROMPT.md': 'Work.\n' },
    settings: { goal: { until: 'test -e 3' } },
  });
  const loop = ['loop', 'PROMPT.md', '--promise', 'FINISHED'];

  expect((await project.supervise(...loop, '--run-attempts', '2')).exitCode).toBe(4);
  expect((await project.supervise(...loop)).exitCode).toBe(0);
  expect(project.landed()).toHaveLength(3);
});
