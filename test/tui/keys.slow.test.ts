import { expect, test } from 'vitest';
import { answer, awaitMark, planOf, WRITE_OWN_FILE } from '../support/project.js';
import { backgroundProject, Window } from './tmux.js';

const AGENT = `
case "$SUPERVISE_ITEM.$SUPERVISE_ATTEMPT" in
  asks.1) ${answer({ outcome: 'question', note: 'Which database?' })}; exit ;;
  fails.1|doomed.*) echo 'it broke'; exit 1 ;;
  slow.1)
    echo 'half done' > draft.txt
    seq -f 'line %g' 200
    printf '\\033[2J\\033]0;title\\007\\033[31m日本語 done\\n'
    ${awaitMark('more')}; echo 'a later line'; ${awaitMark('never')} ;;
esac
${WRITE_OWN_FILE}`;

test('every key, from the first frame to the closing summary', async () => {
  const project = backgroundProject({
    plan: planOf('slow', 'asks', 'fails', 'doomed'),
    agent: AGENT,
    settings: { gates: ['echo the gate speaks'], limits: { attempts: 1 } },
  });
  const EDITOR = `sh -c 'printf "New item: "; read title; echo "- [ ] $title" >> "$0"'`;
  const window = new Window(project, [], { env: { EDITOR, CI: 'true' } });
  await window.shows('3 need you');
  expect(await window.shows('日本語 done')).toMatch(/question +#2 asks Do asks +Which database\? +a answer/);

  await window.press('?', 'kill the attempt');
  await window.press('G', /billing.*isolation.*limits/s);
  await window.press('Escape', 'Merge queue');

  // A worker's transcript, followed, held, searched, and its diff.
  await window.press('Enter', 'following');
  await window.press('g', /^ line 1$/m);
  project.mark('more');
  await window.press('/', 'Search for');
  window.type('LINE 15');
  await window.press('Enter', '1 of 11');
  await window.press('n', /2 of 11.*line 150/s);
  await window.press('N', '1 of 11');
  await window.press('f', 'a later line');
  await window.press('Tab', '+half done');
  await window.press('Escape', 'Merge queue');

  await window.press('2 Enter', 'the gate speaks');
  await window.press('Escape', 'Merge queue');
  expect(await window.press('4 z', /parked +#4 doomed.*running +#1 slow/s)).not.toContain('Merge queue');
  await window.press('Escape', 'Merge queue');

  await window.press('p', '○ paused');
  await window.press('+ + + -', '1 of 6 busy');
  await window.press('a', 'Answer asks: Which database?');
  window.paste('SQLite\nplease');
  await window.press('Enter', '2 need you');
  expect(project.events('item-answered')).toMatchObject([{ item: 'asks', answer: 'SQLite\nplease' }]);
  await window.press('i', 'A sign');
  window.type('Be brieff');
  await window.press('BSpace Enter', 'gets that sign');
  expect(project.events('sign-added')).toMatchObject([{ sign: { text: 'Be brief' } }]);

  const plan = project.read('plans/plan.md');
  project.write({ 'plans/plan.md': planOf({ id: 'slow', after: 'slow' }) });
  await window.press('e', 'New item:');
  await window.press('Lost Enter', 'Press e to mend it');
  project.write({ 'plans/plan.md': plan });
  await window.press('e', /Lost.*New item:/s);
  await window.press('Extra Enter', 'Read the plan again: 5 open items');

  await window.press('/', 'Show the items');
  await window.press('d o o m Enter', 'Plan /doom');
  await window.press('Enter', /Attempt 1: failed.*it broke/s);
  await window.press('s', 'Skip doomed?');
  await window.press('y', '1 needs you');
  await window.press('Escape', 'Merge queue');
  await window.press('! r', 'fails has its attempts back');

  await window.press('1 x', 'Kill the attempt on slow?');
  await window.press('y', /parked +#1 slow Do slow +1 attempt failed/);
  await window.press('! Enter', 'a person killed it');
  await window.press('2', '+half done');
  await window.press('Escape', 'Merge queue');
  await window.press('1 r', 'Retry slow?');
  await window.press('y', 'slow has its attempts back');
  await window.press('c', 'No conflict waits for you');
  await window.press('p');

  expect(await window.ending()).toEqual({ exitCode: 0, isRestored: true });
  expect(window.scrollback).toMatch(/isolation.*Achieved/s);
  expect(project.landed().sort()).toEqual(['asks', 'extra', 'fails', 'slow']);
});
