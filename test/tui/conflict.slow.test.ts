import { expect, test } from 'vitest';
import { conflicted, KEEP_BOTH, rivals } from '../support/conflict.js';
import { awaitMark, waitFor } from '../support/project.js';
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

const LONG_LINE = `const options = { ${Array.from({ length: 22 }, (_, n) => `key${n}: ${n}`).join(', ')}, last: VALUE };`;
const PLAIN_FILES = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}.txt`);
const EIGHT_FILES = {
  files: {
    ...Object.fromEntries(PLAIN_FILES.map((name) => [name, 'above\nVALUE\nbelow\n'])),
    'gone.txt': 'kept\n',
    'long.js': `// Options\n${LONG_LINE}\n`,
    'old.txt': 'moved\ntext\n',
  },
  edit: `for file in ${PLAIN_FILES.join(' ')} long.js; do sed "s/VALUE/$SUPERVISE_ITEM/" $file > new; mv new $file; done
mv old.txt to-$SUPERVISE_ITEM.txt
if [ $SUPERVISE_ITEM = first ]; then rm gone.txt; else echo more >> gone.txt; fi`,
};

test.each([
  [80, 24],
  [200, 60],
])(
  'at %i×%i, eight files are resolved through a hand edit, an undo and a red gate',
  async (columns, rows) => {
    // Only the merge makes the gate red, so that the item gets as far as its conflict.
    const gates = [
      '[ "$(grep -c -e first -e second e.txt)" -lt 2 ] || { echo "error: e.txt has both"; exit 1; }',
    ];
    const project = await conflicted({ ...EIGHT_FILES, settings: { gates } });
    project.write({
      '.git/editor': 'case "$1" in *b.txt) echo by-hand > "$1" ;; esac; echo >> "$MARKS/edited"',
    });
    const open = () =>
      new Window(project, ['resolve', '2'], {
        columns,
        rows,
        env: { EDITOR: `sh '${project.root}/.git/editor'` },
      });
    let window = open();
    expect(await window.shows('a.txt:2')).toMatch(
      /8 files left[\s\S]*1 +above[\s\S]*ours: first[\s\S]*3 +below/,
    );

    await window.press('o', 'b.txt:2');
    await window.press('e', 'c.txt:2');
    await window.press('t', 'd.txt:2');
    await window.press('u', 'c.txt:2');
    await window.press('u', 'a.txt:2');
    await window.press('u', 'Your own edits stay');
    await window.press('r', 'Drop this work');
    await window.press('Escape', 'a.txt:2');
    await window.press('a', 'No resolver');
    await window.press('BTab', 'Take a side');
    await window.press('Tab t t t b', /ours deleted it[\s\S]*\+more/);
    await window.press('e');
    await waitFor('the editor', () => project.readMark('edited') === '\n\n');
    await window.shows('3 files left');

    const long = await window.press('t', 'long.js:2');
    expect(long.replace(/[\s│]+/g, '')).toMatch(/first};[\s\S]*second};/);
    expect(window.styled).toMatch(/\[4\dm(\S\[3\dm)?second/);
    expect(await window.press('o', /old.txt → to-first.txt or to-second.txt[\s\S]*moved/)).toContain(
      '1 file left',
    );
    await window.press('t', /All resolved[\s\S]*Preview/);
    await window.press('Enter', 'exit 0');
    expect((await project.supervise()).exitCode).toBe(3);

    window = open();
    await window.shows(/All resolved[\s\S]*did not land/);
    await window.press('!', /error: e.txt has both[\s\S]*esc back/);
    await window.press('Escape', 'Preview');
    await window.press('Tab Tab Tab Tab Tab U y', 'e.txt:2');
    await window.press('o Enter', 'exit 0');

    expect((await project.supervise()).exitCode).toBe(0);
    expect(
      ['a.txt', 'b.txt', 'e.txt', 'gone.txt', 'to-second.txt'].map((file) => project.read(file)),
    ).toEqual([
      'above\nsecond\nbelow\n',
      'by-hand\n',
      'above\nfirst\nbelow\n',
      'kept\nmore\n',
      'moved\ntext\n',
    ]);
    expect([
      project.has('to-first.txt'),
      project.has('old.txt'),
      project.git('worktree', 'list').includes('conflict-'),
    ]).toEqual([false, false, false]);
  },
);

test('a half-made resolution follows the green line, and keeps the choices in files that it left alone', async () => {
  const project = await conflicted({
    files: { 'moved.txt': 'base\n', 'still.txt': 'base\n' },
    edit: 'echo $SUPERVISE_ITEM | tee moved.txt > still.txt',
  });
  const first = new Window(project, ['resolve']);
  await first.shows('2 files left');
  await first.press('t t', 'All resolved');
  await first.press('q', 'Your choices so far are kept');
  expect((await project.supervise('answer', 'second', 'Hello')).stderr).toContain('begun to resolve');

  project.write({ 'moved.txt': 'newer\n' });
  project.git('commit', '--all', '--message', 'Move on');
  await project.supervise();
  const window = new Window(project, ['resolve']);
  expect(await window.shows(/1 file left.*newer/s)).toContain('Work has since landed in moved.txt');
  await window.press('b', 'All resolved');
  await window.press('Enter', 'exit 0');

  expect((await project.supervise()).exitCode).toBe(0);
  expect([project.read('moved.txt'), project.read('still.txt')]).toEqual(['newer\nsecond\n', 'second\n']);
});
