import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { createProject, type Project, planOf } from '../../support/project.js';
import { ONE_TRY, scripted } from '../../support/scripts.js';
import { HAS_BUBBLEWRAP } from '../containment-kit.js';

const PROGRAM = '#!/bin/sh\nexit 0\n';

/** A project in which one item breaks both its library and its program, and another is sound. */
function withOneBreak(isolation: string, settingsFor: (project: Project) => object) {
  const project = createProject({
    plan: planOf('breaks', 'sound'),
    files: { '.gitignore': '.tools\n/modules\n', 'lib/answer/index.js': 'exports.ok = true;\n' },
  });
  project.write({ 'bin/tool': PROGRAM });
  chmodSync(join(project.root, 'bin/tool'), 0o755);
  const agent = scripted({ breaks: 'echo ")(" > lib/answer/index.js; rm bin/tool', sound: 'touch sound' });
  const settings = { agent: { command: agent }, isolation, ...ONE_TRY, ...settingsFor(project) };
  project.commit({ 'bin/tool': PROGRAM, 'supervise.yaml': stringify(settings) });
  return project;
}

async function expectOnlyTheBreakRefused(project: Project) {
  const { all } = await project.supervise();
  expect(await project.states(), all).toEqual({ breaks: 'parked', sound: 'landed' });
}

const REQUIRE = `node -e 'require("answer")'`;

/** Each ties the environment to the person's checkout, and returns a gate that goes that way. */
const WAYS_BACK: Record<string, (project: Project) => string> = {
  'a search path': ({ env, root }) => {
    env.NODE_PATH = `/nowhere:${root}/lib`;
    return REQUIRE;
  },
  'a search path through a link to the checkout': ({ env, root, scratch }) => {
    symlinkSync(root, join(scratch, 'alias'));
    env.NODE_PATH = join(scratch, 'alias/lib');
    return REQUIRE;
  },
  'the PATH': ({ env, root }) => {
    env.PATH += `:${root}/bin`;
    return 'tool';
  },
  'a variable for the top': ({ env, root }) => {
    env.PROJECT_DIR = root;
    return 'node "$PROJECT_DIR/lib/answer"';
  },
  'a flag in a variable': ({ env, root }) => {
    env.FLAGS = `--require="${root}/lib/answer"`;
    return 'NODE_OPTIONS=$FLAGS node -e 0';
  },
  "the gate's own line": ({ root }) => `node "${root}/lib/answer"`,
  'a linked program': ({ bin, root }) => {
    symlinkSync(join(root, 'bin/tool'), join(bin, 'tool'));
    return 'tool';
  },
  'a linked package': ({ env, root }) => {
    env.NODE_PATH = join(env.HOME, 'global');
    mkdirSync(join(env.NODE_PATH, '@scope'), { recursive: true });
    symlinkSync(join(root, 'lib/answer'), join(env.NODE_PATH, '@scope/answer'));
    return `node -e 'require("@scope/answer")'`;
  },
};

describe.each(HAS_BUBBLEWRAP ? ['auto', 'off'] : ['off'])('with isolation %s', (isolation) => {
  test.each(Object.keys(WAYS_BACK))('%s leads to the worktree', (way) =>
    expectOnlyTheBreakRefused(withOneBreak(isolation, (project) => ({ gates: [WAYS_BACK[way](project)] }))),
  );

  test("tools that the person keeps in their checkout's ignored folders still run", async () => {
    const project = withOneBreak(isolation, ({ root }) => ({
      gates: ['check', `sh "${root}/lib/.tools/named"`],
    }));
    project.write({ '.tools/bin/check': '#!/bin/sh\nexec node lib/answer\n', 'lib/.tools/named': 'true' });
    chmodSync(join(project.root, '.tools/bin/check'), 0o755);
    project.env.PATH += `:${project.root}/.tools/bin`;

    await expectOnlyTheBreakRefused(project);
  });

  test('`verify` and the agent go to their own worktree too', async () => {
    const project = createProject({
      plan: planOf({ id: 'a', verify: 'grep -q new "$SOURCE/value"' }),
      files: { 'src/value': 'old\n' },
      agent: 'echo new > "$SOURCE/value"',
      settings: { isolation, ...ONE_TRY },
    });
    project.env.SOURCE = join(project.root, 'src');

    const { exitCode, all } = await project.supervise();

    expect([exitCode, project.git('show', 'main:src/value')], all).toEqual([0, 'new']);
  });
});

function linkingModules(isolation: string) {
  const project = withOneBreak(isolation, ({ root }) => ({
    setup: `ln -s '${root}/modules' .`,
    gates: ['node modules/answer'],
  }));
  mkdirSync(join(project.root, 'modules'));
  symlinkSync('../lib/answer', join(project.root, 'modules/answer'));
  return project;
}

test.runIf(HAS_BUBBLEWRAP)("in a namespace, a set-up may link the person's workspace modules", () =>
  expectOnlyTheBreakRefused(linkingModules('auto')),
);

test("without one, a set-up that links the person's workspace modules is refused with the remedy", async () => {
  const project = linkingModules('off');

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(2);
  expect(all).toMatch(
    /set-up made modules\/answer, which leads to the source in your checkout.*Next: Have `setup` install/s,
  );
});

test.runIf(HAS_BUBBLEWRAP)(
  'in a namespace, a path that is kept in any file leads to the worktree',
  async () => {
    const project = withOneBreak('auto', () => ({
      gates: ['node "$(cat ~/config)/lib/answer" && test ! -e "$(cat ~/config)/unsaved"'],
    }));
    project.write({ '../home/config': project.root, unsaved: '' });

    await expectOnlyTheBreakRefused(project);
  },
);

test.runIf(HAS_BUBBLEWRAP)(
  'run from a linked worktree, a path into the main checkout is hidden too',
  async () => {
    const project = withOneBreak('auto', () => ({ gates: ['node "$(cat ~/config)/lib/answer"'] }));
    project.write({ '../home/config': project.root });
    project.git('worktree', 'add', '--quiet', '-b', 'work', '.tools/linked');
    project.root = join(project.root, '.tools/linked');

    await expectOnlyTheBreakRefused(project);
  },
);
