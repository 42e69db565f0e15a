import { expect, test } from 'vitest';
import { acpAgent } from '../../support/acp.js';
import { awaitMark, createProject, leaveMark, planOf } from '../../support/project.js';

const SECRET = 'sk-0123456789abcdef';

test('an ACP agent works and reviews in a sub-folder, takes a note, and what is unknown is said', async () => {
  const agent = acpAgent({
    a: [
      [
        { say: `The key is ${SECRET.slice(0, 9)}` },
        { say: SECRET.slice(9) },
        { run: 'touch ../../outside', kind: 'edit', locations: [{ path: '../../outside' }], ask: true },
        { run: `${leaveMark('working')}; ${awaitMark('told')}; cat AGENTS.md > a.txt`, ask: true },
        { awaitCancel: true },
        { stopReason: 'cancelled' },
      ],
      [{ say: '{"outcome": "done"}' }],
    ],
    reviewer: [[{ run: 'echo spoilt > a.txt' }, { say: '{"pass": true, "reason": "Fine"}' }]],
  });
  const project = createProject();
  project.git('rm', '--quiet', '-r', '.');
  project.git('commit', '--quiet', '--message', 'Empty');
  const settings = { agent, gates: ['true'], roles: { scheduler: 'off' } };
  project.commit({ 'app/supervise.yaml': JSON.stringify(settings), 'app/plans/plan.md': planOf('a') });
  project.write({ 'app/AGENTS.md': 'Untracked\n' });
  project.env.SERVICE_TOKEN = SECRET;

  const running = project.superviseIn('app');
  await project.waitForMark('working');
  expect((await project.superviseIn('app', 'tell', 'a', 'Use tabs')).stdout).toContain(
    'as soon as no tool call',
  );
  project.mark('told');
  const { exitCode, all } = await running;
  const { stdout: log } = await project.superviseIn('app', 'logs', 'a');

  expect([exitCode, project.read('app/a.txt')], all + log).toEqual([0, 'Untracked\n']);
  expect(project.git('log', '-1', '--format=%B')).toContain('Supervise-Agent: acp scripted\n');
  expect(log).toMatch(/got session .*"cwd":"([^"]+)\/app".*"additionalDirectories":\["\1"\]/);
  expect(log).toMatch(/got prompt .*Use tabs/);
  expect(log).toContain('The key is [secret]');
  const words = all.replace(/\s+/g, ' ');
  expect(words).toContain('billing unknown');
  expect(words).toContain('reviewer, critic: an ACP agent cannot be held to reading');
  const notices = project.events('notice').map(({ text }) => text);
  expect(notices.filter((text) => /denied|^The agent/.test(text))).toEqual([
    expect.stringContaining('the worker was denied `edit ../../outside`'),
    expect.stringContaining('its bill is unknown'),
    expect.stringContaining('as the reviewer without asking'),
  ]);
});

test('doctor finds a login that is needed, and in a run it costs no attempt and the fallback works', async () => {
  const project = createProject({
    settings: {
      agent: acpAgent({ sessionError: { code: -32000, message: 'Authentication required' } }),
      fallback: acpAgent({ turns: [[{ run: 'touch a.txt' }]] }),
      roles: { scheduler: 'off', reviewer: 'off' },
      limits: { attempts: 1 },
    },
  });

  const doctor = await project.supervise('doctor');
  expect(doctor.all.replace(/\s+/g, ' ')).toMatch(
    /FAIL agent acp: scripted could not sign in .*Run scripted login.* ok agent acp \(2\): scripted 1.2.3 opened a session/,
  );
  expect([doctor.exitCode, project.has('a.txt')]).toEqual([2, false]);

  const { exitCode, all } = await project.supervise();
  expect([exitCode, project.has('a.txt')], all).toEqual([0, true]);
  expect(project.events('agent-down')).toMatchObject([{ agent: 'acp', isCertain: true }]);
});
