import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const YES = answer({ pass: true, reason: 'fine' });
const no = (reason: string) => answer({ pass: false, reason });

test("the reviewer sees the item, diff and checks but not the builder's words; its no guides the next attempt", async () => {
  const project = createProject({
    plan: planOf({ id: 'a', verify: 'test -e a.txt' }),
    agent: `cp "$SUPERVISE_PROMPT_FILE" "$MARKS/worker"; echo "try $SUPERVISE_ATTEMPT" > a.txt; git add .; git commit -qm BOAST
      ${answer({ outcome: 'done', note: 'BOAST' })}`,
    settings: {
      roles: {
        reviewer: {
          command: `(cat; git log) > "$MARKS/reviewer"; touch tampered; if grep -q 2 a.txt; then ${YES}; else ${no('a.txt lacks a 2')}; fi`,
        },
      },
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  for (const fact of ['Do a', '+try 2', '`test -e a.txt` passed'])
    expect(project.readMark('reviewer')).toContain(fact);
  expect(project.readMark('reviewer')).not.toContain('BOAST');
  expect(project.readMark('worker')).toContain('a.txt lacks a 2');
  expect([project.read('a.txt'), project.has('tampered')]).toEqual(['try 2\n', false]);
});

test('a missing or malformed answer is never a pass, and "no change" is reviewed too', async () => {
  const command = `case $SUPERVISE_ITEM in silent) ;; malformed) ${answer({ pass: 'yes' })};; crashes) ${YES}; exit 1;;
    lazy) ${no('it is not there')};; *) ${YES};; esac`;
  const project = createProject({
    plan: planOf('silent', 'malformed', 'crashes', 'lazy', 'good'),
    agent: `if [ $SUPERVISE_ITEM = lazy ]; then ${answer({ outcome: 'no-change' })}; else ${WRITE_OWN_FILE}; fi`,
    settings: { roles: { reviewer: { command } }, limits: { attempts: 1 } },
  });

  expect((await project.supervise()).exitCode).toBe(3);
  expect(project.landed()).toEqual(['good']);
});

test('a jury decides by majority, and is asked no further than it must be', async () => {
  const juror = (name: string, passes: string) => ({
    command: `echo ${name} >> "$MARKS/$SUPERVISE_ITEM"; case $SUPERVISE_ITEM in ${passes}) ${YES};; *) ${no(name)};; esac`,
  });
  const project = createProject({
    plan: planOf('clear', 'close', 'weak'),
    settings: {
      jury: { reviewer: [juror('one', '*'), juror('two', 'clear'), juror('three', 'close')] },
      limits: { attempts: 1 },
    },
  });

  await project.supervise();

  expect(await project.states()).toEqual({ clear: 'landed', close: 'landed', weak: 'parked' });
  expect(project.readMark('clear')).toBe('one\ntwo\n');
});
