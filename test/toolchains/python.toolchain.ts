import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, type Project, planOf } from '../support/project.js';
import { ONE_TRY, scripted } from '../support/scripts.js';
import { ISOLATIONS, sh } from './tools.js';

const INSTALL =
  'pip install --quiet --no-index --no-build-isolation --disable-pip-version-check --editable .';
const WHERE_IS_APP = `python -c 'import app; print(app.__file__)'`;
const venvAt = (folder: string) => `python3 -m venv --without-pip --system-site-packages '${folder}'`;

/** Setuptools installs the first through a .pth file, and the second through a finder of its own. */
const LAYOUTS = {
  'src/app': '',
  'lib/python/app': '[tool.setuptools]\npackages = ["app"]\npackage-dir = {app = "lib/python/app"}\n',
};

function pythonProject(folder: string, settings: object) {
  return createProject({
    plan: planOf('garbles', 'deletes', 'sound'),
    files: {
      '.gitignore': '.venv\n*.egg-info\n__pycache__\n',
      'pyproject.toml': `[project]\nname = "app"\nversion = "1"\n[project.scripts]\napp = "app.cli:main"\n${LAYOUTS[folder]}`,
      [`${folder}/__init__.py`]: '',
      [`${folder}/cli.py`]: 'from . import util\ndef main(): pass\n',
      [`${folder}/util.py`]: '',
    },
    agent: scripted({
      garbles: `echo ')(' > ${folder}/util.py`,
      deletes: `rm ${folder}/util.py`,
      sound: `touch ${folder}/added.py && python -c 'import app.added'`,
    }),
    settings: { gates: ['app'], ...ONE_TRY, ...settings },
  });
}

function activate(project: Project, venv: string) {
  Object.assign(project.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${project.env.PATH}` });
  const { failed, all } = sh(project, `${venvAt(venv)} && python -m ${INSTALL}`);
  expect(failed, all).toBe(false);
}

async function expectOnlySoundLands(project: Project) {
  const { all } = await project.supervise();
  expect(await project.states(), all).toEqual({ garbles: 'parked', deletes: 'parked', sound: 'landed' });
}

describe.each(ISOLATIONS)('with isolation %s', (isolation) => {
  test.each([
    ['src/app', 'my project/.venv'],
    ['src/app', 'home/env'],
    ['lib/python/app', 'my project/.venv'],
  ])(
    'an editable install of %s in the active virtualenv %s imports from the worktree',
    async (folder, venv) => {
      const project = pythonProject(folder, { isolation });
      activate(project, join(project.scratch, venv));

      expect((await project.supervise('doctor')).stdout).toMatch(/ok +can fail .*red: app/);
      await expectOnlySoundLands(project);
    },
  );

  test('a virtualenv that the set-up makes takes the place of the active one', async () => {
    const gates = [
      'app',
      `test "$VIRTUAL_ENV" = "$PWD/.venv" && python -c 'import sys; assert sys.prefix == sys.argv[1]' "$VIRTUAL_ENV"`,
    ];
    const project = pythonProject('src/app', {
      isolation,
      gates,
      setup: `${venvAt('.venv')} && .venv/bin/python -m ${INSTALL}`,
    });
    activate(project, join(project.root, '.venv'));

    await expectOnlySoundLands(project);
  });

  test.each(['my project/.venv', 'home/env'])(
    'Poetry leaves the active virtualenv %s alone',
    async (venv) => {
      const project = pythonProject('src/app', {
        isolation,
        setup: 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction',
        gates: [`poetry run sh -c 'test "$(command -v app)" = "$PWD/.venv/bin/app" && app'`],
        agent: {
          command: scripted({
            garbles: `echo ')(' > src/app/util.py`,
            deletes: 'rm src/app/util.py',
            sound: 'touch added',
          }),
        },
      });
      project.provide('poetry');
      activate(project, join(project.scratch, venv));
      project.commit({
        '.gitignore': '.venv\n*.egg-info\n__pycache__\npoetry.lock\n',
        'pyproject.toml':
          '[tool.poetry]\nname = "app"\nversion = "1"\ndescription = ""\nauthors = []\n[tool.poetry.scripts]\napp = "app.cli:main"\n',
      });

      await expectOnlySoundLands(project);
      expect(sh(project, WHERE_IS_APP).stdout).toContain(project.root);
    },
  );

  test('a copied virtualenv imports from the worktree', async () => {
    const project = pythonProject('src/app', { isolation, copy: ['.venv'], gates: ['.venv/bin/app'] });
    const { PATH } = project.env;
    activate(project, join(project.root, '.venv'));
    delete project.env.VIRTUAL_ENV;
    project.env.PATH = `${PATH}:.venv/bin`;

    await expectOnlySoundLands(project);
  });

  test('a set-up that installs into an environment which all worktrees share is refused', async () => {
    const project = pythonProject('src/app', { isolation, setup: `python -m ${INSTALL}` });
    activate(project, join(project.scratch, 'env'));
    delete project.env.VIRTUAL_ENV;

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(2);
    expect(all).toMatch(
      /environment that all worktrees share.*app-1.dist-info.*Next: Give each worktree its own/s,
    );
  });
});

test.each(ISOLATIONS)(
  'with isolation %s, a set-up cannot take over the active virtualenv',
  async (isolation) => {
    const project = pythonProject('src/app', { isolation, setup: `python -m ${INSTALL}` });
    activate(project, join(project.scratch, 'env'));

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(2);
    expect(all).toMatch(/Next: .*Give each worktree its own/);
    expect(sh(project, WHERE_IS_APP).stdout).toContain(project.root);
  },
);

test.each(ISOLATIONS)(
  "with isolation %s, an agent's pip installs nothing that a gate would find",
  async (isolation) => {
    const command = `mkdir "$TMPDIR/dep"; printf '[project]\\nname = "dep"\\nversion = "1"' > "$TMPDIR/dep/pyproject.toml"
    touch "$TMPDIR/dep/dep.py"; (cd "$TMPDIR/dep" && python -m ${INSTALL}); python -m ${INSTALL}
    echo 'import dep' > src/app/util.py`;
    const project = pythonProject('src/app', { isolation, agent: { command }, workers: 1 });
    project.commit({ 'plans/plan.md': planOf('a') });
    activate(project, join(project.root, '.venv'));

    const { exitCode, all } = await project.supervise();

    expect([exitCode, project.landed()], all).toEqual([3, []]);
    expect(sh(project, WHERE_IS_APP).stdout).toContain(project.root);
  },
);

test('without a namespace, an install that points at another worktree does not mislead a gate', async () => {
  const elsewhere =
    'cp -R src "$PWD/../worker-9/"; echo "$PWD/../worker-9/src" > "$(echo "$VIRTUAL_ENV"/lib/*/site-packages/*app*.pth)"';
  const command = `mkdir ../worker-9; ${elsewhere}; echo ')(' > src/app/util.py`;
  const project = pythonProject('src/app', { isolation: 'off', agent: { command } });
  project.commit({ 'plans/plan.md': planOf('a') });
  activate(project, join(project.scratch, 'env'));

  const { exitCode, all } = await project.supervise();

  expect([exitCode, project.landed()], all).toEqual([3, []]);
  expect(sh(project, WHERE_IS_APP).stdout).toContain('worker-9');
});
