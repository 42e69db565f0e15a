import { expect, test } from 'vitest';
import {
  answer,
  awaitMark,
  createProject,
  leaveMark,
  planOf,
  WRITE_OWN_FILE,
} from '../../support/project.js';

test('reports what landed, what is parked and the cost, and its commands work', async () => {
  const project = createProject({
    plan: planOf('a', { id: 'b', verify: 'echo "b is wrong"; test -e "$MARKS/mended"' }),
    agent: `${WRITE_OWN_FILE}; ${answer({ usage: { inputTokens: 900, outputTokens: 100, costUsd: 0.25 } })}`,
    settings: { limits: { attempts: 1 } },
  });
  await project.supervise();

  const { stdout } = await project.supervise('report');
  const page = await project.supervise('report', '--html', '../report.html');

  expect(stdout).toContain('**Unmet:** 1 item parked');
  expect(stdout).toContain(`| \`${project.git('rev-parse', 'main').slice(0, 7)}\` | \`a\` Do a | 1 |`);
  expect(stdout).toContain('\nb is wrong\n');
  expect(stdout).toContain('| worker | 2k | $0.50 | 100% |');
  expect(project.git('show', stdout.match(/^git show (.*)/m)[1])).toContain('b.txt');
  expect(page).toMatchObject({ exitCode: 0, stdout: '' });
  expect(project.read('../report.html')).toContain('<code>supervise retry b</code>');

  project.mark('mended');
  await project.supervise('retry', 'b');
  await project.supervise();
  expect((await project.supervise('report')).stdout).toMatch(
    /Achieved.*Nothing needs you.*the run was down/s,
  );
});

test('refuses before any run, works during one, and explains a file that it cannot write', async () => {
  const project = createProject({ agent: `${leaveMark('started')}; ${awaitMark('never')}` });
  expect(await project.supervise('report')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no run yet'),
  });

  project.supervise();
  await project.waitForMark('started');

  expect((await project.supervise('report')).stdout).toMatch(/\*\*Running:\*\* 1 attempt .*worker 1 +>+/s);
  expect(await project.supervise('report', '--html', 'missing/report.html')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('missing/report.html'),
  });
});
