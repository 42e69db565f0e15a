import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { createProject, waitFor } from '../support/project.js';

const GATE = 'mkdir -p dist && cp src/* dist && sh main.txt';

/** Four sound commits, and one that is red until the next. */
function replay(settings: object, ...flags: string[]) {
  const project = createProject({
    files: { '.gitignore': 'dist\n', 'src/a.sh': 'true\n', 'main.txt': '. dist/a.sh\n' },
  });
  project.commit({ 'src/a.sh': ': edited\n' });
  project.commit({ 'main.txt': '. dist/a.sh && . dist/b.sh\n' }, 'Use b, [too] early: $(false)');
  project.commit({ 'src/b.sh': 'true\n' });
  project.commit({ 'notes.txt': 'Notes\n' });
  project.write({ '../settings.yaml': stringify({ gates: [GATE], ...settings }) });
  const args = [join(import.meta.dirname, 'main.mjs'), project.root, '--config', 'settings.yaml', ...flags];
  const child = execa(process.execPath, args, {
    cwd: project.scratch,
    env: project.env,
    extendEnv: false,
    all: true,
    reject: false,
  });
  return Object.assign(child, { project });
}

test.each([[[]], [['--parallel']]])(
  'a replay with %j refuses its seeded fault, and is clean',
  async (flags) => {
    const { exitCode, all } = await replay({}, ...flags);

    expect(exitCode, all).toBe(0);
    expect(all).toMatch(
      /Items +3, in \d attempts\nFinal tree +equals.*\nSeeded faults refused +1 of 1\nFalse greens +0 of/,
    );
  },
);

test('a replay finds the false green that keeping build output causes', async () => {
  // This seed renames a file that was built before, so that its stale output hides the fault.
  const { exitCode, all } = await replay({ keep: ['dist'] }, '--seed', '8');

  expect(exitCode, all).toBe(1);
  expect(all).toMatch(/False greens +[1-9]/);
});

test('a replay refuses gates that fail on the last commit', async () => {
  const { exitCode, stderr } = await replay({ gates: ['false'] });

  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('the last commit fails in a fresh clone')]);
});

test.each([
  ['a fresh clone', '[ -z "$SUPERVISE_BASE" ]'],
  ['the fleet', '[ -n "$SUPERVISE_BASE" ]'],
])('a replay that is stopped in %s ends its gate and removes its scratch folder', async (_, isThere) => {
  const hang = `if ${isThere}; then pwd >"$MARKS/new"; mv "$MARKS/new" "$MARKS/folder"; sleep 600; fi; ${GATE}`;
  const child = replay({ gates: [hang], isolation: 'off' });
  const folder = await waitFor('the gate', () => child.project.readMark('folder'));

  child.kill('SIGTERM');

  expect(await child).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('stopped by SIGTERM') });
  expect(existsSync(/.*supervise-replay-\w+/.exec(folder)[0])).toBe(false);
});
