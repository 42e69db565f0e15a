import { expect, test } from 'vitest';
import { commandWords } from '../../../src/engine/recovery/live-git.js';

test.each([
  ['git switch main', ['switch']],
  ['git log --grep commit', ['log']],
  ['/Applications/GitHub Desktop.app/git/bin/git checkout main', ['checkout']],
  ['/usr/lib/git-core/git-merge side', ['merge']],
  ['git -C . commit', ['-C', '.', 'commit']],
  ['/usr/bin/vim /tmp/git commit', []],
  ['gitk switch', []],
  ['sh -c git switch main', []],
])('the command of %s', (line, words) => {
  expect(commandWords({ commandLine: () => line })).toEqual(words);
});
