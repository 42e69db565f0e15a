import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, planOf } from '../support/project.js';
import { inTurn, ONE_TRY } from '../support/scripts.js';
import { ISOLATIONS, provideNodeTools, sh } from './tools.js';

const HOOK_MANAGERS = {
  husky: { setup: 'husky', files: { '.husky/pre-commit': 'lint-staged\n' } },
  lefthook: {
    setup: 'lefthook install',
    files: { 'lefthook.yml': 'pre-commit:\n  commands:\n    tidy:\n      run: lint-staged\n' },
  },
};

describe.each(ISOLATIONS)('with isolation %s', (isolation) => {
  test.each(Object.keys(HOOK_MANAGERS))(
    '%s and lint-staged work in a worktree, and change nothing outside',
    async (name) => {
      const { setup, files } = HOOK_MANAGERS[name];
      const project = createProject({
        plan: planOf(...inTurn('a', 'b')),
        files: { ...files, '.lintstagedrc.json': '{"*.txt": "sed -i s/messy/tidy/"}', draft: '' },
        agent: 'echo messy > "$SUPERVISE_ITEM.txt"; git add .; git commit --quiet --message Work',
        settings: { setup, isolation, workers: 1, ...ONE_TRY },
      });
      provideNodeTools(project);
      project.write({ draft: 'mine' });
      project.git('stash');
      const personsGit = () => [
        project.read('.git/config'),
        readdirSync(join(project.root, '.git/hooks')),
        project.git('stash', 'list'),
      ];
      const before = personsGit();

      expect((await project.supervise('doctor')).exitCode).toBe(0);
      const { exitCode, all } = await project.supervise();

      expect(exitCode, all).toBe(0);
      expect([project.read('a.txt'), project.read('b.txt'), project.read('draft')]).toEqual([
        'tidy\n',
        'tidy\n',
        '',
      ]);
      expect(personsGit()).toEqual(before);
    },
  );

  test.each([
    ['git-crypt', 'git-crypt init', 'filter=git-crypt diff=git-crypt', 'GITCRYPT'],
    [
      'a named git-crypt key',
      'git-crypt init --key-name ops',
      'filter=git-crypt-ops diff=git-crypt-ops',
      'GITCRYPT',
    ],
    ['Git LFS', 'git lfs install --local', 'filter=lfs diff=lfs merge=lfs -text', 'git-lfs'],
  ])(
    'with %s, jobs see the plain text and the commit holds the stored form',
    async (_, init, attributes, stored) => {
      const project = createProject({
        agent:
          'set -e; echo more >> data; git stash --quiet; git stash pop; git diff --stat; git commit --quiet --all --message Work',
        settings: { gates: ['grep -qx plain data'], isolation, ...ONE_TRY },
      });
      expect(sh(project, init).failed).toBe(false);
      project.commit({ '.gitattributes': `data ${attributes}\n`, data: 'plain\n' });

      const { exitCode, all } = await project.supervise();

      expect([exitCode, project.read('data')], all).toEqual([0, 'plain\nmore\n']);
      expect(project.git('cat-file', 'blob', 'main:data')).toContain(stored);
    },
  );
});
