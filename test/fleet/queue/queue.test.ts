import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const KEEP_PROMPT = 'cat > "$MARKS/$SUPERVISE_ITEM-$SUPERVISE_ATTEMPT"';

test('two items that pass alone and fail together never make the target red', async () => {
  const project = createProject({
    plan: planOf('a', 'b'),
    agent: `${KEEP_PROMPT}; ${WRITE_OWN_FILE}`,
    settings: {
      gates: ['if [ -e a.txt ] && [ -e b.txt ]; then echo "error: $((6 * 7)) clashes"; exit 1; fi'],
      limits: { attempts: 2, backoff: '1ms' },
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  expect(project.landed()).toHaveLength(1);
  const refused = project.landed()[0] === 'a' ? 'b' : 'a';
  for (const commit of project.git('reflog', '--format=%H', 'main').split('\n'))
    expect(project.git('ls-tree', '--name-only', commit)).not.toContain(`${refused}.txt`);
  expect(project.readMark(`${refused}-2`)).toContain('error: 42 clashes');
  expect(all).toContain(`Next: supervise retry ${refused} && supervise`);
  expect(project.git('show', `${/its work is on (\S+)/.exec(all)[1]}:${refused}.txt`)).toBe(refused);
});

test.each([
  { name: 'land in at most 12 gate runs', bad: [] },
  { name: 'lose only the bad one among them', bad: ['i13'] },
])('32 quick items on 8 workers behind a 1 s gate $name', async ({ bad }) => {
  const ids = Array.from({ length: 32 }, (_, index) => `i${index}`);
  // The gate runs for 1 s, and on a busy machine until four more items are done: the count is not a timing.
  const gate = `
    finished() { ls "$MARKS" | grep -c '^i'; }
    goal=$(($(finished) + 4)); [ -e "$MARKS/gates" ] || goal=0; echo >> "$MARKS/gates"; sleep 1
    until [ "$(finished)" -ge "$goal" ] || [ "$(finished)" = 32 ]; do sleep 0.1; done
    ${bad.map((id) => `[ ! -e ${id}.txt ]`).join('')}`;
  const project = createProject({
    plan: planOf(...ids),
    agent: `${WRITE_OWN_FILE}; ${leaveMark('$SUPERVISE_ITEM')}`,
    settings: { gates: [{ name: 'slow', run: gate }], slots: { test: 1 }, limits: { attempts: 1 } },
  });

  const { exitCode, all } = await project.supervise('--workers', '8');

  expect(exitCode, all).toBe(bad.length > 0 ? 3 : 0);
  expect(project.landed().toSorted()).toEqual(ids.filter((id) => !bad.includes(id)).toSorted());
  expect(project.events('entry-refused').map(({ item }) => item)).toEqual(bad);
  if (bad.length === 0) expect(project.readMark('gates').length).toBeLessThanOrEqual(12);
});

test('a conflict sends the item back with the evidence, onto a tree that holds the other', async () => {
  const project = createProject({
    plan: planOf('a', 'b'),
    files: { 'list.txt': 'start\n' },
    agent: `${KEEP_PROMPT}; ${awaitMark('a-1')}; ${awaitMark('b-1')}; echo "by $SUPERVISE_ITEM" >> list.txt`,
    settings: { limits: { backoff: '1ms' } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  const [first, second] = project.landed();
  expect(project.read('list.txt')).toBe(`start\nby ${first}\nby ${second}\n`);
  expect(project.readMark(`${second}-2`)).toMatch(/conflicts with landed work in list\.txt.*<<<<<<</s);
});

test('a gate that fails, then passes on the same tree, is called flaky and blames no item', async () => {
  const run = `[ ! -e a.txt ] || [ -e "$MARKS/failed" ] || { ${leaveMark('failed')}; exit 1; }`;
  const project = createProject({ settings: { gates: [{ name: 'moody', run }] } });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toContain('Flaky gates and tests\n  moody: failed 1 of 4 runs (25%)');
  expect(project.events('attempt-started')).toHaveLength(1);
});

test('a red baseline exits 2 with its output, and --fix-baseline mends it first', async () => {
  const project = createProject({ settings: { gates: ['cat fix-gates.txt'] } });

  const refused = await project.supervise();
  expect(refused.exitCode, refused.all).toBe(2);
  expect(refused.stderr).toMatch(/red before any work.*No such file.*--fix-baseline/s);
  expect(project.events('attempt-started')).toEqual([]);

  const { exitCode, all } = await project.supervise('--fix-baseline');
  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['fix-gates', 'a']);
  expect(project.read('plans/plan.md')).toBe(planOf('a').replace('[ ]', '[x]'));
});

test('a repository with no commit gets its gates made green, then its plan', async () => {
  const project = createProject();
  project.git('update-ref', '-d', 'refs/heads/main');
  project.git('rm', '--cached', '-r', '.');

  const { exitCode, all } = await project.supervise('--gate', 'cat fix-gates.txt');

  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['fix-gates', 'a']);
  expect(project.read('a.txt')).toBe('a\n');
  expect(project.read('plans/plan.md')).toContain('[x]');
});

test('keeps the newest 100 green tags', async () => {
  const project = createProject();
  for (let number = 1; number <= 100; number++)
    project.write({ [`.git/refs/tags/supervise/green-${number}`]: `${head(project)}\n` });

  await project.supervise();

  const tags = project.git('tag', '--sort=version:refname').split('\n');
  expect([tags.length, tags[0]]).toEqual([100, 'supervise/green-2']);
  expect(project.git('rev-parse', 'supervise/green-101')).toBe(head(project));
});

function head(project) {
  return project.read('.git/refs/heads/main').trim();
}
