import { z } from 'zod';
import { digestOutput } from '../../base/output-digest.js';
import { NetworkError } from '../../git/network.js';
import { allPages, type GitHubApi, GitHubError } from './api.js';

/** A check run, or a commit status. */
export interface Check {
  name: string;
  /** `waiting` is one that needs a person, as for an approval. `other` was cancelled or skipped. */
  result: 'passed' | 'pending' | 'waiting' | 'failed' | 'other';
  url: string | undefined;
  /** What it says of itself. */
  summary: string;
  /** The job of GitHub Actions that has its log. */
  job?: number;
}

const PER_PAGE = 100;
const MAX_DIGEST_CHARACTERS = 6000;
/** Only the end of a longer log is looked at, since the supervising thread does it. */
const MAX_LOG_CHARACTERS = 2_000_000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm;
/** A job that calls a reusable workflow is named as in `ci (22) / test (macos)`. */
const MATRIX_VALUES = / \(.*?\)(?= \/ |$)/g;

const RESULTS: Record<string, Check['result']> = {
  success: 'passed',
  pending: 'pending',
  action_required: 'waiting',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
  startup_failure: 'failed',
};

const text = z.string().nullish();
const runSchema = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: text,
  html_url: text,
  app: z.object({ slug: text }).nullish(),
  output: z.object({ title: text, summary: text, text }).nullish(),
});
const statusSchema = z.object({
  context: z.string(),
  state: z.string(),
  description: text,
  target_url: text,
});

/** The latest result of each check on a commit. */
export async function readChecks(api: GitHubApi, commit: string): Promise<Check[]> {
  const runList = z.object({ check_runs: z.array(runSchema) }).transform(({ check_runs }) => check_runs);
  const statusList = z.object({ statuses: z.array(statusSchema) }).transform(({ statuses }) => statuses);
  const runs = await readList(api, runList, `commits/${commit}/check-runs`);
  const statuses = await readList(api, statusList, `commits/${commit}/status`);
  return [
    ...runs.map(({ id, name, conclusion, html_url, app, output }) => ({
      name,
      result: RESULTS[conclusion ?? 'pending'] ?? 'other',
      url: html_url ?? undefined,
      summary: [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'),
      job: (app?.slug ?? 'github-actions') === 'github-actions' ? id : undefined,
    })),
    ...statuses.map(({ context, state, description, target_url }) => ({
      name: context,
      result: RESULTS[state] ?? 'other',
      url: target_url ?? undefined,
      summary: description ?? '',
    })),
  ];
}

/** The checks by name. The jobs of one matrix, which Actions names as in `test (22, macos)`, count as one check. */
export function groupChecks(checks: Check[]): Map<string, Check[]> {
  const groups = new Map<string, Check[]>();
  for (const check of checks) {
    const name = check.job === undefined ? check.name : check.name.replace(MATRIX_VALUES, '');
    groups.set(name, [...(groups.get(name) ?? []), check]);
  }
  return groups;
}

/** A failed check's first errors and its end. With `mayWait`, a log that may come later is an error. */
export async function digestCheck(
  api: GitHubApi,
  { job, summary }: Check,
  mayWait: boolean,
): Promise<string> {
  let log = '';
  try {
    if (job !== undefined) log = await api.text(`actions/jobs/${job}/logs`);
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error;
    if (error instanceof GitHubError && (error.isRateLimit || (mayWait && error.isPassing))) throw error;
    log = `Its log could not be fetched: ${error.message}`;
  }
  const lines = log.slice(-MAX_LOG_CHARACTERS).replace(TIMESTAMP, '');
  return digestOutput(`${summary}\n${lines}`, MAX_DIGEST_CHARACTERS);
}

/** A commit that has only just been pushed may be unknown, and then has no checks yet. */
function readList<Entry>(api: GitHubApi, schema: z.ZodType<Entry[]>, path: string): Promise<Entry[]> {
  return allPages('checks', async (cursor) => {
    const page = Number(cursor ?? 1);
    const nodes = await api
      .get(schema, `${path}?per_page=${PER_PAGE}&page=${page}`)
      .catch((error: unknown) => {
        if (error instanceof GitHubError && error.status === 404) return [];
        throw error;
      });
    return { nodes, pageInfo: { hasNextPage: nodes.length === PER_PAGE, endCursor: String(page + 1) } };
  });
}
