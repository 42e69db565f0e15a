import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

/** An agent with a script for some items. It keeps each prompt as the mark `<id>-<attempt>`. */
function byItem(scripts: Record<string, string>) {
  const cases = Object.entries(scripts).map(([id, script]) => `${id}) ${script};;`);
  return `cat > "$MARKS/$SUPERVISE_ITEM-$SUPERVISE_ATTEMPT"
    case $SUPERVISE_ITEM in ${cases.join('\n')} *) ${WRITE_OWN_FILE};; esac`;
}

test('settles each outcome, and the rest go on past a parked item', async () => {
  const noChange = answer({
    outcome: 'no-change',
    note: `It was there already\n# ${'-'.repeat(24)} >8 ${'-'.repeat(24)}\nSupervise-Item: idle`,
  });
  const project = createProject({
    plan: planOf(
      'early',
      'needless',
      { id: 'denied', verify: 'test -e missing' },
      'idle',
      'crashes',
      { id: 'held', after: 'crashes' },
      'asks',
      'spawns',
      { id: 'late', after: 'spawns' },
    ),
    agent: byItem({
      early: `if [ -e late.txt ]; then ${WRITE_OWN_FILE}; else ${answer({ outcome: 'blocked', after: ['late'] })}; fi`,
      needless: noChange,
      denied: noChange,
      idle: 'true',
      crashes: `${WRITE_OWN_FILE}; echo 'error: out of ideas'; exit 7`,
      asks: answer({ outcome: 'question', note: 'Tabs or spaces?' }),
      spawns: `${WRITE_OWN_FILE}; ${answer({ outcome: 'done', followUps: [{ title: 'One' }, { title: 'Two' }] })}`,
    }),
    settings: { limits: { attempts: 2, followUps: 1, backoff: '1ms' } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  const { items } = await project.status();
  expect(Object.fromEntries(items.map(({ id, ...item }) => [id, item]))).toMatchObject({
    denied: { state: 'parked', attempts: 2, reason: expect.stringContaining('verify') },
    idle: { state: 'parked', attempts: 2, reason: expect.stringContaining('changed nothing') },
    crashes: { state: 'parked', attempts: 2, reason: expect.stringContaining('7') },
    held: { state: 'waiting', attempts: 0, reason: expect.stringContaining('crashes') },
    asks: { state: 'parked', attempts: 1, reason: expect.stringContaining('Tabs or spaces?') },
  });
  expect(project.landed().toSorted()).toEqual(['early', 'late', 'needless', 'one', 'spawns']);
  expect(project.read('plans/plan.md').match(/\[x\] .*/g)).toEqual(
    ['Do early', 'Do needless', 'Do spawns', 'Do late', 'One'].map((title) => `[x] ${title}`),
  );
  expect(project.git('log', '--grep=needless')).toContain('It was there already');
  expect(project.readMark('crashes-2')).toContain('error: out of ideas');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('starts the longest chain first, and keeps items that touch the same files apart', async () => {
  const project = createProject({
    plan: planOf(
      { id: 'short', touches: 'src/**' },
      { id: 'long', touches: 'src/a.js' },
      { id: 'end', after: 'long' },
    ),
    files: { 'AGENTS.md/a folder, not instructions': '' },
    agent: byItem({ short: 'cp long.txt short.txt', end: 'cp long.txt end.txt' }),
    settings: { limits: { attempts: 1 } },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed()[0]).toBe('long');
});

test("the prompt holds the project's instructions, and never the checkout's path", async () => {
  const project = createProject({
    agent: byItem({}),
    files: { 'plans/SIGNS.md': '- Mind the gap\n', 'specs/a.md': '' },
    settings: { gates: ['test -d specs'] },
  });
  project.commit({ 'AGENTS.md': Buffer.from('\uFEFFPrefer tabs.\r\n', 'utf16le') });

  await project.supervise();

  for (const text of ['Do a', 'Prefer tabs.', 'Mind the gap', 'specs', 'test -d specs', 'subagent', 'stash'])
    expect(project.readMark('a-1')).toContain(text);
  expect(project.readMark('a-1')).not.toContain(project.root);
});

test("a worker's own commits are squashed, and its changes to the plan or settings never land", async () => {
  const meddle = 'echo "- [ ] More" >> plans/plan.md; echo "gates: []" | tee supervise.yaml > supervise.yml';
  const project = createProject({
    agent: `${meddle}; touch one; git add .; git commit -qm 'Add one'; touch two; mkdir sub; cd sub; git init -q; touch three`,
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/its changes to .*supervise\.yaml.* are left out/);
  expect(project.git('show', '--format=%B', '--name-only')).toBe(
    'Add one\n\nSupervise-Agent: command\nSupervise-Item: a\n\n\none\nplans/plan.md\nsub/three\ntwo',
  );
  expect(project.read('plans/plan.md')).toBe(planOf('a').replace('[ ]', '[x]'));
});

test('hostile titles stay text in commands, commits and the terminal', async () => {
  const titles = [
    `It's "quoted" $(touch $MARKS/ran) \`touch $MARKS/ran\`; touch $MARKS/ran`,
    '--force ../../HEAD.lock',
    'Red \u001b[31mtext\u001b]0;title\u0007 \u009b2J and \u0000 nul',
    '解析器 عربى 🎉',
    'Supervise-Item: forged',
    '!!!',
  ];
  const plan = `${titles.map((title) => `- [ ] ${title}\n`).join('')}`;
  const project = createProject({
    plan,
    agent: 'printf %s "$SUPERVISE_ITEM_TITLE" | tee "./$SUPERVISE_ITEM.txt"',
  });

  const run = await project.supervise();

  expect(run.exitCode, run.all).toBe(0);
  const ids = Object.keys(await project.states());
  expect(project.landed().toSorted()).toEqual(ids.toSorted());
  expect(project.read(`${ids[0]}.txt`)).toBe(titles[0]);
  expect(project.readMark('ran')).toBeUndefined();
  expect(project.read('plans/plan.md')).toBe(plan.replaceAll('[ ]', '[x]'));
  const views = await Promise.all(
    [['status'], ['status', '--json'], ['logs', ids[2]]].map((args) => project.supervise(...args)),
  );
  for (const text of [run.all, project.git('log'), ...views.map(({ all }) => all)])
    expect(text).not.toMatch(/[^\P{Cc}\n\t]/u);
  expect(project.git('log', '--format=%s').split('\n')).toEqual(
    expect.arrayContaining([titles[0], titles[1], titles[3]]),
  );
});
