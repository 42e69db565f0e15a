import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isTestOrExample } from '../../dist/checks/audit/paths.js';
import { isSourceFile } from '../../dist/checks/source-files.js';
import { changedPaths } from './history.mjs';

const FILES_TRIED = 4;

/** Each gives the `update-index` lines for one file. Stale build output hides the first, and a stale import the second. */
const FAULTS = [
  {
    name: 'renames, without its users,',
    edit: async (_, { mode, id, path }) => [
      `0 ${id}\t${path}`,
      `${mode} ${id}\t${path.replace(/\.\w+$/, '_moved$&')}`,
    ],
  },
  {
    name: 'writes a syntax error in',
    async edit(subject, { mode, id, path }) {
      const input = `${await subject.git(['cat-file', 'blob', id])}\n)]} "\n`;
      return [`${mode} ${await subject.git(['hash-object', '-w', '--stdin'], { input })}\t${path}`];
    },
  },
];

/** Gives a tenth of the items a `fault`: their commit with a mistake that is seen to fail in a fresh clone. */
export async function seedFaults(subject, items, seed) {
  const wanted = Math.ceil(items.length / 10);
  let seeded = 0;
  // By place, since an id holds a commit's hash, and a test's history has new ones each time.
  for (const item of shuffled(items, seed, (each) => items.indexOf(each)).slice(0, 2 * wanted)) {
    if (seeded === wanted) break;
    item.fault = await findFault(
      subject,
      item,
      FAULTS[seeded % FAULTS.length],
      `${seed} ${items.indexOf(item)}`,
    );
    if (!item.fault) continue;
    seeded += 1;
    item.paths = [...new Set([...item.paths, ...(await changedPaths(subject, item.to, item.fault.commit))])];
    console.log(`${item.id} at first ${item.fault.what}`);
  }
}

/** The files that the item changes are tried first. */
async function findFault(subject, item, { name, edit }, seed) {
  const listing = await subject.git(['ls-tree', '-r', '-z', item.to]);
  const sources = [...listing.matchAll(/(?<mode>100\d+) blob (?<id>\w+)\t(?<path>[^\0]+)/g)]
    .map(({ groups }) => groups)
    .filter(({ path }) => isSourceFile(path) && !isTestOrExample(path));
  const isChanged = ({ path }) => Number(item.paths.includes(path));
  const files = shuffled(sources, seed, ({ path }) => path).sort((a, b) => isChanged(b) - isChanged(a));

  for (const file of files.slice(0, FILES_TRIED)) {
    const env = { ...subject.env, GIT_INDEX_FILE: join(subject.scratch, 'index') };
    const input = (await edit(subject, file)).map((line) => `${line}\0`).join('');
    await subject.git(['read-tree', item.to], { env });
    await subject.git(['update-index', '-z', '--index-info'], { env, input });
    const tree = await subject.git(['write-tree'], { env });
    const commit = await subject.git(['commit-tree', '-p', item.from, '-m', 'Fault', tree]);
    if (await subject.failureOf(commit)) return { commit, what: `${name} ${file.path}` };
  }
  return undefined;
}

function shuffled(values, seed, nameOf) {
  const rank = (value) =>
    createHash('sha256')
      .update(`${seed} ${nameOf(value)}`)
      .digest('hex');
  return values.toSorted((a, b) => rank(a).localeCompare(rank(b)));
}
