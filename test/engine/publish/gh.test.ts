import { expect, test } from 'vitest';
import { repositoryOf } from '../../../src/engine/publish/gh.js';

test.each([
  ['git@example.com:team/project.git', 'example.com/team/project'],
  ['ssh://git@example.com:2222/team/my.project', 'example.com/team/my.project'],
  ['https://name:secret@example.com/team/project.git/', 'example.com/team/project'],
  ['/srv/team/project.git', undefined],
  ['mirrors/team/project.git', undefined],
  ['file:///team/project.git', undefined],
])('the repository behind %s', (url, repository) => {
  expect(repositoryOf(url)).toBe(repository);
});
