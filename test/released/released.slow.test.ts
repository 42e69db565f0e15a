// What a release stored must open in every later one. Never edit or remove a fixture: add a release's own with
//   RECORD_FROM=/path/to/its/built/clone npx vitest run test/released
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { createProject, type Project } from '../support/project.js';
import { FIXTURES, loadFixture, saveFixture } from './fixture.js';
import { SCENARIOS } from './scenarios.js';

const { RECORD_FROM } = process.env;
const NAMES = Object.keys(SCENARIOS);

function addOrigin(project: Project, start: string) {
  project.git('init', '--quiet', '--bare', '../origin.git');
  project.git('remote', 'add', 'origin', '../origin.git');
  project.git('push', '--quiet', 'origin', `${start}:refs/heads/main`);
}

describe.skipIf(RECORD_FROM).each(readdirSync(FIXTURES))('what %s stored', (release) => {
  test.each(readdirSync(join(FIXTURES, release)))(
    'a killed %s run opens whole and carries on',
    async (name) => {
      const { pushes, attend, check } = SCENARIOS[name];
      const project = createProject();
      loadFixture(project, join(FIXTURES, release, name));
      if (pushes) addOrigin(project, 'refs/remotes/origin/main');
      project.mark('resumed');
      const [before, tip] = [project.events(), project.git('rev-parse', 'main')];

      for (const view of ['status', 'report', 'logs'])
        expect((await project.supervise(view)).exitCode).toBe(0);
      await attend?.(project);
      const { exitCode, all } = await project.supervise();

      expect(exitCode, all).toBe(0);
      expect(all).toMatch(/^Resuming/);
      expect(all).not.toContain('Warning');
      expect(project.events().slice(0, before.length)).toEqual(before);
      expect(project.git('merge-base', tip, 'main')).toBe(tip);
      await check(project);
    },
  );
});

test.runIf(RECORD_FROM).each(NAMES)('records a %s run', async (name) => {
  const release = execaSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: RECORD_FROM }).stdout;
  const folder = join(FIXTURES, release, name);
  expect(existsSync(folder), `${folder} is recorded already`).toBe(false);
  const { project: options, args, pushes, steer: decideDrift } = SCENARIOS[name];
  const project = createProject(options);
  if (pushes) addOrigin(project, 'main');

  const { root: cwd, env } = project;
  const program = join(RECORD_FROM, 'bin/supervise.js');
  const run = execa(process.execPath, [program, ...args], { cwd, env, extendEnv: false, reject: false });
  try {
    await Promise.all([decideDrift?.(project), project.waitForMark('halted')]);
  } finally {
    run.kill('SIGKILL');
    await run;
    project.mark('resumed');
  }
  saveFixture(project, folder);
});
