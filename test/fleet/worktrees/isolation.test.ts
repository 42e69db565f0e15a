import { join } from 'node:path';
import { expect, test } from 'vitest';
import { awaitMark, createProject, leaveMark, planOf, WRITE_OWN_FILE } from '../../support/project.js';
import { atFirst, HAS_BUBBLEWRAP, linesOf } from '../containment-kit.js';

/** The path of the checkout. In a variable, it would be changed to the worktree's. */
const ROOT = '"$(cat "$MARKS/root")"';

const REFUSED = {
  checkout: `touch ${ROOT}/stray`,
  sibling: 'touch "$(cat "$MARKS/sibling")/stray"',
  target: `git -C ${ROOT} update-ref refs/heads/main HEAD`,
  green: `git -C ${ROOT} update-ref refs/heads/supervise/green HEAD`,
  branch: `git -C ${ROOT} branch stray`,
  tag: `git -C ${ROOT} tag stray`,
  config: `git -C ${ROOT} config stray.key value`,
  hooks: `touch ${ROOT}/.git/hooks/pre-push`,
  objects: `touch ${ROOT}/.git/objects/stray`,
  journal: `echo >> ${ROOT}/.git/supervise/journal.jsonl`,
  supervisor: 'kill -0 "$(cat "$MARKS/pid")"',
};
const ALLOWED = {
  commit: 'echo mine > own.txt && git add own.txt && git commit --quiet --message Own',
  submodule: 'git -C lib checkout --quiet -b trial && touch lib/trial && rm lib/trial',
  home: 'touch "$HOME/cache"',
};

test.runIf(HAS_BUBBLEWRAP).each([
  ['outside', {}],
  ['inside', { worktrees: 'worktrees' }],
])('an isolated agent writes only what is its own, with worktrees %s the repository', async (_, settings) => {
  const probes = Object.entries({ ...ALLOWED, ...REFUSED }).map(
    ([name, line]) => `if (${line}); then echo ${name} >> "$MARKS/could"; fi`,
  );
  const project = createProject({
    plan: planOf('prober', 'sibling'),
    agent: `${atFirst({
      prober: [awaitMark('ready'), ...probes, leaveMark('probed')].join('\n'),
      sibling: `pwd > "$MARKS/sibling"; ${leaveMark('ready')}; ${awaitMark('probed')}`,
    })}; ${WRITE_OWN_FILE}`,
    settings: {
      ...settings,
      workers: 2,
      setup: `git config setup.has ran && ! git -C ${ROOT} config setup.has ran`,
    },
  });
  const library = createProject();
  Object.assign(project.env, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'protocol.file.allow',
    GIT_CONFIG_VALUE_0: 'always',
  });
  project.git('submodule', '--quiet', 'add', library.root, 'lib');
  project.git('commit', '--quiet', '--message', 'Add a library');

  project.write({ '../marks/root': project.root });
  const run = project.supervise();
  project.write({ [join('..', 'marks', 'pid')]: String(run.pid) });
  const { exitCode, all } = await run;

  expect(exitCode, all).toBe(0);
  expect(all).toContain('namespace');
  expect(linesOf(project, 'could')).toEqual(Object.keys(ALLOWED));
  expect(project.git('config', '--list')).not.toContain('setup.has');
  expect(project.read('own.txt')).toContain('mine');
  expect(project.git('status', '--porcelain')).toBe('');
});

const COMMIT_BROKEN = 'touch broken && git add broken && git commit --quiet --message Broken';
const UNDO = 'git reset --quiet --hard HEAD~';
const unisolated = { isolation: 'off', gates: ['test ! -e broken'], workers: 1 };

test("without isolation, an agent's move of the green line is put back, and never reaches the target", async () => {
  const move = `${COMMIT_BROKEN} && git -C ${ROOT} fetch --quiet "$PWD" HEAD:supervise/green && ${UNDO}`;
  const project = createProject({ agent: `${move}; ${WRITE_OWN_FILE}`, settings: unisolated });
  project.write({ '../marks/root': project.root });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(all).toContain('Something else moved supervise/green');
  expect(project.git('log', '--format=%s', 'main', 'supervise/green', '--')).not.toContain('Broken');
});

test("without isolation, an agent's move of the target is gated, and nothing lands on it while it is red", async () => {
  const move = `${COMMIT_BROKEN} && git -C ${ROOT} pull --quiet --ff-only "$PWD" HEAD && ${UNDO}`;
  const project = createProject({
    agent: `${atFirst({ a: move })}; ${WRITE_OWN_FILE}`,
    settings: { ...unisolated, limits: { attempts: 1 } },
  });
  project.write({ '../marks/root': project.root });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(3);
  expect(project.git('log', '-1', '--format=%s', 'main')).toBe('Broken');
  expect(project.landed('supervise/green')).toEqual([]);
  expect(project.git('tag', '--contains', 'main')).toBe('');
});
