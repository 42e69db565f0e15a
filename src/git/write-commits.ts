import type { Point } from '../core/green-line/events.js';
import type { Git } from './git.js';
import type { Authorship } from './preflight.js';
import { CANDIDATE_REF } from './refs.js';

/** They are used in turn: a join or a rebuilt queue must not expose commits that a gate is about to check out. */
const CANDIDATE_REFS = 8;
let writes = 0;

export interface FileContent {
  mode: string;
  bytes: Uint8Array;
}

export interface Draft {
  message: string;
  tree: string;
  /** Written over the tree, by path. Undefined deletes. */
  files: Map<string, FileContent | undefined>;
  /** A second parent. */
  merges?: string;
}

export interface CommitWriter {
  git: Git;
  authorship: Authorship;
  /** The plan file, which a `Point`'s tree key leaves out. Undefined when the plan is outside the repository. */
  planPath: string | undefined;
}

/** Commits the drafts one on top of another, with one `fast-import` and neither an index nor a checkout. */
export async function writeCommits(writer: CommitWriter, onto: string, drafts: Draft[]): Promise<Point[]> {
  const ref = `${CANDIDATE_REF}-${writes++ % CANDIDATE_REFS}`;
  const points = await importCommits(writer, onto, drafts, ref);
  if (!writer.authorship.signs) return points;
  const signed = await signCommits(writer.git, onto, drafts, points);
  await writer.git.run(['update-ref', ref, signed.at(-1)?.commit ?? onto]);
  return signed;
}

/** The id of a commit's tree without the plan file. */
export async function keyOf(writer: CommitWriter, commit: string): Promise<string> {
  const tree = await writer.git.run(['rev-parse', `${commit}^{tree}`]);
  const [point] = await importCommits(writer, commit, [{ message: '', tree, files: new Map() }]);
  return point?.key ?? tree;
}

async function importCommits(
  writer: CommitWriter,
  onto: string,
  drafts: Draft[],
  keptOn?: string,
): Promise<Point[]> {
  const { git, authorship, planPath } = writer;
  const ref = keptOn ?? `${CANDIDATE_REF}-key`;
  const stream = drafts.flatMap((draft, index) => {
    const tree = (files: Draft['files']): (string | Uint8Array)[] => [
      `M 040000 ${draft.tree} ""\n`,
      ...[...files].flatMap(([path, content]) => fileCommand(path, content)),
    ];
    return [
      `commit ${ref}\nmark :${index + 1}\n`,
      `author ${authorship.author} now\ncommitter ${authorship.committer} now\n`,
      ...dataCommand(Buffer.from(draft.message)),
      index === 0 ? `from ${onto}\n` : '',
      draft.merges ? `merge ${draft.merges}\n` : '',
      // The tree is laid out twice: without the plan to read its key, then as it is to be committed.
      ...tree(planPath === undefined ? draft.files : new Map(draft.files).set(planPath, undefined)),
      'ls ""\n',
      ...tree(draft.files),
      `\nget-mark :${index + 1}\n`,
    ];
  });
  if (keptOn === undefined) stream.push(`reset ${ref}\n`);
  const output = await git.run(['fast-import', '--quiet', '--force', '--done', '--date-format=now'], {
    input: [...stream, 'done\n'],
  });
  return [...output.matchAll(/^040000 tree (\w+)\t.*\n(\w+)$/gm)].map(([, key = '', commit = '']) => ({
    commit,
    key,
  }));
}

/** `fast-import` cannot sign, so each commit is made again. */
async function signCommits(git: Git, onto: string, drafts: Draft[], unsigned: Point[]): Promise<Point[]> {
  const signed: Point[] = [];
  for (const [index, { commit, key }] of unsigned.entries()) {
    const { message = '', merges } = drafts[index] ?? {};
    const parents = ['-p', signed.at(-1)?.commit ?? onto, ...(merges ? ['-p', merges] : [])];
    const args = ['commit-tree', '-S', ...parents, `${commit}^{tree}`];
    signed.push({ commit: await git.run(args, { input: message }), key });
  }
  return signed;
}

function fileCommand(path: string, content: FileContent | undefined): (string | Uint8Array)[] {
  const quoted = `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return content
    ? [`M ${content.mode} inline ${quoted}\n`, ...dataCommand(content.bytes)]
    : [`D ${quoted}\n`];
}

function dataCommand(bytes: Uint8Array): (string | Uint8Array)[] {
  return [`data ${bytes.byteLength}\n`, bytes, '\n'];
}

export async function writeCommit(writer: CommitWriter, parent: string, draft: Draft): Promise<Point> {
  const [point] = await writeCommits(writer, parent, [draft]);
  if (!point) throw new Error('git fast-import made no commit');
  return point;
}
