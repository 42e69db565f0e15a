import { posix } from 'node:path';
import { shellQuote } from '../../base/text.js';
import type { Step } from '../job.js';
import { requiredValues, unresolvedIn } from '../unresolved.js';
import { readYamlFile } from '../yaml-file.js';
import { readAction } from './actions.js';
import { type Context, conditionRefusal, lookupIn, WORKSPACE } from './context.js';
import { holds, interpolate } from './expression.js';
import { compositeSchema, defaultInputs, type RunDefaults, type WorkflowStep } from './schema.js';

export interface StepScope {
  top: string;
  context: Context;
  defaults: RunDefaults;
  /** The composite actions that are being read, so that none includes itself. */
  actions: string[];
  /** How many more workflows and actions may be opened, since each can call many others. */
  budget: { files: number };
}

const MAX_NESTED_ACTIONS = 4;

/** The steps of a job or of a composite action, with expressions resolved and local actions opened. */
export function readSteps(steps: WorkflowStep[], scope: StepScope): Step[] {
  return steps.flatMap((step) => readStep(step, scope));
}

export function resolveAll(values: Record<string, string>, context: Context): Record<string, string> {
  const lookup = lookupIn(context);
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, interpolate(value, lookup)]),
  );
}

export function mayFail(continueOnError: string | undefined, context: Context): boolean {
  return continueOnError !== undefined && holds(continueOnError, lookupIn(context)) !== false;
}

function readStep(step: WorkflowStep, scope: StepScope): Step[] {
  const ownEnv = resolveAll(step.env, scope.context);
  const context = { ...scope.context, env: { ...scope.context.env, ...ownEnv } };
  const resolve = (text: string): string => interpolate(text, lookupIn(context));
  const inputs = resolveAll(step.with, context);
  const refusal =
    conditionRefusal(step.if, context) ??
    (mayFail(step['continue-on-error'], context) ? 'CI lets it fail' : undefined);
  const needsCi = unresolvedIn(requiredValues(ownEnv));
  const taken = (script: string, folder = '.', ownRefusal?: string): Step => ({
    label: step.name && resolve(step.name),
    script,
    folder: posix.join(folder.replace(WORKSPACE, '.'), '.'),
    env: Object.fromEntries(Object.entries(context.env).map(([name, value]) => [name, asWord(value)])),
    refusal: refusal ?? ownRefusal ?? needsCi,
  });

  if (step.run !== undefined) {
    const shell = resolve(step.shell ?? scope.defaults.shell ?? 'bash');
    const folder = resolve(step['working-directory'] ?? scope.defaults['working-directory'] ?? '.');
    const isShell = /^(\S*\/)?(ba)?sh\b/.test(shell);
    const script = resolve(step.run);
    return [isShell ? taken(script, folder) : taken(script, folder, `it is written for ${shell}`)];
  }
  const { uses = '' } = step;
  if (uses.startsWith('./')) {
    const inner =
      refusal === undefined
        ? compositeSteps(posix.join(uses, '.'), inputs, { ...scope, context })
        : undefined;
    return inner ?? [{ ...taken(uses, '.', 'it is an action with no known command'), isAction: true }];
  }
  const action = readAction(uses, inputs);
  if (!action) return [];
  const folder = inputs['working-directory'] ?? inputs.working_directory;
  const read =
    'script' in action ? taken(action.script, folder) : taken(uses.replace(/@.*/, ''), '.', action.refusal);
  return [{ ...read, isAction: true }];
}

function compositeSteps(folder: string, given: Record<string, string>, scope: StepScope): Step[] | undefined {
  if (
    scope.actions.includes(folder) ||
    scope.actions.length >= MAX_NESTED_ACTIONS ||
    --scope.budget.files < 0
  )
    return undefined;
  const file = ['action.yml', 'action.yaml']
    .map((name) => readYamlFile(scope.top, `${folder}/${name}`))
    .find(({ ok }) => ok);
  const action = compositeSchema.safeParse(file?.ok && file.value).data;
  if (!action) return undefined;
  const defaults = Object.entries(defaultInputs(action.inputs)).map(([name, value]) => [
    name,
    String(value ?? ''),
  ]);
  const inputs = { ...resolveAll(Object.fromEntries(defaults), scope.context), ...given };
  return readSteps(action.runs.steps, {
    ...scope,
    context: { ...scope.context, inputs, actionFolder: folder },
    defaults: {},
    actions: [...scope.actions, folder],
  });
}

/** GitHub expands nothing in a value, so only the workspace's path stays outside the quotes. */
function asWord(value: string): string {
  const parts = value.split(WORKSPACE).map((part) => part && shellQuote(part));
  return parts.join(`"${WORKSPACE}"`);
}
