import { posix } from 'node:path';
import { mayRunTests, type TestRunner } from './command/runners.js';
import type { Program } from './command/steps.js';
import { type Workspace, workspacesOf } from './command/workspaces.js';
import { forEachLine } from './output-lines.js';
import { parsersFor } from './parsers/index.js';
import type { OutputParser, Run } from './parsers/run.js';

/** A run, with the workspace that the output said it came from. */
export type LabelledRun = Run & { workspace?: string };

/** Turborepo's `name:task: `, pnpm's `folder task: `, Yarn's `[name]: `, and Lerna's and Nx's `name: `. */
const PREFIX = /^(?:\[([^\]\s]+)\]|([^\s:]+)(?::\S+| \S+)?):(?: |$)/;
/** What npm and Nx print before a script's output. */
const BANNER = /^> (?:(@?[^@\s]+)@\S* \S+(?: \S+)?$|nx run ([^\s:]+):)/;

/** The runs in a gate's output. Each workspace's lines are read apart, because they may be interleaved. */
export async function consoleRuns(
  outputFile: string,
  root: string,
  programs: Program[],
): Promise<LabelledRun[]> {
  const runners = expectedRunners(programs);
  const folders = foldersByLabel(workspacesOf(root, '.'));
  const streams = new Map<string | undefined, OutputParser[]>();
  let announced: string | undefined;

  await forEachLine(outputFile, (line) => {
    const banner = folders.size > 0 ? BANNER.exec(line) : null;
    if (banner) announced = folders.get(banner[1] ?? banner[2] ?? '');
    const prefix = folders.size > 0 ? PREFIX.exec(line) : null;
    const labelled = prefix ? folders.get(prefix[1] ?? prefix[2] ?? '') : undefined;
    const workspace = labelled ?? announced;
    const parsers = streams.get(workspace) ?? parsersFor(runners);
    streams.set(workspace, parsers);
    const text = labelled === undefined ? line : line.slice(prefix?.[0].length);
    for (const parser of parsers) parser.read(text);
  });
  return [...streams].flatMap(([workspace, parsers]) =>
    parsers
      .flatMap((parser) => parser.end())
      .filter((run) => !run.isFragment || programs.some(({ runner }) => runner === run.runner))
      .map((run) => ({ ...run, workspace })),
  );
}

/** Where the command says which runners it starts, a test that prints like another runner misleads nobody. */
function expectedRunners(programs: Program[]): Set<TestRunner> | undefined {
  if (programs.some(({ runner, words }) => !runner && mayRunTests(words))) return undefined;
  const runners = new Set(programs.flatMap(({ runner }) => runner ?? []));
  if (runners.size === 0) return undefined;
  if (programs.some(({ runner, text }) => runner && /[ =]tap(-flat)?\b/.test(text))) runners.add('tap');
  return runners;
}

function foldersByLabel(workspaces: Workspace[]): Map<string, string> {
  return new Map([
    ...workspaces.map(({ folder }): [string, string] => [posix.basename(folder), folder]),
    ...workspaces.map(({ folder }): [string, string] => [folder, folder]),
    ...workspaces.map(({ name, folder }): [string, string] => [name, folder]),
  ]);
}
