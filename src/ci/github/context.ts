import { unresolvedIn } from '../unresolved.js';
import type { Mapping } from '../yaml-file.js';
import { holds, type Lookup, THIS_REPOSITORY, UNKNOWN, valueAt } from './expression.js';

export type EventName = 'pull_request' | 'merge_group' | 'push';

/** What expressions can see at one place in a workflow. */
export interface Context {
  event: EventName;
  matrix: Mapping | typeof UNKNOWN;
  env: Record<string, string>;
  inputs: Mapping;
  /** The jobs and steps whose outputs say which paths changed. Any path may change, so all of them hold. */
  pathFilters: string[];
  /** The folder of the composite action, from the repository's top. */
  actionFolder?: string;
}

/** What `script/line.ts` turns into the worktree's own path. */
export const WORKSPACE = '$GITHUB_WORKSPACE';

/** An ordinary change by a person, checked on Linux. */
const FACTS: [RegExp, unknown][] = [
  [/^runner\.os$/, 'Linux'],
  [/^runner\.arch$/, 'X64'],
  [/^github\.workspace$/, WORKSPACE],
  [/^github\.(repository|repository_owner|event\.repository\.(full_)?name)$/, THIS_REPOSITORY],
  [/^github\.(actor|triggering_actor|event\.(pull_request\.user|sender)\.login)$/, 'contributor'],
  [/^github\.event\.(pull_request\.(draft|merged)|repository\.fork)$/, false],
  [/^github\.event\.pull_request\.labels\b/, []],
  [/^github\.event\.(head_commit\.message|pull_request\.(title|body)|inputs\..*)$/, ''],
  [/^github\.ref_type$/, 'branch'],
  [/^(needs\.[^.]+\.result|steps\.[^.]+\.(outcome|conclusion)|job\.status)$/, 'success'],
  [/^steps\.[^.]+\.outputs\.cache-hit$/, ''],
  [/^needs\.[^.]+\.outputs\.should_skip$/, 'false'],
];
/** These are made up so that conditions can be decided, and must not reach a command. */
const MADE_UP = /^github\.(actor|triggering_actor|event\.(?!inputs))/;

export function lookupIn(context: Context): Lookup {
  return (path) => (MADE_UP.test(path.join('.')) ? UNKNOWN : lookUp(path, context));
}

/** Why an `if:` keeps a job or a step out, if it does. */
export function conditionRefusal(condition: string | undefined, context: Context): string | undefined {
  if (condition === undefined) return undefined;
  // A job that runs only for forks, or only for the repository's own branches, is a check either way.
  const answers = [false, true].map((isFork) => holds(condition, conditionLookup(context, isFork)));
  if (answers.includes(true)) return undefined;
  return answers.includes(undefined)
    ? `only CI can tell whether its condition holds: ${condition}`
    : `its condition does not hold for a change checked on Linux: ${condition}`;
}

function conditionLookup(context: Context, isFork: boolean): Lookup {
  const isPullRequest = context.event === 'pull_request';
  const branch = context.event === 'push' ? 'main' : 'change';
  const facts = new Map<string, unknown>([
    ['github.ref', isPullRequest ? 'refs/pull/1/merge' : `refs/heads/${branch}`],
    ['github.ref_name', branch],
    ['github.head_ref', isPullRequest ? branch : ''],
    ['github.base_ref', THIS_REPOSITORY],
    ['github.event.action', 'synchronize'],
    ['github.event.pull_request', isPullRequest],
    ['github.event.pull_request.head.repo.fork', isFork],
    ['github.event.pull_request.head.repo.full_name', 'own/project'],
    ['github.event.pull_request.base.repo.full_name', isFork ? 'other/project' : 'own/project'],
  ]);
  return (path) => {
    const [space, id = '', field] = path;
    const name = path.join('.');
    if (/^(needs|steps)$/.test(space ?? '') && field === 'outputs' && context.pathFilters.includes(id))
      return String(!/skip|only/i.test(path[3] ?? ''));
    if (isFork && name === 'github.repository') return 'other/project';
    return facts.has(name) ? facts.get(name) : lookUp(path, context);
  };
}

function lookUp(path: string[], { event, matrix, env, inputs, actionFolder }: Context): unknown {
  const name = path.join('.');
  if (name === 'github.event_name') return event;
  if (name === 'github.action_path' && actionFolder) return `${WORKSPACE}/${actionFolder}`;
  if (!/^(matrix|env|inputs)$/.test(path[0] ?? ''))
    return FACTS.find(([pattern]) => pattern.test(name))?.[1] ?? UNKNOWN;
  const value = valueAt({ matrix, env, inputs }, path);
  // An earlier step or action may have set a variable that the file does not name.
  if (value === null && path[0] === 'env') return UNKNOWN;
  return typeof value === 'string' && unresolvedIn(value) ? UNKNOWN : value;
}
