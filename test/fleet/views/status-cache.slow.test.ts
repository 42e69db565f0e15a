import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fold } from '../../../src/core/fold.js';
import { WORTH_CACHING_BYTES } from '../../../src/engine/journal/cache.js';
import { foldFromCheckpoint } from '../../../src/engine/journal/checkpoint.js';
import { parseJournal } from '../../../src/engine/journal/journal.js';
import { pathsFor } from '../../../src/engine/storage/paths.js';
import { createProject, planOf } from '../../support/project.js';

const line = (event) => `${JSON.stringify({ at: Date.now(), ...event })}\n`;

/** A real run, with enough of a notice after its first line that each later prefix is worth caching. */
async function longRun() {
  const project = createProject({ plan: planOf('a', 'b') });
  await project.supervise();
  const paths = pathsFor(join(project.root, '.git'), project.env);
  const [first, ...rest] = readFileSync(paths.journal, 'utf8').split(/(?<=\n)/);
  const lines = [
    first + line({ type: 'notice', level: 'info', text: '.'.repeat(WORTH_CACHING_BYTES) }),
    ...rest,
  ];
  writeFileSync(paths.journal, lines.join(''));
  return { project, paths, lines };
}

test('a checkpoint at any point of a run leads to the same state as the whole fold', async () => {
  const { paths, lines } = await longRun();
  const whole = Buffer.from(lines.join(''));
  const expected = fold(parseJournal(whole, '').events);
  for (let count = 1; count <= lines.length; count++) {
    rmSync(paths.cache, { recursive: true, force: true });
    foldFromCheckpoint(Buffer.from(`${lines.slice(0, count).join('')}{"type":"torn`), paths);
    const { ino, mtimeMs } = statSync(join(paths.cache, 'state'));
    expect(foldFromCheckpoint(whole, paths)).toEqual(expected);
    // Had the checkpoint been passed over, it would have been written again.
    expect(statSync(join(paths.cache, 'state'))).toMatchObject({ ino, mtimeMs });
  }
});

test('status says what the journal says, whatever has become of its cache', async () => {
  const { project, paths } = await longRun();
  const reason = async () => (await project.status()).reason;
  const replace = (path, from, to) =>
    writeFileSync(path, readFileSync(path, 'latin1').replaceAll(from, to), 'latin1');
  const first = await project.status();
  expect(await project.status()).toEqual(first);
  expect((await project.supervise('status')).stdout).toContain('2 of 2 items landed');

  for (const name of ['state', 'status-json']) replace(join(paths.cache, name), 'is done', 'is DONE');
  expect(await project.status()).toEqual(first);

  replace(paths.journal, 'is done', 'is over');
  expect(await reason()).toContain('is over');

  appendFileSync(paths.journal, line({ type: 'run-ended', end: { state: 'stopped', reason: 'later' } }));
  expect(await reason()).toBe('later');

  await project.supervise('clean', '--yes');
  expect(existsSync(paths.cache)).toBe(false);
  expect(await reason()).toBe('no run yet');
});
