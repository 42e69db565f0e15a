import { join, posix } from 'node:path';
import { z } from 'zod';
import { namesIn } from '../../config/detect/project-file.js';
import { isPublishingJob } from '../commands/names.js';
import { type Job, originOf, type Pipeline, type Trigger } from '../job.js';
import { requiredValues, unresolvedIn } from '../unresolved.js';
import { type Mapping, readYamlFile } from '../yaml-file.js';
import { FILTERS_PATHS, jobRefusalBy } from './actions.js';
import { type Context, conditionRefusal, type EventName, lookupIn } from './context.js';
import { interpolate, resolveValue, UNKNOWN } from './expression.js';
import { chooseCombinations, combinationsOf } from './matrix.js';
import {
  callSchema,
  defaultInputs,
  jobSchema,
  type Workflow,
  type WorkflowJob,
  workflowSchema,
} from './schema.js';
import { mayFail, readSteps, resolveAll, type StepScope } from './steps.js';

const FOLDER = '.github/workflows';
const MAX_NESTED_WORKFLOWS = 4;
const MAX_CALLED_FILES = 500;
const MAX_JOBS = 1000;

const names = z
  .union([z.string().transform((name) => [name]), z.array(z.string())])
  .optional()
  .catch(undefined);
const filterSchema = z.object({ types: names, tags: names, branches: names }).catch({});

interface Reading extends Pipeline {
  top: string;
  /** The workflow that is being read, after those that call it. */
  files: string[];
  budget: StepScope['budget'];
}

/** The Linux jobs of the workflows that check a change, each after those that it needs. */
export function readGitHub(top: string, trigger: Trigger): Pipeline {
  const pipeline: Pipeline = { jobs: [], leftOut: [] };
  for (const name of namesIn(join(top, FOLDER)).filter((each) => /\.ya?ml$/.test(each))) {
    const reading = { ...pipeline, top, budget: { files: MAX_CALLED_FILES }, files: [`${FOLDER}/${name}`] };
    const workflow = openWorkflow(reading);
    if (!workflow) continue;
    const event = eventOf(workflow.on, trigger);
    if (event && (event !== 'push' || !isPublishingJob(name))) {
      readJobs(workflow, { event, matrix: {}, env: {}, inputs: {}, pathFilters: [] }, reading);
    } else if (!('workflow_call' in workflow.on)) {
      pipeline.leftOut.push({ origin: `${FOLDER}/${name}`, reason: 'it does not check pull requests' });
    }
  }
  return pipeline;
}

function openWorkflow({ top, files, leftOut }: Reading): Workflow | undefined {
  const origin = files.at(-1) ?? '';
  const file = readYamlFile(top, origin);
  const workflow = file.ok ? workflowSchema.safeParse(file.value).data : undefined;
  if (!workflow) leftOut.push({ origin, reason: file.ok ? 'it is not a workflow' : file.error });
  return workflow;
}

function eventOf(on: Mapping, trigger: Trigger): EventName | undefined {
  const { types = ['opened'] } = filterSchema.parse(on.pull_request);
  if ('pull_request' in on && types.some((type) => /^(opened|synchronize)$/.test(type)))
    return 'pull_request';
  if ('merge_group' in on) return 'merge_group';
  const { tags, branches } = filterSchema.parse(on.push);
  return trigger === 'push' && 'push' in on && (branches || !tags) ? 'push' : undefined;
}

function readJobs(workflow: Workflow, outer: Context, reading: Reading): void {
  const file = reading.files.at(-1) ?? '';
  const jobs = new Map(
    Object.entries(workflow.jobs).map(([name, job]) => [name, jobSchema.safeParse(job).data]),
  );
  const pathFilters = [...jobs].flatMap(([name, job]) => {
    const filters = job?.steps.filter(({ uses = '' }) => FILTERS_PATHS.test(uses)) ?? [];
    return filters.length > 0 ? [name, ...filters.flatMap(({ id }) => id ?? [])] : [];
  });
  const context = { ...outer, pathFilters, env: resolveAll(workflow.env, outer) };
  const seen = new Set<string>();
  const visit = (name: string): void => {
    if (seen.has(name) || !jobs.has(name) || reading.jobs.length >= MAX_JOBS) return;
    seen.add(name);
    const job = jobs.get(name);
    for (const needed of job?.needs ?? []) visit(needed);
    const reason = job ? readJob(name, job, workflow, context, reading) : 'it is not a job';
    if (reason) reading.leftOut.push({ origin: originOf({ file, name }), reason });
  };
  for (const name of jobs.keys()) visit(name);
}

/** Adds the job to what has been read, or returns why it is left out. */
function readJob(
  name: string,
  job: WorkflowJob,
  workflow: Workflow,
  outer: Context,
  reading: Reading,
): string | undefined {
  if (isPublishingJob(name)) return 'it publishes or deploys';
  const byCondition = conditionRefusal(job.if, outer);
  if (byCondition) return byCondition;
  const contextOf = (matrix: Context['matrix']): Context => {
    const context: Context = { ...outer, matrix };
    return { ...context, env: { ...outer.env, ...resolveAll(job.env, context) } };
  };
  const combinations = combinationsOf(job.strategy.matrix, lookupIn(outer));
  const usable = combinations?.filter((matrix) => !jobRefusal(job, contextOf(matrix)));
  const chosen: Context['matrix'][] = usable ? chooseCombinations(usable) : [UNKNOWN];
  const refusal = jobRefusal(job, contextOf(chosen[0] ?? combinations?.[0] ?? {}));
  if (refusal) return refusal;

  for (const context of chosen.map(contextOf)) {
    if (job.uses === undefined) {
      const defaults = { ...workflow.defaults, ...job.defaults };
      const steps = readSteps(job.steps, {
        top: reading.top,
        budget: reading.budget,
        context,
        defaults,
        actions: [],
      });
      reading.jobs.push({
        file: reading.files.at(-1) ?? '',
        name,
        steps: fromCheckout(steps, job),
        services: servicesOf(job, context),
      });
      continue;
    }
    const called = posix.join(job.uses, '.');
    if (!job.uses.startsWith('./')) return `it calls ${job.uses}, in another repository`;
    if (
      reading.files.includes(called) ||
      reading.files.length > MAX_NESTED_WORKFLOWS ||
      --reading.budget.files < 0
    )
      return 'its calls are nested too deep';
    callWorkflow(job, context, { ...reading, files: [...reading.files, called] });
  }
  return undefined;
}

function callWorkflow(job: WorkflowJob, context: Context, reading: Reading): void {
  const workflow = openWorkflow(reading);
  if (!workflow) return;
  const given = Object.entries(job.with).map(([name, value]) => [
    name,
    resolveValue(value, lookupIn(context)),
  ]);
  const inputs = {
    ...defaultInputs(callSchema.parse(workflow.on.workflow_call).inputs),
    ...Object.fromEntries(given),
  };
  readJobs(workflow, { ...context, matrix: {}, env: {}, inputs }, reading);
}

function jobRefusal(job: WorkflowJob, context: Context): string | undefined {
  const lookup = lookupIn(context);
  const runner = interpolate(JSON.stringify(job['runs-on'] ?? job.with), lookup);
  if (/windows|macos/i.test(runner.replace(/«.*?»/g, '')) && !/ubuntu|linux/i.test(runner))
    return 'it does not run on Linux';
  if (mayFail(job['continue-on-error'], context)) return 'CI lets it fail';
  if (/secret/.test(unresolvedIn(requiredValues(resolveAll(job.env, context))) ?? ''))
    return 'it uses a secret';
  if (/prod|staging|preview|pages|release|pypi|npm/i.test(JSON.stringify(job.environment ?? '')))
    return 'it publishes or deploys';
  return job.steps
    .filter((step) => !conditionRefusal(step.if, context))
    .map((step) => jobRefusalBy(step.uses ?? '', resolveAll(step.with, context)))
    .find(Boolean);
}

/** A job may check the repository out into a folder, from which its own paths then start. */
function fromCheckout(steps: Job['steps'], job: WorkflowJob): Job['steps'] {
  const path = job.steps.find(({ uses }) => uses?.startsWith('actions/checkout'))?.with.path;
  if (path === undefined) return steps;
  return steps.map((step) => ({ ...step, folder: posix.relative(`/w/${path}`, `/w/${step.folder}`) || '.' }));
}

function servicesOf({ services }: WorkflowJob, context: Context): Job['services'] {
  return Object.entries(services)
    .map(([name, service]) => {
      const { image, env } = typeof service === 'string' ? { image: service, env: {} } : service;
      return { name, image: interpolate(image, lookupIn(context)), env: resolveAll(env, context) };
    })
    .filter(({ image }) => image !== '');
}
