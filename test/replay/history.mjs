import { UserError } from '../../dist/base/user-error.js';

/**
 * The last commits as items, each from one commit that passes in a fresh clone to the next. So every item is sound: a
 * commit that was red by itself, or changed nothing, becomes part of the item after it.
 */
export async function itemsOf(subject, count) {
  const log = await subject.git([
    'log',
    '--first-parent',
    `--max-count=${count + 1}`,
    '--format=%H %T %s',
    subject.tip,
  ]);
  const commits = log
    .split('\n')
    .map((line) => /^(?<commit>\w+) (?<tree>\w+) (?<title>.*)/.exec(line).groups);
  const failure = await subject.failureOf(subject.tip);
  if (failure) {
    throw new UserError(
      `the last commit fails in a fresh clone, at: ${failure.line}\n${failure.output}`,
      'Name a set-up and gates that pass, with --setup and --gate.',
    );
  }

  const green = [];
  for (const { commit, tree, title } of commits.toReversed()) {
    const isRed = (await subject.failureOf(commit)) !== undefined;
    console.log(`${commit.slice(0, 7)} ${isRed ? 'is red by itself' : 'passes'}`);
    if (!isRed && tree !== green.at(-1)?.tree) green.push({ commit, tree, title });
  }
  if (green.length < 2)
    throw new UserError('fewer than two of these commits pass', 'Ask for more with --commits.');

  const items = [];
  for (const [index, { commit, title }] of green.slice(1).entries()) {
    const from = green[index].commit;
    const id = `commit-${commit.slice(0, 10)}`;
    items.push({ id, title, from, to: commit, paths: await changedPaths(subject, from, commit) });
  }
  return { base: green[0].commit, items };
}

export async function changedPaths(subject, from, to) {
  return (await subject.git(['diff-tree', '-r', '-z', '--name-only', from, to])).split('\0').filter(Boolean);
}
