import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedInput } from '../../../src/engine/worktrees/setup-inputs.js';
import { openRepository } from '../../../src/git/repository.js';
import { Worktree } from '../../../src/git/worktree.js';
import { createProject } from '../../support/project.js';

test.each([
  ['any change counts', [], 'docs/page', expect.stringMatching(/^docs.page changed/)],
  ['declared inputs count', ['api/*'], 'api/schema', 'api/schema changed'],
  ['manifests count beside them', ['api/*'], 'package.json', 'package.json changed'],
  ['nothing else does once there are some', ['api/*'], 'docs/page', undefined],
])('where reads are not recorded, %s', async (_, setupInputs, path, expected) => {
  const project = createProject({ files: { [path]: '{}' } });
  const before = project.git('rev-parse', 'HEAD');
  const after = project.commit({ [path]: '{ }' });
  const repository = await openRepository(project.root, project.env);
  const worktree = await Worktree.create(repository, join(project.scratch, 'worktree'), after);

  expect(await changedInput(worktree, { setup: 'true', setupInputs }, { commit: before }, after)).toEqual(
    expected,
  );
});
