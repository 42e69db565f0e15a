import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, planOf, SUPERVISE, waitFor } from '../support/project.js';
import { keeperOf } from '../tui/background.js';
import { claude } from './clis/claude.js';
import { inOrder, type Reply } from './model-server.js';
import { pinned, writeFiles } from './pinned.js';
import { DONE } from './trial.js';

const tool = (name: string, input = {}): Reply => ({ tool: `mcp__supervise__${name}`, input });
const QUESTION = { text: '```json\n{"outcome": "question", "note": "Which greeting?"}\n```' };

test('Claude Code drives a run from two chats, and as its worker is refused by the same server', async () => {
  const scripts: Record<string, Reply[]> = {
    'Start the fleet': [
      tool('add', { text: 'Do b\nAdd b.txt' }),
      tool('run', { workers: 1 }),
      { text: 'Started.' },
    ],
    'Answer the fleet': [
      tool('status'),
      tool('show', { item: 'a' }),
      tool('answer', { item: 'a', text: 'Say good morning' }),
      { text: 'Answered.' },
    ],
    'Say good morning': [claude.write('a.txt', 'Good morning\n'), DONE],
    // By now, a waits for its answer.
    'Add b.txt': [tool('answer', { item: 'a', text: 'Say anything' }), claude.write('b.txt', '\n'), DONE],
  };
  const { server, env } = await pinned([claude], (turn) => {
    const [, replies = [QUESTION]] =
      Object.entries(scripts).find(([words]) => turn.prompt.includes(words)) ?? [];
    return inOrder(...replies)(turn);
  });
  const project = createProject({
    plan: planOf('a'),
    settings: { agent: 'claude', roles: { scheduler: 'off', reviewer: 'off' } },
  });
  Object.assign(project.env, env);
  onTestFinished(async () => void (await project.supervise('stop')));
  const supervise = {
    command: 'node',
    args: [SUPERVISE, 'mcp', '--project', project.root],
    // Claude Code withholds this one from its servers.
    env: { CLAUDE_CODE_OAUTH_TOKEN: env.CLAUDE_CODE_OAUTH_TOKEN },
  };
  writeFiles(env.HOME, { '.claude.json': JSON.stringify({ mcpServers: { supervise } }) });
  const chat = (input: string) =>
    execa('claude', ['-p', '--permission-mode', 'dontAsk', '--allowedTools', 'mcp__supervise'], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      input,
    });
  const outputsFor = (words: string) =>
    server.turns
      .filter(({ prompt, index }) => prompt.includes(words) && index > 0)
      .map(({ output }) => output);

  await chat('Start the fleet');
  expect(outputsFor('Start the fleet')).toEqual([
    expect.stringContaining('Added do-b'),
    expect.stringContaining('The run goes on in the background'),
  ]);
  await project.waitForEvent('attempt-ended', ({ item }) => item === 'do-b');
  expect(outputsFor('Add b.txt')[0]).toContain('an agent may not use answer');

  await chat('Answer the fleet');
  expect(outputsFor('Answer the fleet')).toEqual([
    expect.stringContaining('supervise answer a'),
    expect.stringContaining('Which greeting?'),
    expect.stringContaining('a goes on with your answer'),
  ]);
  await waitFor('the end of the run', () => !keeperOf(project));
  expect([(await project.status()).state, project.read('a.txt')]).toEqual(['achieved', 'Good morning\n']);
});
