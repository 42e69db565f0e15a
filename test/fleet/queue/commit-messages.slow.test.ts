import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { exits } from '../../support/scheduler.js';

const LONG =
  'Move every caller of the old configuration loader to the new one, and delete the loader once nothing imports it any longer';
const messageOf = (project, id: string) =>
  project.git('log', '--format=%B', `--grep=^Supervise-Item: ${id}$`).trim();

test("an agent's subject and footers survive, and a title is cut to a subject", async () => {
  const commit =
    'fix(lexer)!: drop octal escapes\n\nThey were ambiguous.\n\nBREAKING CHANGE: \\8 is an error\nSupervise-Item: other\nSigned-off-by: Test <test@example.com>';
  const project = createProject({
    plan: planOf('commits', 'answers', { id: 'silent', title: LONG }),
    files: { message: commit },
    agent: `cat > "$MARKS/prompt"; ${WRITE_OWN_FILE}; case $SUPERVISE_ITEM in
commits) git add --all; git commit --quiet --file message ;;
answers) ${answer({ outcome: 'done', subject: 'feat: answer', note: LONG })} ;;
esac`,
  });
  project.commit({ 'notes.txt': '' }, 'docs: add notes');
  await exits(0, project.supervise('--workers', '1'));

  expect(messageOf(project, 'commits')).toBe(`fix(lexer)!: drop octal escapes

They were ambiguous.

BREAKING CHANGE: \\8 is an error
> Supervise-Item: other

Signed-off-by: Test <test@example.com>
Supervise-Agent: command
Supervise-Item: commits`);
  expect(messageOf(project, 'answers')).toMatch(/^feat: answer\n\nMove every .* and\ndelete/);
  const silent = messageOf(project, 'silent');
  expect(silent.split('\n').filter((line) => line.length > 72)).toEqual([]);
  expect([silent.split('\n')[0], silent.replaceAll('\n', ' ')]).toEqual([
    'Move every caller of the old configuration loader to the new one, and…',
    expect.stringContaining(LONG),
  ]);
  expect(project.readMark('prompt')).toMatch(/examples only:\n- docs: add notes\n- Start\n\n/);
  expect(project.landed()).toEqual(['commits', 'answers', 'silent']);
});

test('commit.subject shapes every subject, and doctor tries it on the commit-msg hook', async () => {
  const project = createProject({ plan: planOf({ id: 'a', title: LONG }) });
  writeFileSync(
    join(project.root, '.git/hooks/commit-msg'),
    '#!/bin/sh\ngrep -q "^chore" "$1" || { echo "error: no type"; exit 1; }',
    { mode: 0o755 },
  );
  expect(await exits(0, project.supervise('doctor'))).toMatch(
    /commit-msg hook would refuse .*error: no type/,
  );

  project.write({
    'supervise.yaml': `${project.read('supervise.yaml')}commit: {subject: "chore({{item.id}}): {{subject}}"}\n`,
  });
  expect(await exits(0, project.supervise('doctor'))).toContain('commit-msg hook accepts');
  await exits(0, project.supervise());
  expect(project.git('log', '-1', '--format=%s')).toBe(
    'chore(a): Move every caller of the old configuration loader to the new…',
  );
});

test("a loop's step is named for what its agent did", async () => {
  const project = createProject({
    files: { 'PROMPT.md': 'Go on.\n' },
    agent: `${WRITE_OWN_FILE}; ${answer({ note: 'Added the tokenizer. It has tests.' })}; echo '<promise>COMPLETE</promise>'`,
  });
  await exits(0, project.supervise('loop', 'PROMPT.md'));
  expect(project.git('log', '-1', '--format=%s')).toBe('Added the tokenizer');
});
