import { expect, test } from 'vitest';
import { conflicted, KEEP_BOTH, rivals } from '../support/conflict.js';
import { awaitMark } from '../support/project.js';
import { Window } from './tmux.js';

const FAR_APART = 'top\n1\n2\n3\n4\n5\n6\n7\nbottom\n';
const TWO_HUNKS = {
  files: { 'shared.txt': FAR_APART },
  edit: 'sed -e "s/top/$SUPERVISE_ITEM top/" -e "s/bottom/$SUPERVISE_ITEM bottom/" shared.txt > new && mv new shared.txt',
};

test('a conflict is resolved by keystrokes from the fleet view, until it lands', async () => {
  const project = rivals({ ...TWO_HUNKS, settings: { conflicts: 'person' } });
  const window = new Window(project, []);
  try {
    await window.shows('NEEDS YOU');
    const prompt = await window.press('c', 'Hunk 1 of 2');
    for (const text of ['ours: first', 'first top', 'base', 'theirs: second', 'second top'])
      expect(prompt).toContain(text);

    await window.press('Enter', 'not resolved yet');
    await window.press('o', 'Hunk 1 of 1');
    await window.press('u', 'Hunk 1 of 2');
    await window.press('Right t b', 'All resolved');
    await window.press('Enter');

    expect(await window.ending()).toEqual({ exitCode: 0, isRestored: true });
  } finally {
    await project.supervise('stop');
  }
  expect(project.read('shared.txt')).toBe(
    FAR_APART.replace('top', 'first top\nsecond top').replace('bottom', 'second bottom'),
  );
  expect(project.landed()).toEqual(['first', 'second']);
});

test('choices outlast leaving; the editor, the merge tool and a shell get the terminal; a marker is refused', async () => {
  const project = await conflicted(TWO_HUNKS);
  project.git('config', 'merge.tool', 'mine');
  project.git('config', 'mergetool.mine.cmd', 'printf "merged\\n=======\\n" > "$MERGED"');
  project.git('config', 'mergetool.mine.trustExitCode', 'true');
  const first = new Window(project, ['resolve']);
  await first.shows('Hunk 1 of 2');
  await first.press('o q', 'Your choices so far are kept');

  project.write({ '.git/editor': `echo editing; ${awaitMark('saved')}; echo edited >> "$1"` });
  const window = new Window(project, ['resolve', 'second'], {
    env: { EDITOR: `sh '${project.root}/.git/editor'`, SHELL: 'sh' },
  });
  await window.shows('Hunk 1 of 1');
  await window.press('m', 'All resolved');
  await window.press('Enter', 'a conflict marker is left at shared.txt:2');
  await window.press('s', 'Leave this shell');
  window.type('echo by-hand > shared.txt; exit\r');
  await window.shows('All resolved');
  await window.press('e', 'editing');
  project.mark('saved');
  await window.shows('All resolved');
  await window.press('Enter', 'exit 0');

  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.read('shared.txt')).toBe('by-hand\nedited\n');
});

test('the resolver is asked again with a hint', async () => {
  const resolver = `grep -q 'owner says: keep both' "$SUPERVISE_PROMPT_FILE" && ${KEEP_BOTH}`;
  const project = await conflicted({ settings: { roles: { resolver: { command: resolver } } } });
  const window = new Window(project, ['resolve'], { columns: 200, rows: 60 });
  await window.shows('Hunk 1 of 1');
  await window.press('a', 'Hint for the agent');
  window.type('keep both');
  await window.press('Enter', 'exit 0');

  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.read('shared.txt')).toBe('one\nfirst\nsecond\nthree\n');
});
