import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { answer, awaitMark, createProject, leaveMark } from '../../support/project.js';

const ADD_A_LINE = `cp "$SUPERVISE_PROMPT_FILE" "$MARKS/$SUPERVISE_ITEM"
  case $SUPERVISE_ITEM in *.test-*) touch "$SUPERVISE_ITEM" ;; *) echo more >> ours.txt ;; esac`;

const says = (side: string, more = '') =>
  `echo "{\\"answers\\": [\\"${side}\\"], \\"gap\\": \\"$(cat A/* B/* | wc -l | tr -d ' ') lines in all\\"${more}}"`;
const LONGER = '$([ $(cat A/* | wc -l) -gt $(cat B/* | wc -l) ] && echo A || echo B)';

/** A critic that passes the bar, and counts its other calls. */
const critic = (line: string) => ({
  command: `[ "$SUPERVISE_REASON" = bar ] && ${answer({ pass: true, reason: '' })} && exit; echo >> "$MARKS/calls"; ${line}`,
});

/** One piece: ours has one line and gains one a round, and the bar has two. */
function gauntlet({
  judge = says(LONGER),
  agent = ADD_A_LINE,
  piece = {},
  bar = {},
  file = {},
  settings = {},
} = {}) {
  const text = {
    id: 'text',
    goal: 'A long text',
    bar: { shows: 'Two lines', capture: 'cp reference.txt "$SUPERVISE_OUT"', ...bar },
    capture: 'cp ours.txt "$SUPERVISE_OUT"',
    ...piece,
  };
  const project = createProject({
    agent,
    settings: { roles: { critic: critic(judge) }, ...settings },
    files: {
      'gauntlet.yaml': stringify({ questions: ['Which is longer?'], pieces: [text], ...file }),
      'ours.txt': 'one\n',
      'reference.txt': 'first\nsecond\n',
    },
  });
  const rounds = () => project.events('piece-judged').map(({ judgement }) => judgement);
  return { project, rounds, calls: () => project.readMark('calls')?.length ?? 0 };
}

test('the example wins both of its pieces in round 2', async () => {
  const { env } = createProject();
  const script = join(import.meta.dirname, '../../../plans/gauntlet/run.sh');
  const { stdout } = await execa('sh', [script], { env, extendEnv: false, stdin: 'ignore' });
  expect(stdout).toMatch(/about 20 agent calls[\s\S]*won +help +✗ ✗ ✓\n +won +mistake +✗ ✗ ✓/);
});

test('a win takes both orders, a confirming critic and the tests for its scenarios; the critics are blind', async () => {
  const look = `{ pwd; env; cat "$SUPERVISE_PROMPT_FILE"; git rev-parse --git-dir; find . | sort; } >> "$MARKS/seen" 2>&1
    ls -ldn A B | cut -c1-10 >> "$MARKS/modes"; find A B -newer "$MARKS/2001" >> "$MARKS/recent"; ls -l A/* B/* | cut -c1-10 >> "$MARKS/modes"`;
  const strong = `${answer({ usage: { inputTokens: 7 } })}; ${says(LONGER, ', \\"scenarios\\": [\\"Empty input\\"]')}`;
  const { project, rounds, calls } = gauntlet({
    judge: `touch -t 200101010000 "$MARKS/2001"; ${look}; ${says(LONGER)}`,
    agent: `${ADD_A_LINE}; echo 'pieces: []' > gauntlet.yaml`,
    piece: {
      capture:
        'cp ours.txt "$SUPERVISE_OUT"; chmod 700 "$SUPERVISE_OUT"/*; git init -q "$SUPERVISE_OUT"; chmod -R a-w "$SUPERVISE_OUT"',
    },
    file: { confirm: 'strong' },
    settings: { agents: { strong: { command: strong } } },
  });

  const { exitCode, all } = await project.supervise('gauntlet');

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['text.round-1', 'text.round-2', 'text.test-1']);
  expect(rounds().map(({ verdict }) => verdict)).toEqual(['lost', 'lost', 'won']);
  expect(new Set(rounds().map(({ hearings }) => hearings[0].ours)).size).toBe(2);
  expect(calls()).toBe(rounds().flatMap(({ hearings }) => hearings).length - 1);
  expect(project.readMark('text.round-2')).toMatch(/4 lines in all[\s\S]*3 lines in all/);
  expect(project.readMark('text.test-1')).toContain('Empty input');
  expect(project.read('gauntlet.yaml')).toContain('A long text');

  const seen = project.readMark('seen');
  expect(seen).toContain('not a git repository');
  expect(seen).toContain('.\n./A\n./A/file-1.txt\n./B\n./B/file-1.txt\n');
  expect(seen).not.toMatch(/\bours\b|reference|\bbar\b|long text|\bround\b|swapped|my project/i);
  expect(project.readMark('recent')).toBe('');
  expect(new Set(project.readMark('modes').trim().split('\n')).size).toBe(2);
  expect(readdirSync(project.scratch).filter((name) => name.startsWith('viewing-'))).toEqual([]);

  const [gaps, report] = await Promise.all([
    project.supervise('gauntlet', '--gaps'),
    project.supervise('report'),
  ]);
  expect(gaps.stdout.match(/(?<=^- \[ \] text: )\d/gm)).toEqual(['3', '4', '5']);
  expect(report.stdout).toMatch(/Gauntlet[\s\S]*ours, ours, ours[\s\S]*two orders agreed[\s\S]*critic/);
});

test('a critic that always says "A" never yields a win, and the piece is parked', async () => {
  const { project, rounds } = gauntlet({ judge: says('A'), file: { rounds: 2 } });
  const { exitCode, all } = await project.supervise('gauntlet');

  expect(exitCode, all).toBe(3);
  expect(rounds().map(({ verdict }) => verdict)).toEqual(['lost', 'lost', 'lost']);
  expect(all).toMatch(/the two orders agreed in 0 of [12][\s\S]*supervise retry text.round-3/);
  expect((await project.status()).pieces).toMatchObject([{ id: 'text', state: 'parked' }]);
});

test('a missing metric fails before any critic is asked, and a resumed run has the mended file', async () => {
  const piece = { measure: `${answer({ other: 1 })}; ${answer({ ms: 1 })} >&2`, metrics: { ms: { max: 5 } } };
  const { project, calls } = gauntlet({ piece, file: { rounds: 1 } });

  expect((await project.supervise('gauntlet')).exitCode).toBe(3);
  expect(project.readMark('text.round-1')).toContain('the metric ms is missing');
  expect(calls()).toBe(0);

  project.commit({ 'gauntlet.yaml': project.read('gauntlet.yaml').replace('"other"', '"ms"') });
  await project.supervise('retry', 'text.round-2');
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
});

test('a silent jury gives no verdict, and neither the same capture nor a copy of the bar is heard', async () => {
  const { project, rounds, calls } = gauntlet({
    judge: says('silent'),
    agent: 'if [ -e idle ]; then cp reference.txt ours.txt; else touch idle; fi',
    file: { rounds: 2 },
    settings: { jury: { critic: 3 } },
  });

  expect((await project.supervise('gauntlet')).exitCode).toBe(3);
  expect(rounds()).toMatchObject([
    { verdict: 'no-verdict' },
    { reason: 'its capture is the same as in round 0' },
    { reason: 'its capture is a copy of the bar' },
  ]);
  expect(calls()).toBe(2);
  expect((await project.status()).items.at(-1).reason).toContain('3 lines in all');
});

const REFUSING = {
  roles: { critic: critic('false'), reviewer: { command: answer({ pass: false, reason: 'A login wall' }) } },
};

test.each([
  ['a bar that cannot be captured', { bar: { capture: 'exit 7' } }, 2, 'bar of text failed with exit code 7'],
  ['an empty bar', { bar: { capture: ': > "$SUPERVISE_OUT/shot"' } }, 2, 'wrote nothing'],
  ['a bar with another hash', { bar: { sha256: 'a'.repeat(64) } }, 2, 'the bar of text has changed'],
  ['a bar that shows something else', { settings: REFUSING }, 2, 'A login wall'],
  ['a critic that gives scores', { judge: answer({ answers: [9], gap: '' }) }, 2, 'no usable answer'],
  ['having no critic', { settings: { roles: {} } }, 2, 'needs a critic'],
  ['a win in round 0', { bar: { capture: 'printf x > "$SUPERVISE_OUT/x"' } }, 3, 'the critic is too soft'],
])('%s stops the run before any building', async (_, options, code, message) => {
  const { project } = gauntlet(options);
  const { exitCode, all } = await project.supervise('gauntlet');
  expect(all).toContain(message);
  expect(exitCode).toBe(code);
  expect(project.events('attempt-started')).toEqual([]);
});

test('after kill -9 the trial is redone against the pinned bar, and a change to that stops the run', async () => {
  const hang = `if [ "$(cat A/* B/* | wc -l)" -eq 4 ]; then ${leaveMark('asked')}; ${awaitMark('go')}; fi`;
  const { project } = gauntlet({ judge: `${hang}; ${says(LONGER)}` });
  const first = project.supervise('gauntlet');
  await project.waitForMark('asked');
  first.kill('SIGKILL');
  await first;
  project.mark('go');

  const pinned = join(project.root, '.git/supervise/bars/text/reference.txt');
  writeFileSync(pinned, '');
  const stopped = await project.supervise();
  expect(stopped.all).toContain('the bar of text has changed since it was pinned');
  expect(stopped.exitCode).toBe(2);

  writeFileSync(pinned, project.read('reference.txt'));
  project.commit({ 'reference.txt': '' });
  const { exitCode, all } = await project.supervise('gauntlet');
  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['text.round-1', 'text.round-2']);
  expect(project.events('bar-pinned')).toHaveLength(1);
});
