import { expect, test } from 'vitest';
import { answer, awaitMark, createProject, leaveMark, planOf } from '../../support/project.js';
import { filesOnRef, inTurn, ONE_TRY, scripted } from '../../support/scripts.js';

const tracked = (project) => project.git('ls-files').split('\n');
const findingsOf = (project) =>
  project
    .events('audit-doubted')
    .flatMap(({ findings }) => findings.map(({ rule, path }) => `${rule} ${path}`));
const WRITE_IGNORED = 'mkdir -p web/lib; echo 1 > web/lib/a.js';

test('`verify` judges the commit; ignored source is kept, and the next attempt is told of the rule', async () => {
  const project = createProject({
    plan: planOf({ id: 'a', verify: 'test -e web/lib/a.js' }),
    files: { '.gitignore': '# Output\nlib/\n' },
    agent: scripted({ 'a-1': `${WRITE_IGNORED}; touch web/page`, a: `${WRITE_IGNORED}; git add -f web/lib` }),
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toContain('attempt 1 failed: verify failed');
  expect(project.readMark('prompt-a-2')).toMatch(/web\/lib\/a.js: .*git ignores it \(.gitignore:2: lib\/\)/);
  expect(filesOnRef(project, '-ignored')).toContain('web/lib/a.js');
  expect(tracked(project)).toContain('web/lib/a.js');
});

test('ignored source is reported and kept when its item lands, and build output is neither', async () => {
  const output = [
    'dist/x.js',
    'lib/main.js',
    'src/main.d.ts',
    'node_modules/a/b.js',
    'src/__pycache__/a.py',
    'run.log',
  ];
  const project = createProject({
    files: {
      '.gitignore': 'dist\nlib\nbuild\n*.d.ts\nnode_modules\n__pycache__\n*.log\n',
      'src/main.ts': '',
    },
    agent: `for file in ${output.join(' ')} src/build/step.ts work; do mkdir -p "$(dirname $file)"; touch $file; done`,
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.events('audit-doubted')[0].findings).toMatchObject([
    { rule: 'ignored-source', path: 'src/build/step.ts' },
  ]);
  expect(filesOnRef(project, '-ignored').filter((path) => !tracked(project).includes(path))).toEqual([
    'src/build/step.ts',
  ]);
  expect((await project.supervise('report')).stdout).toContain('src/build/step.ts');
});

test.each([
  ['lib/sum.js', true],
  ['build/release.py', true],
  ['src/secret_sauce.py', true],
  ['lib/built-by-gates.js', false],
  ['build/sum.test.js', false],
  ['tool/x.py', false],
])('whether an ignored %s is taken for source: %s', async (path, isSource) => {
  const project = createProject({
    files: { '.gitignore': 'lib\nbuild\nsecret*\n', 'test/sum.test.js': '' },
    agent: `mkdir -p lib build src tool; echo '*' > tool/.gitignore; touch ${path} work`,
    settings: { gates: ['mkdir lib; touch lib/built-by-gates.js'] },
  });

  await project.supervise();

  expect(findingsOf(project)).toEqual(isSource ? [`ignored-source ${path}`] : []);
});

test('an ignored file that the work names is kept, whatever its kind', async () => {
  const project = createProject({
    files: { '.gitignore': '*.log\n' },
    agent: 'touch sample.log debug.log; echo "cat sample.log" > check.sh',
  });

  await project.supervise();

  expect(findingsOf(project)).toEqual(['ignored-source sample.log']);
});

test('an attempt that wrote only ignored source is told so in its reason', async () => {
  const project = createProject({
    files: { '.gitignore': 'lib/\n' },
    agent: WRITE_IGNORED,
    settings: ONE_TRY,
  });

  expect((await project.supervise()).all).toContain('nothing that the agent changed can land: web/lib/a.js');
});

test('a change to a copied file is reported, and enters no commit', async () => {
  const project = createProject({
    agent: 'echo NEW=1 >> .env; touch work .env.same',
    settings: { copy: ['.env*'] },
  });
  project.write({ '.env': 'OLD=1\n', '.env.same': '' });

  await project.supervise();

  expect(findingsOf(project)).toEqual(['ignored-source .env']);
  expect(project.git('log', '--all', '--name-only')).not.toMatch(/^\.env/m);
});

test.each([
  ['--ours', "keeps nothing of the item's change"],
  ['--theirs', 'undoes the landed work of first'],
])('a resolver that takes %s of a file does not do so silently', async (side, message) => {
  const write = 'echo "$SUPERVISE_ITEM" | tee shared > "$SUPERVISE_ITEM"';
  const project = createProject({
    plan: planOf('first', 'second'),
    files: { shared: 'start\n' },
    agent: scripted({ first: write, second: `${write}; ${awaitMark('landed')}` }),
    settings: { roles: { resolver: { command: `git checkout ${side} shared && git add shared` } } },
  });

  const run = project.supervise();
  await project.waitForEvent('landed');
  project.mark('landed');
  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(0);
  expect(all).toContain(message);
});

test('an agent can stop tracking a file that it leaves in place', async () => {
  const project = createProject({
    files: { 'out.bin': '' },
    agent: 'echo out.bin > .gitignore; git rm --quiet --cached out.bin',
  });

  await project.supervise();

  expect(tracked(project)).toEqual(['.gitignore', 'plans/plan.md', 'supervise.yaml']);
});

test('the reviewer sees the commit, and not what the builder or `verify` left', async () => {
  const project = createProject({
    plan: planOf({ id: 'a', verify: 'touch by-verify; echo changed > a.txt' }),
    files: { '.gitignore': 'by-*\n' },
    agent: 'touch by-builder; echo work > a.txt',
    settings: {
      roles: {
        reviewer: { command: `{ ls; cat a.txt; } > "$MARKS/seen"; ${answer({ pass: true, reason: '' })}` },
      },
    },
  });

  await project.supervise();

  expect(project.readMark('seen')).toBe('a.txt\nplans\nsupervise.yaml\nwork\n');
});

/** `retried` fails once, while `other` lands. Its second attempt then goes back to its first one's commit. */
function goingBack(line: string, first = 'echo one > own.txt') {
  const earlier = `$(grep -o 'git show [0-9a-f]*' "$MARKS/prompt-retried-2" | cut -c10-)`;
  const project = createProject({
    plan: planOf('retried', 'other'),
    files: { 'shared.txt': 'old\n' },
    agent: scripted({
      'retried-1': `${first}; ${awaitMark('landed')}; exit 1`,
      'retried-2': `earlier=${earlier}; ${line}; echo two >> own.txt`,
      other: 'echo new > shared.txt; touch other.txt',
    }),
    settings: { limits: { attempts: 2 } },
  });
  const run = project.supervise();
  return project.waitForEvent('target-followed').then(async () => {
    project.mark('landed');
    return { project, all: (await run).all };
  });
}

test.each([
  'git reset --quiet --hard $earlier',
  'git checkout --quiet -b mine $earlier && git commit --quiet --allow-empty --message More',
  'git cherry-pick -n $earlier && git reset --quiet --soft HEAD~',
])('after `%s`, only its own change lands', async (line) => {
  const { project, all } = await goingBack(line);

  expect(project.landed(), all).toEqual(['other', 'retried']);
  expect(project.git('show', '--format=', '--name-only')).toBe('own.txt\nplans/plan.md');
  expect([project.read('own.txt'), project.read('shared.txt')]).toEqual(['one\ntwo\n', 'new\n']);
});

test.each([
  ['git checkout $earlier -- .', undefined],
  ['git read-tree -u --reset $earlier', undefined],
  ['git reset --quiet --hard $earlier', 'echo mine > shared.txt'],
])('`%s` is refused where it would undo landed work', async (line, first) => {
  const { project, all } = await goingBack(line, first);

  expect(project.landed(), all).toEqual(['other']);
  expect(all).toMatch(/attempt 2 failed: the audit refused .*\(undone-work\)/);
});

test('an item may take back what another landed, but not silently', async () => {
  const project = createProject({
    plan: planOf(...inTurn('adds', 'removes')),
    agent: scripted({ adds: 'touch helper more', removes: 'rm helper' }),
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toContain('helper: this file is deleted, which undoes the landed work of adds');
});

test('an edit to a spec lands once the spec is committed, and until then is kept and reported', async () => {
  const project = createProject({
    plan: planOf(...inTurn('early', 'late')),
    agent: scripted({
      early: `echo early >> specs/a.md; touch early; ${leaveMark('started')}; ${awaitMark('committed')}`,
      late: 'echo late >> specs/a.md; touch late',
    }),
  });
  project.write({ 'specs/a.md': 'spec\n' });

  const run = project.supervise();
  await project.waitForMark('started');
  project.commit({ 'specs/a.md': 'spec\n' });
  await project.waitForEvent('target-joined');
  project.mark('committed');
  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(0);
  expect(project.read('specs/a.md')).toBe('spec\nlate\n');
  expect(all).toContain('early: its changes to specs/a.md are left out');
  expect(filesOnRef(project, '-whole')).toContain('specs/a.md');
});

test.each([
  ['ours', 'true'],
  ['theirs', 'cp %B %A'],
])('a merge driver that takes %s drops nothing', async (_, driver) => {
  const edit = (
    from,
    to,
  ) => `${leaveMark('$SUPERVISE_ITEM')}; for id in top bottom rival; do ${awaitMark('$id')}; done
    sed 's/${from}/${to}/' list > new; mv new list`;
  const project = createProject({
    plan: planOf('top', 'bottom', 'rival'),
    files: { '.gitattributes': 'list merge=keep\n', list: 'a\nb\nc\nd\ne\nf\ng\n' },
    agent: scripted({
      top: edit('a', 'top'),
      bottom: edit('g', 'bottom'),
      rival: `${edit('a', 'rival')}; ${awaitMark('landed')}`,
    }),
    settings: { conflicts: 'person' },
  });
  project.git('config', 'merge.keep.driver', driver);

  const run = project.supervise();
  await project.waitForEvent('landed', () => project.landed('supervise/green').length === 2);
  project.mark('landed');
  const { all } = await run;

  expect(await project.states(), all).toEqual({ top: 'landed', bottom: 'landed', rival: 'parked' });
  expect(project.read('list')).toBe('top\nb\nc\nd\ne\nf\nbottom\n');
});

test('a link out of the repository and a cloned project are left out and reported, unless allowed', async () => {
  const other = createProject({ files: { 'theirs.txt': '' } });
  const project = createProject({
    plan: planOf(...inTurn('a'), { id: 'allowed', after: 'a', allow: 'outside-link, nested-repository' }),
    files: { '.gitignore': 'modules/\n' },
    agent: scripted({
      a: `ln -s "$HOME" modules; mkdir d; ln -s ../../up d/up; ln -s ../plans d/in; git clone -q "${other.root}" ref`,
      allowed: `ln -s /dev/null null; git clone -q "${other.root}" vendored`,
    }),
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.git('show', '--format=', '--name-only', 'main~')).toBe('d/in\nplans/plan.md');
  expect(findingsOf(project)).toEqual(['outside-link d/up', 'outside-link modules', 'nested-repository ref']);
  expect(tracked(project)).toEqual(expect.arrayContaining(['null', 'vendored/theirs.txt']));
});

test('notes alone are not work, unless the item asks for them or the agent declares it done', async () => {
  const project = createProject({
    plan: planOf('silent', 'declared', { id: 'asked', title: 'Bring docs/progress.md up to date' }),
    agent: scripted({
      silent: 'echo looked >> progress.txt; echo learnt >> AGENTS.md',
      declared: `echo all >> NOTES.md; ${answer({ outcome: 'done' })}`,
      asked: 'mkdir docs; echo all > docs/progress.md',
    }),
    settings: ONE_TRY,
  });

  const { all } = await project.supervise();

  expect(await project.states(), all).toEqual({ silent: 'parked', declared: 'landed', asked: 'landed' });
});

test("a loop's agent cannot change its prompt, and keeps its ignored notes", async () => {
  const project = createProject({
    files: { 'PROMPT.md': 'Work.\n', '.gitignore': 'progress.txt\n' },
    agent: `rm -f PROMPT.md; printf + >> progress.txt; cp progress.txt count
      [ "$(cat count)" != ++ ] || echo FINISHED`,
  });

  const { exitCode, all } = await project.supervise('loop', 'PROMPT.md', '--promise', 'FINISHED');

  expect(exitCode, all).toBe(0);
  expect([project.read('PROMPT.md'), project.read('count')]).toEqual(['Work.\n', '++']);
});
