import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, type Project, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { filesOnRef, inTurn, ONE_TRY, scripted } from '../../support/scripts.js';
import { HAS_BUBBLEWRAP, savedFiles } from '../containment-kit.js';

const personsGit = (project: Project) => [
  project.read('.git/config'),
  readdirSync(join(project.root, '.git/hooks')),
  project.git('stash', 'list'),
  project
    .git('for-each-ref', '--format=%(refname)')
    .replace(/^.*supervise.*\n?/gm, '')
    .trim(),
];

describe.each(HAS_BUBBLEWRAP ? ['auto', 'off'] : ['off'])('with isolation %s', (isolation) => {
  test('a job has its own stash, branches, config and hooks, and the next starts without them', async () => {
    const project = createProject({
      plan: planOf(...inTurn('meddles', 'next')),
      files: { file: 'committed\n' },
      agent: scripted({
        meddles: `set -e; echo agent > file; git stash; grep committed file; git stash pop
          git branch mine; git tag mine; git config rerere.enabled true; git config user.name Agent
          touch "$(git rev-parse --git-path hooks)/pre-commit"; git gc --quiet --prune=now
          git branch --delete --force side; echo stashed > draft; git stash push --include-untracked draft`,
        next: '{ git stash list; git branch --format="%(refname)" --list mine side; git config user.name; ls .git/hooks; } > next',
      }),
      settings: { isolation, workers: 1, ...ONE_TRY },
    });
    project.git('branch', 'side');
    project.write({ file: 'the person\n' });
    project.git('stash');
    const before = personsGit(project);

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect([project.read('file'), project.read('next')]).toEqual(['agent\n', 'refs/heads/side\nTest\n']);
    expect(personsGit(project)).toEqual(before);
    expect(project.git('show', 'stash:file')).toBe('the person');
    const stash = project.git('for-each-ref', '--format=%(refname)', 'refs/supervise/attempts/*/*-stash');
    expect(project.git('show', `${stash}^3:draft`)).toBe('stashed');
  });

  test("the set-up's hooks and settings serve every attempt, and stay in the worktree, in doctor too", async () => {
    const install = `hook=$(git rev-parse --git-path hooks)/pre-commit; git config hooks.installed yes
      printf '#!/bin/sh\\necho "$SUPERVISE_ITEM" >> "$MARKS/hooked"' > "$hook"; chmod +x "$hook"`;
    const project = createProject({
      plan: planOf(...inTurn('a', 'b')),
      agent: 'git config hooks.installed > "$SUPERVISE_ITEM"; git add .; git commit --quiet --message Work',
      settings: { isolation, workers: 1, setup: install },
    });
    project.git('config', '--global', 'core.hooksPath', join(project.root, '.git/hooks'));
    const before = personsGit(project);

    expect((await project.supervise('doctor')).exitCode).toBe(0);
    const { exitCode, all } = await project.supervise();

    expect([exitCode, project.readMark('hooked'), project.read('b')], all).toEqual([0, 'a\nb\n', 'yes\n']);
    expect(personsGit(project)).toEqual(before);
  });

  test('every push fails and says why, while fetching and other repositories work', async () => {
    const pushes = [
      'origin HEAD:main',
      '--no-verify --force origin HEAD:refs/heads/new',
      '"$REMOTE" HEAD:main',
    ];
    const project = createProject({
      agent: `${WRITE_OWN_FILE}; git add .; git commit --quiet --message Work
        ${pushes.map((push) => `git push ${push} 2>> "$MARKS/said" && exit 1`).join('\n')}
        set -e; git fetch --quiet origin; git rev-parse origin/main
        cd "$(mktemp -d)"; git init --quiet --bare far; git clone --quiet "$REMOTE" near; git -C near push ../far main`,
      settings: { isolation, ...ONE_TRY },
    });
    const remote = join(project.scratch, 'remote.git');
    project.env.REMOTE = remote;
    project.git('clone', '--quiet', '--bare', '.', remote);
    project.git('remote', 'add', 'origin', remote);
    project.git('remote', 'set-url', '--push', 'origin', remote);
    const before = project.git('ls-remote', remote);

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(project.readMark('said').match(/git push is turned off/g)).toHaveLength(pushes.length);
    expect(project.git('ls-remote', remote)).toBe(before);
  });

  test('submodule commits that were never pushed are checked out, and their build output is removed', async () => {
    const inner = createProject({ files: { value: 'pushed\n', '.gitignore': 'built\n' } });
    const library = createProject();
    const project = createProject({
      plan: planOf(...inTurn('a', 'b')),
      agent: 'cp lib/inner/value "$SUPERVISE_ITEM"; git -C lib/inner push origin HEAD:refs/heads/x; true',
      settings: { isolation, gates: ['mkdir lib/inner/built && touch lib/inner/built/a'], ...ONE_TRY },
    });
    const allow = ['-c', 'protocol.file.allow=always'];
    for (const [outer, added, path] of [
      [library, inner, 'inner'],
      [project, library, 'lib'],
    ]) {
      outer.git(...allow, 'submodule', '--quiet', 'add', added.root, path);
      outer.git('commit', '--quiet', '--message', 'Add a submodule');
    }
    project.git(...allow, 'submodule', '--quiet', 'update', '--init', '--recursive');
    project.write({ 'lib/inner/value': 'unpushed\n' });
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    for (const folder of ['lib/inner', 'lib', '.'])
      project.git('-C', folder, ...identity, 'commit', '-qam', 'Local');
    const before = personsGit(project);

    const { exitCode, all } = await project.supervise();

    expect([exitCode, project.landed()], all).toEqual([0, ['a', 'b']]);
    expect(project.read('b')).toBe('unpushed\n');
    expect([personsGit(project), inner.git('branch', '--list', 'x')]).toEqual([before, '']);
  });
});

test('a submodule commit that nobody has is reported with the remedy', async () => {
  const library = createProject();
  const project = createProject();
  project.git('config', '--global', 'protocol.file.allow', 'always');
  project.git('submodule', '--quiet', 'add', library.root, 'lib');
  project.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  project.git('commit', '--quiet', '--message', 'Pin a lost commit');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(2);
  expect(all).toMatch(/submodules could not be checked out.*Next: .*git submodule update/s);
  expect(all).not.toContain('`setup`');
});

test("a job's git has the settings that apply only to the person's folder", async () => {
  const project = createProject({
    agent: 'git config odd."sub.section".key > seen; git config user.signingKey >> seen',
  });
  project.write({ '../home/work.config': '[user]\nsigningKey = work\n' });
  project.git('config', '--global', `includeIf.gitdir:${project.root}/.path`, '~/work.config');
  project.git('config', 'odd.sub.section.key', 'a "quoted" \\ value; #\nand more');

  await project.supervise();

  expect(project.read('seen')).toBe('a "quoted" \\ value; #\nand more\nwork\n');
});

test('work is saved although the agent deleted or replaced its repository', async () => {
  const project = createProject({
    plan: planOf(...inTurn('replaces', 'branches', 'next')),
    agent: `${WRITE_OWN_FILE}; ${scripted({
      replaces: 'find .git -mindepth 1 -delete; git init --quiet',
      branches:
        'git switch --quiet -c aside; touch aside; git add aside; git commit -qm Aside; git switch -q --detach HEAD~',
      next: 'git log --format=%s -1 > subject',
    })}`,
    settings: { workers: 1, ...ONE_TRY },
  });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.read('subject')], all).toEqual([0, 'Do branches\n']);
  expect(filesOnRef(project, '-heads/aside')).toContain('aside');
});

test('every stash entry is kept, and so is a commit that the agent switched away from', async () => {
  const project = createProject({
    agent: `for name in first second; do touch $name; git stash --quiet --include-untracked; done
      git commit --quiet --allow-empty --message Amended; touch third; git add .; git commit --quiet --amend --message Third
      git checkout --quiet HEAD~; ${WRITE_OWN_FILE}`,
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(savedFiles(project)).toEqual(expect.arrayContaining(['first', 'second', 'third']));
  expect(all).toMatch(/kept as \S+-stash, \S+-stash-1, \S+-left-\w+\n/);
});

test.each([
  ['its build runs `git describe`', { Makefile: 'VERSION = $(shell git -C . describe --tags)\n' }, {}],
  ['a package uses setuptools-scm', { 'py/pyproject.toml': '[tool.setuptools_scm]\n' }, {}],
  ['the settings say so', {}, { tags: false }],
])('green points are not tags where %s, and earlier ones stop being so', async (_, files, settings) => {
  const project = createProject({ plan: planOf(...inTurn('a', 'b')), files, settings });
  project.git('tag', 'v1');
  project.commit({ more: '' });
  project.git('tag', 'supervise/green-7');

  expect((await project.supervise()).exitCode).toBe(0);

  expect(project.git('describe', '--tags')).toMatch(/^v1-3-/);
  expect(project.git('rev-parse', 'supervise/green-7', 'supervise/green-9')).toBe(
    project.git('rev-parse', 'main~2', 'main'),
  );
  expect((await project.supervise('reset', '8', '--yes')).exitCode).toBe(0);
  expect([project.has('a.txt'), project.has('b.txt'), project.git('tag')]).toEqual([true, false, 'v1']);
});

test("an agent that links its `.git` to the person's costs them nothing", async () => {
  const project = createProject({
    plan: planOf(...inTurn('a', 'b')),
    agent: `${WRITE_OWN_FILE}; rm -rf .git; ln -s "$(cat "$MARKS/root")/.git" .git`,
    settings: { workers: 1, ...ONE_TRY },
  });
  project.write({ '../marks/root': project.root });
  const before = personsGit(project);

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed(), personsGit(project)], all).toEqual([0, ['a', 'b'], before]);
});

test('an agent at work sees the green line and the target move', async () => {
  const project = createProject({
    plan: planOf('first', 'watches'),
    agent: scripted({
      first: 'echo landed > first',
      watches: 'until git show main:first supervise/green:first > seen 2>/dev/null; do sleep 0.05; done',
    }),
  });

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.read('seen')], all).toEqual([0, 'landed\nlanded\n']);
});
