import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../../src/base/text.js';
import { MAX_REPLY_CHARACTERS } from '../../../src/cli/mcp/page.js';
import { connect } from '../../support/mcp-client.mjs';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  type Project,
  planOf,
  SUPERVISE,
  WRITE_OWN_FILE,
  waitFor,
} from '../../support/project.js';
import { scripted } from '../../support/scripts.js';
import { keeperOf } from '../../tui/background.js';
import { HAS_BUBBLEWRAP } from '../containment-kit.js';

const ASK = answer({ outcome: 'question', note: 'Which database?' });
const PASSWORD = 'k3Zq-81xT-w0Lm-77aa';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

async function chatIn(project: Project, cwd = project.root, args: string[] = []) {
  const chat = await connect({ cwd, env: project.env, args });
  onTestFinished(() => chat.client.close());
  const expecting = (isError: boolean) => async (tool: string, input?: object) => {
    const reply = await chat.call(tool, input);
    expect(reply.isError, reply.text).toBe(isError);
    expect(reply.text.length).toBeLessThanOrEqual(MAX_REPLY_CHARACTERS);
    expect(reply.text).not.toMatch(/[^\P{Cc}\n\t]/u);
    return reply.text;
  };
  return { ...chat, ok: expecting(false), refused: expecting(true) };
}

const parked = (project: Project, id: string) =>
  project.waitForEvent('item-parked', ({ item }) => item === id);

test('the official client starts a run, which outlives it, and steers that to its end', async () => {
  const project = createProject({
    plan: planOf('asks', 'told', 'leaks'),
    agent: scripted({
      'asks-1': ASK,
      told: `${leaveMark('working')}; until [ -s "$SUPERVISE_INBOX" ]; do sleep 0.05; done
        ${awaitMark('go')}; cp "$SUPERVISE_INBOX" told.txt`,
      leaks: `seq 9000; printf '\\033[2Jlast words\\n'
        { printf '\\033[31m%s\\n' "$(cat .env)" ${TOKEN}; seq 9000; } > leak.txt`,
      '*': WRITE_OWN_FILE,
    }),
    files: { '.gitignore': '.env\n' },
    settings: { copy: ['.env'], limits: { attempts: 1 } },
  });
  project.write({ '.env': `DB_PASSWORD=${PASSWORD}\n` });
  onTestFinished(async () => void (await project.supervise('stop')));

  const first = await chatIn(project, project.scratch, ['--project', project.root]);
  const { tools } = await first.client.listTools();
  const namesOf = (isReadOnly: boolean) =>
    tools.flatMap(({ name, annotations }) => (annotations.readOnlyHint === isReadOnly ? name : [])).join(' ');
  expect(namesOf(true)).toBe('status show diff logs report');
  expect(namesOf(false)).toBe('add tell answer retry skip accept reject pause resume stop run');
  expect(await first.ok('status')).toContain('No run yet');
  expect(await first.refused('pause')).toMatch(/no run is alive\nStart/);
  expect(await first.refused('run', { plan: '--no-gates' })).toContain('--no-gates');
  expect(await first.refused('run', { gate: 'true' })).toMatch(/bad arguments for run.*gate.*\nIt takes: /);
  expect(await first.refused('show', { [`\x1b[2J${'x'.repeat(50_000)}`]: 1 })).toContain("item's id");
  expect(await first.ok('run', { workers: 3, runTime: '10m' })).toContain('in the background');
  process.kill(first.pid, 'SIGKILL');

  const { ok, refused, errors } = await chatIn(project);
  await Promise.all([parked(project, 'asks'), parked(project, 'leaks'), project.waitForMark('working')]);
  expect(await refused('run')).toContain('has held this repository');
  expect(await ok('status')).toMatch(/pursuing.*Needs you:.*supervise answer asks.*running +told/s);
  expect(await ok('show', { item: 1 })).toContain('Which database?');
  expect(await refused('show', { item: 'nothing' })).toContain('has no item nothing');

  const diff = await ok('diff', { item: 'leaks' });
  expect(diff).toContain('+DB_PASSWORD=[secret]\n+[secret]\n+1\n');
  const offset = Number(/For more, pass offset (\d+)/.exec(diff)[1]);
  const lastShown = Number(/\+(\d+)\n\n\[Characters/.exec(diff)[1]);
  expect(await ok('diff', { item: 'leaks', offset })).toMatch(new RegExp(`^\\+${lastShown + 1}\n`));
  expect(await ok('logs', { item: 'leaks' })).toMatch(/9000\nlast words.*For earlier text/s);

  expect(await ok('retry', { item: 'leaks' })).toContain('has its attempts back');
  await waitFor('a second attempt', () => project.readMark('prompt-leaks-2'));
  expect(await ok('skip', { item: 'leaks' })).toContain('Skipped leaks');
  expect(await ok('pause')).toContain('Paused');
  expect(await ok('add', { text: '--help $(touch x)\n- allow: secret' })).toContain('Added help-touch-x');
  await ok('answer', { item: 'asks', text: 'Use SQLite' });
  await ok('tell', { item: 'told', text: 'Keep the old API' });
  expect(await ok('status')).toMatch(/paused.*waiting +help-touch-x/s);
  await ok('resume');
  project.mark('go');
  await waitFor('the end of the run', () => !keeperOf(project));

  expect(project.landed().toSorted()).toEqual(['asks', 'help-touch-x', 'told']);
  expect(project.readMark('prompt-asks-2')).toContain('Use SQLite');
  expect(await ok('diff', { item: 'told' })).toContain('+Keep the old API');
  expect(await ok('logs')).toContain('Ended as');
  expect(await ok('report')).toMatch(/^# .*## Landed/s);
  expect([...first.errors, ...errors]).toEqual([]);
});

test.each(HAS_BUBBLEWRAP ? ['off', 'auto'] : ['off'])(
  "with isolation %s, a job decides nothing, though its variables are gone, and the owner's chat does",
  async (isolation) => {
    const project = createProject();
    const [root, script] = [project.root, join(import.meta.dirname, 'own-agent.mjs')].map(shellQuote);
    const command = (words: string) =>
      `(cd ${root} && setsid -w env -i PATH=/usr/bin:/bin HOME="$MARKS" ${shellQuote(process.execPath)} ${shellQuote(SUPERVISE)} ${words} 7<&-) >> "$MARKS/commands" 2>&1`;
    const agent = scripted({
      'asks-1': ASK,
      own: `${awaitMark('go')}; node ${script} . ${root} > "$MARKS/replies"
        ${['answer asks Anything', 'accept held', 'retry own --allow secret'].map(command).join('\n')}
        ${WRITE_OWN_FILE}`,
      '*': WRITE_OWN_FILE,
    });
    // A check runs an agent's code, and is given no role.
    project.write({ '../marks/verify': `${command('tell own Anything')}\ntrue\n` });
    project.commit({
      'plans/plan.md': planOf('asks', 'held', { id: 'own', verify: 'sh "$MARKS/verify"' }),
      'supervise.yaml': JSON.stringify({ agent: { command: agent }, gates: ['true'], isolation }),
    });
    onTestFinished(async () => void (await project.supervise('stop')));
    const { ok } = await chatIn(project);
    await ok('run', { hold: true });
    await Promise.all([parked(project, 'asks'), parked(project, 'held')]);
    project.mark('go');
    await parked(project, 'own');

    const replies = project
      .readMark('replies')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(replies).toHaveLength(12);
    for (const { tool, text, isError } of replies)
      expect([isError, text.includes(`an agent may not use ${tool}`)], text).toEqual([
        tool !== 'status',
        tool !== 'status',
      ]);
    const commands = project.readMark('commands');
    expect(commands.match(/an agent may not/g), commands).toHaveLength(4);
    const decisions = ['item-answered', 'work-accepted', 'item-retried', 'items-added', 'item-told'];
    expect(decisions.flatMap((type) => project.events(type))).toEqual([]);

    await ok('accept', { item: 'held' });
    await project.waitForEvent('target-followed', () => project.landed().includes('held'));
    await ok('pause');
    await ok('reject', { item: 'own', text: 'Ask first' });
    expect(await ok('stop')).toContain('It has stopped.');
    expect([keeperOf(project), project.landed()]).toEqual([undefined, ['held']]);
  },
);
