import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';

const API = 'services/my api';

function projectWithApi(agent: string, plan: string, settings = {}) {
  return createProject({
    plan: planOf('top'),
    settings: { gates: ['false'] },
    files: {
      'AGENTS.md': 'Rule of the repository',
      [`${API}/AGENTS.md`]: 'Rule of the service',
      [`${API}/plans/plan.md`]: plan,
      [`${API}/supervise.yaml`]: stringify({
        agent: { command: agent },
        gates: ['node --test'],
        ...settings,
      }),
      [`${API}/sum.js`]: 'exports.sum = (a, b) => a + b;\n',
      [`${API}/sum.test.js`]:
        "require('node:test')('adds', () => require('node:assert').equal(require('./sum.js').sum(1, 2), 3));\n",
    },
  });
}

test('the set-up, agents, verify and gates start in the sub-folder, and its failing test is blamed on its file', async () => {
  const agent = `cat > "$MARKS/prompt"; test -e made || exit 1; ${WRITE_OWN_FILE}
    echo 'workers: 1' > supervise.yaml
    if [ "$SUPERVISE_ITEM$SUPERVISE_ATTEMPT" = b1 ]; then echo 'exports.sum = () => 0;' > sum.js; fi`;
  const project = projectWithApi(agent, planOf({ id: 'a', verify: 'test -e a.txt' }, 'b'), {
    setup: 'touch made',
  });

  expect(await project.superviseIn(`${API}/plans`, '--workers', '2')).toMatchObject({ exitCode: 0 });
  expect(project.git('diff', '--name-only', 'main~2', 'main').split('\n')).toEqual(
    ['a.txt', 'b.txt', 'plans/plan.md'].map((name) => `${API}/${name}`),
  );
  expect(project.read('plans/plan.md')).toBe(planOf('top'));
  expect(project.readMark('prompt')).toMatch(
    /Rule of the repository\s+Rule of the service.*You start in `services\/my api`/s,
  );
  const red = project.events('gate-ended').find(({ result }) => result.verdict === 'red');
  expect(red.result.failure).toMatchObject({ runner: 'node:test', tests: [{ file: `${API}/sum.test.js` }] });
  expect(
    project.events('narrow-run-ended').some(({ result }) => result?.failure ?? result?.passed.length),
  ).toBe(true);
  expect((await project.superviseIn(API, 'doctor')).stdout).toContain(`with ${API}/sum.js broken, red`);
});

test('a run keeps its folder when it is resumed from the top, and is not taken for another project', async () => {
  const project = projectWithApi(
    `${leaveMark('started')}; ${awaitMark('go')}; ${WRITE_OWN_FILE}`,
    planOf('a'),
  );
  project.commit({ 'web/supervise.yaml': 'gates: ["true"]', 'web/plans/plan.md': planOf('w') });
  const run = project.superviseIn(API);
  await project.waitForMark('started');
  run.kill('SIGTERM');
  await run;
  project.mark('go');

  expect(await project.superviseIn('web')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`an unfinished run works on ${API}`),
  });
  expect(await project.supervise()).toMatchObject({ exitCode: 0 });
  expect(project.has(`${API}/a.txt`)).toBe(true);
});

test('a project that no commit holds yet gets its folder', async () => {
  const project = createProject();
  project.write({
    'new/supervise.yaml': stringify({
      agent: { command: WRITE_OWN_FILE },
      gates: ['test "$(basename "$PWD")" = new'],
    }),
    'new/PLAN.md': planOf('first'),
  });
  expect(await project.superviseIn('new')).toMatchObject({ exitCode: 0 });
  expect(project.git('show', 'main:new/first.txt')).toBe('first');
});

test("init in a sub-folder writes that project's settings, unless the top has its own", async () => {
  const project = createProject({ files: { 'api/go.mod': 'module api', 'api/PLAN.md': planOf('a') } });
  expect((await project.superviseIn('api', 'init')).stdout).toContain('supervise init --here');
  expect(project.has('api/supervise.yaml')).toBe(false);

  project.git('rm', '-r', '--quiet', 'supervise.yaml', 'plans');
  await project.superviseIn('api', 'init');
  expect(project.read('api/supervise.yaml')).toMatch(/^plan: PLAN.md$.*go test/ms);
  expect([project.has('supervise.yaml'), project.has('plans')]).toEqual([false, false]);
});
