import { z } from 'zod';
import { shellQuote } from '../../base/text.js';
import { hasFile } from '../../config/detect/project-file.js';
import { isPublishingJob } from '../commands/names.js';
import { UNKNOWN } from '../github/expression.js';
import { chooseCombinations, combinationsOf } from '../github/matrix.js';
import { type Job, originOf, type Pipeline, type Trigger } from '../job.js';
import { markUnresolved } from '../unresolved.js';
import { asList, isMapping, type Mapping, mapping, scalar } from '../yaml-file.js';
import { MAIN_FILE, readConfiguration } from './configuration.js';
import { matchesOf, matchingRule, pipelinesFor, refsSchema, rulesSchema, type Variables } from './rules.js';

const MAX_NESTED_VARIABLES = 3;
const MAX_REFERENCES = 20;
const INHERITED = ['before_script', 'services', 'tags'];
const NOT_JOBS =
  /^(\.|(default|stages|types|variables|workflow|image|services|cache|before_script|after_script)$)/;

const lines = z.preprocess(asList, z.array(scalar));
const variablesSchema = z
  .record(
    z.string(),
    z.union([scalar, z.object({ value: scalar }).transform(({ value }) => value)]).catch(''),
  )
  .catch({});
const inheritance = z.union([z.boolean(), z.array(z.string())]).default(true);
const serviceSchema = z.union([
  z.string().transform((name) => ({ name, alias: undefined })),
  z.object({ name: z.string(), alias: z.string().optional() }),
]);
const jobSchema = z.object({
  stage: scalar.default('test'),
  script: lines,
  before_script: lines,
  variables: variablesSchema,
  services: z.array(serviceSchema).catch([]),
  tags: lines.catch([]),
  needs: z
    .array(z.union([z.string(), z.object({ job: z.string() }).transform(({ job }) => job)]).catch(''))
    .catch([]),
  rules: rulesSchema.nullish(),
  only: refsSchema.nullish(),
  except: refsSchema.nullish(),
  when: z.string().optional(),
  allow_failure: z.unknown().optional(),
  parallel: z
    .union([z.number(), z.object({ matrix: z.array(mapping) })])
    .optional()
    .catch(undefined),
});
type GitLabJob = z.infer<typeof jobSchema>;

/** The jobs that check a merge request, in the order of their stages and needs. */
export function readGitLab(top: string, trigger: Trigger): Pipeline {
  if (!hasFile(top, MAIN_FILE)) return { jobs: [], leftOut: [] };
  const { entries, files, leftOut } = readConfiguration(top);
  const globals = variablesSchema.parse(entries.variables);
  const workflow = z.object({ rules: rulesSchema }).safeParse(entries.workflow).data?.rules;
  const pipelines = pipelinesFor(trigger).filter((predefined) => {
    const rule = workflow ? matchingRule(workflow, { ...globals, ...predefined }) : {};
    return rule !== undefined && rule.when !== 'never';
  });

  const taken = new Map<string, GitLabJob>();
  const fileOf = (name: string): string => files.get(name) ?? MAIN_FILE;
  for (const [name, entry] of Object.entries(entries)) {
    if (NOT_JOBS.test(name) || !isMapping(entry)) continue;
    const job = withInherited(entry, entries, globals);
    const reason = job
      ? (kindRefusal(name, entry, job) ?? runRefusal(job, pipelines))
      : "its keys can't be read, or refer to another repository";
    if (reason) leftOut.push({ origin: originOf({ file: fileOf(name), name }), reason });
    else if (job) taken.set(name, job);
  }
  const stages = ['.pre', ...lines.catch([]).parse(entries.stages ?? ['build', 'test', 'deploy']), '.post'];
  return {
    jobs: inOrder(taken, stages).flatMap(([name, job]) => instancesOf(fileOf(name), name, job)),
    leftOut,
  };
}

function withInherited(entry: Mapping, entries: Mapping, globals: Variables): GitLabJob | undefined {
  const inherit = z
    .object({ default: inheritance, variables: inheritance })
    .safeParse(entry.inherit ?? {}).data;
  const allowed = <Value>(
    values: Record<string, Value>,
    names: boolean | string[] = true,
  ): Record<string, Value> =>
    Object.fromEntries(
      Object.entries(values).filter(([name]) => (Array.isArray(names) ? names.includes(name) : names)),
    );
  const defaults = allowed({ ...entries, ...mapping.catch({}).parse(entries.default) }, INHERITED);
  const job = jobSchema.safeParse({ ...allowed(defaults, inherit?.default), ...entry }).data;
  return job && { ...job, variables: { ...allowed(globals, inherit?.variables), ...job.variables } };
}

function kindRefusal(name: string, entry: Mapping, job: GitLabJob): string | undefined {
  if (entry.environment || entry.release || entry.pages || [name, job.stage].some(isPublishingJob))
    return 'it publishes or deploys';
  if (entry.secrets || entry.id_tokens) return 'it uses a secret';
  if (entry.trigger) return 'it starts another pipeline';
  if (job.tags.some((tag) => /windows|macos/i.test(tag))) return 'it does not run on Linux';
  return job.script.length === 0 ? 'its script is not in this repository' : undefined;
}

function runRefusal(job: GitLabJob, pipelines: Variables[]): string | undefined {
  const reasons = pipelines.flatMap((predefined) => {
    const variables = { ...job.variables, ...predefined };
    const isChosen =
      (!job.only || matchesOf(job.only, variables).every(Boolean)) &&
      !(job.except && matchesOf(job.except, variables).some(Boolean));
    const rule = job.rules ? matchingRule(job.rules, variables) : {};
    const when = rule?.when ?? job.when;
    if (!rule || !isChosen || when === 'never' || when === 'on_failure') return [];
    if (when === 'manual') return 'it is started by hand';
    return (rule.allow_failure ?? job.allow_failure) === true ? 'CI lets it fail' : undefined;
  });
  return reasons.length === 0
    ? 'it does not check merge requests'
    : reasons.includes(undefined)
      ? undefined
      : reasons[0];
}

function inOrder(jobs: Map<string, GitLabJob>, stages: string[]): [string, GitLabJob][] {
  const seen = new Set<string>();
  const visit = (name: string): [string, GitLabJob][] => {
    const job = jobs.get(name);
    if (!job || seen.has(name)) return [];
    seen.add(name);
    return [...job.needs.flatMap(visit), [name, job]];
  };
  return [...jobs]
    .sort(([, a], [, b]) => stages.indexOf(a.stage) - stages.indexOf(b.stage))
    .flatMap(([name]) => visit(name));
}

function instancesOf(file: string, name: string, job: GitLabJob): Job[] {
  const { parallel } = job;
  // As the only one of its copies, a job that splits its tests runs them all.
  const rows =
    typeof parallel === 'object'
      ? chooseCombinations(parallel.matrix.flatMap((axes) => combinationsOf(axes, () => UNKNOWN) ?? []))
      : [parallel ? { CI_NODE_INDEX: 1, CI_NODE_TOTAL: 1 } : {}];
  return rows.map((row) => {
    const variables = { ...job.variables, ...variablesSchema.parse(row) };
    const env = Object.fromEntries(
      Object.keys(variables).map((key) => [key, asWord(expand(key, variables))]),
    );
    const script = [...job.before_script, ...job.script]
      .join('\n')
      .replace(/\$\[\[(.*?)\]\]/g, (_, input: string) => markUnresolved(input));
    const services = job.services.map(({ name: image, alias }) => ({
      name: alias ?? image.replace(/[:@].*/, '').replaceAll('/', '-'),
      image,
      env: variables,
    }));
    return { file, name, services, steps: [{ label: name, script, folder: '.', env }] };
  });
}

/** GitLab expands other variables in a value. Those that it alone sets become marks. */
function expand(name: string, variables: Variables, outer: string[] = []): string {
  if (name === 'CI_PROJECT_DIR') return '$CI_PROJECT_DIR';
  const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
  if (
    outer.includes(name) ||
    outer.length >= MAX_NESTED_VARIABLES ||
    (value?.split('$').length ?? 0) > MAX_REFERENCES
  )
    return markUnresolved(name);
  return (
    value?.replace(/\$\{(\w+)\}|\$(\w+)/g, (_, braced?: string, bare = '') =>
      expand(braced ?? bare, variables, [...outer, name]),
    ) ?? markUnresolved(name)
  );
}

function asWord(value: string): string {
  return value
    .split('$CI_PROJECT_DIR')
    .map((part) => part && shellQuote(part))
    .join('"$CI_PROJECT_DIR"');
}
