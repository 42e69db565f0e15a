// Each cache that `keep` holds by default is shown here to be reused, and to notice when it is stale.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, type Project, planOf } from '../support/project.js';
import { scripted } from '../support/scripts.js';
import { MODULES, provideNodeTools, provideRust } from './tools.js';

const SETTINGS = { workers: 1, batch: 1, limits: { attempts: 1 } };

/** Whether each gate run's log holds the text, by the run's purpose and items. */
function gateLogs(project: Project, text: string) {
  const log = (id) => readFileSync(join(project.root, `.git/supervise/logs/gate-${id}.log`), 'utf8');
  return Object.fromEntries(
    project
      .events('gate-started')
      .map(({ gate, purpose, items }) => [[purpose, ...items].join(' '), log(gate).includes(text)]),
  );
}

async function expectOnlySoundLands(project: Project) {
  const { all } = await project.supervise();
  const landed = Object.entries(await project.states()).map(
    ([id, state]) => state === (id === 'sound' ? 'landed' : 'parked'),
  );
  expect(landed, all).not.toContain(false);
}

function cargoProject() {
  const project = createProject({
    plan: planOf('edits', 'deletes', 'removes-program', 'sound'),
    files: {
      '.gitignore': '/target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nbase = { path = "base" }\n',
      'base/Cargo.toml': '[package]\nname = "base"\nversion = "1.0.0"\n',
      'base/src/lib.rs': '',
      'src/lib.rs': 'pub mod value;\n',
      'src/value.rs': 'pub const VALUE: i32 = 0;\n',
      'src/bin/tool.rs': 'extern crate app;\nfn main() { std::process::exit(app::value::VALUE) }\n',
    },
    agent: scripted({
      edits: 'echo "pub const VALUE: i32 = 1;" > src/value.rs',
      deletes: 'rm src/value.rs',
      'removes-program': 'rm src/bin/tool.rs',
      sound: 'echo "// Sound." >> src/lib.rs',
    }),
    settings: { gates: ['cargo build --offline', 'target/debug/tool'], ...SETTINGS },
  });
  provideRust(project);
  return project;
}

test("Cargo's target is kept, but for the programs that it would leave behind", async () => {
  const project = cargoProject();

  await expectOnlySoundLands(project);

  expect(gateLogs(project, 'Compiling base')).toMatchObject({ line: true, 'batch sound': false });
});

test('worktrees do not share the CARGO_TARGET_DIR that they inherit', async () => {
  const project = cargoProject();
  project.env.CARGO_TARGET_DIR = join(project.scratch, 'shared');

  await expectOnlySoundLands(project);
});

const json = (value) => JSON.stringify(value);
const build = (name) => `mkdir -p dist && cp src/* dist && echo "$PWD" >> "$MARKS/built-${name}"`;

test.each([
  [
    'Turborepo',
    'turbo run build',
    { 'turbo.json': json({ globalPassThroughEnv: ['MARKS'], tasks: { build: { outputs: ['dist/**'] } } }) },
  ],
  [
    'Nx',
    'nx run-many --target build',
    { 'nx.json': json({ targetDefaults: { build: { cache: true, outputs: ['{projectRoot}/dist'] } } }) },
  ],
])("%s's cache is kept", async (_, gate, files) => {
  const packages = ['base', 'app'].flatMap((name) => [
    [`packages/${name}/package.json`, json({ name, version: '1.0.0', scripts: { build: build(name) } })],
    [`packages/${name}/src/main.sh`, 'true\n'],
  ]);
  const project = createProject({
    plan: planOf('edits', 'renames', 'sound'),
    files: {
      ...files,
      ...Object.fromEntries(packages),
      '.gitignore': 'dist\nnode_modules\n.turbo\n.nx\n',
      'package.json': json({ name: 'top', packageManager: 'npm@10.0.0', workspaces: ['packages/*'] }),
      'package-lock.json': json({ lockfileVersion: 3, packages: {} }),
    },
    agent: scripted({
      edits: 'echo false > packages/app/src/main.sh',
      renames: 'mv packages/app/src/main.sh packages/app/src/moved.sh',
      sound: 'echo : >> packages/app/src/main.sh',
    }),
    settings: {
      setup: `mkdir node_modules && ln -s '${MODULES}/nx' node_modules`,
      gates: [gate, 'sh packages/base/dist/main.sh && sh packages/app/dist/main.sh'],
      ...SETTINGS,
    },
  });
  provideNodeTools(project);

  await expectOnlySoundLands(project);

  // The run ends with items parked, so no gate run but the first is in a new checkout.
  expect(project.readMark('built-base').trim().split('\n')).toHaveLength(1);
  expect(project.has('.turbo') || project.has('.nx')).toBe(false);
});
