import { expect, test } from 'vitest';
import { answer, createProject } from '../../support/project.js';

const THREE_FILES = 'n=$(ls *.done 2>/dev/null | wc -l); echo "only $n of 3"; [ $n -ge 3 ]';
const ADD_A_FILE =
  'cp "$SUPERVISE_PROMPT_FILE" "$MARKS/prompt-$SUPERVISE_ITEM"; touch "$SUPERVISE_ITEM.done"';
const ONE_ITEM_A_ROUND = `n=$(ls *.done 2>/dev/null | wc -l | tr -d ' '); cp "$SUPERVISE_PROMPT_FILE" "$MARKS/round-$n"
  echo "{\\"items\\": [{\\"id\\": \\"part-$n\\", \\"title\\": \\"Part $n\\"}]}"`;

test('the scheduler plans each round from the output, with no plan file, until the command exits 0', async () => {
  const project = createProject({
    agent: ADD_A_FILE,
    settings: { roles: { scheduler: { command: ONE_ITEM_A_ROUND } }, limits: { replans: 0 } },
  });
  project.git('rm', '--quiet', 'plans/plan.md');
  project.git('commit', '--quiet', '--message', 'No plan');

  const { exitCode, all } = await project.supervise('goal', 'Three files', '--until', THREE_FILES);

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['part-0', 'part-1', 'part-2']);
  expect(project.readMark('round-2')).toMatch(/only 2 of 3[\s\S]*Three files|Three files[\s\S]*only 2 of 3/);
  expect(project.git('status', '--porcelain')).toBe('');
  expect((await project.supervise('goal')).stdout).toMatch(/Three files[\s\S]*achieved, 3 rounds/);
});

test('with the scheduler off it is one step after another; it ends budget-limited, and lasts across restarts', async () => {
  const project = createProject({ agent: `${ADD_A_FILE}; ${answer({ usage: { inputTokens: 60 } })}` });

  const limited = await project.supervise(
    'goal',
    'Three files',
    '--until',
    THREE_FILES,
    '--run-attempts',
    '2',
  );
  expect(limited.exitCode, limited.all).toBe(4);
  expect(project.landed()).toEqual(['goal', 'goal-2']);
  expect(project.readMark('prompt-goal-2')).toContain('only 1 of 3');
  expect((await project.status()).state).toBe('budget-limited');

  expect((await project.supervise()).exitCode).toBe(4);
  expect((await project.supervise('goal', 'Another', '--until', 'true')).stderr).toContain('--new');
  expect((await project.supervise('--run-attempts', '9')).exitCode).toBe(0);
  expect(project.landed()).toHaveLength(3);
  expect(project.read('plans/plan.md')).toContain('[ ]');
});

test('a red gate joins the condition, and binds again once it has passed', async () => {
  const agent = `case $SUPERVISE_ATTEMPT in 1) touch partial;; 2) touch tests-pass;; 3) rm tests-pass; touch finished;; *) touch finished;; esac`;
  const project = createProject({ agent, settings: { gates: ['test -e tests-pass'] } });

  const { exitCode, all } = await project.supervise('goal', 'Finish', '--until', 'test -e finished');

  expect(exitCode, all).toBe(0);
  expect(project.git('ls-tree', '--name-only', 'main~2')).toContain('partial');
  expect(project.events('entry-refused')).toHaveLength(1);
  expect(['tests-pass', 'finished'].map((path) => project.has(path))).toEqual([true, true]);
});

test('without a command the reviewer judges, and its reason feeds the next round', async () => {
  const reviewer = `if [ -n "$SUPERVISE_ITEM" ] || [ -e goal-2.done ]; then ${answer({ pass: true, reason: 'fine' })}
    else ${answer({ pass: false, reason: 'the second file is missing' })}; fi`;
  const project = createProject({
    agent: ADD_A_FILE,
    settings: { roles: { reviewer: { command: reviewer } } },
  });

  const { exitCode, all } = await project.supervise('goal', 'Two files');

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['goal', 'goal-2']);
  expect(project.readMark('prompt-goal-2')).toContain('the second file is missing');
});

test('a goal that cheating cannot reach ends unmet, and --clear drops it', async () => {
  const project = createProject({ agent: 'echo "exit 0" > check/it', files: { 'check/it': 'exit 1\n' } });
  expect((await project.supervise('goal', 'Pass')).stderr).toContain('the reviewer is off');

  const { exitCode, stdout } = await project.supervise(
    'goal',
    'Pass',
    '--until',
    'sh check/it',
    '--protect',
    'check/**',
    '--attempts',
    '1',
  );

  expect(exitCode).toBe(3);
  expect(stdout).toContain('protected-path');
  expect((await project.supervise('goal', '--clear')).stdout).toContain('dropped');
  expect((await project.supervise('goal')).stdout).toContain('No goal is set');
  expect((await project.supervise('--dry-run')).stdout).toContain('plans/plan.md');
});

test('rounds that land nothing are bounded by limits.replans', async () => {
  const project = createProject({ settings: { roles: { scheduler: { command: answer({ items: [] }) } } } });

  const { exitCode, stdout } = await project.supervise('goal', 'Never', '--until', 'false', '--replans', '1');

  expect(exitCode).toBe(3);
  expect(stdout).toContain('the goal is not met');
  expect(project.events('round-started')).toHaveLength(2);
});
