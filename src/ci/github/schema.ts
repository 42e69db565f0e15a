import { z } from 'zod';
import { mapping, scalar } from '../yaml-file.js';

const values = z.record(z.string(), scalar.catch('')).catch({});
const defaults = z
  .object({ run: z.object({ shell: z.string().optional(), 'working-directory': scalar.optional() }) })
  .transform(({ run }) => run)
  .catch({});

const step = z.object({
  id: scalar.optional(),
  name: scalar.optional().catch(undefined),
  if: scalar.optional(),
  run: scalar.optional(),
  uses: z.string().optional(),
  with: values,
  env: values,
  shell: z.string().optional(),
  'working-directory': scalar.optional(),
  'continue-on-error': scalar.optional(),
});

export const jobSchema = z.object({
  name: scalar.optional().catch(undefined),
  if: scalar.optional(),
  needs: z
    .union([z.string(), z.array(z.string())])
    .transform((needs) => [needs].flat())
    .catch([]),
  'runs-on': z.unknown().optional(),
  'continue-on-error': scalar.optional(),
  environment: z.unknown().optional(),
  strategy: z.object({ matrix: z.unknown().optional() }).catch({}),
  services: z
    .record(z.string(), z.union([z.string(), z.object({ image: z.string(), env: values })]))
    .catch({}),
  env: values,
  defaults,
  steps: z.array(step).default([]),
  uses: z.string().optional(),
  with: mapping.catch({}),
});

const inputs = z.record(z.string(), z.object({ default: z.unknown().optional() }).catch({})).catch({});

export const workflowSchema = z.object({
  on: z.union([
    z.string().transform((event) => ({ [event]: null })),
    z.array(z.string()).transform((events) => Object.fromEntries(events.map((event) => [event, null]))),
    mapping,
  ]),
  env: values,
  defaults,
  jobs: mapping,
});

export const callSchema = z.object({ inputs }).catch({ inputs: {} });

export const compositeSchema = z.object({
  inputs,
  runs: z.object({ using: z.literal('composite'), steps: z.array(step) }),
});

export type WorkflowStep = z.infer<typeof step>;
export type WorkflowJob = z.infer<typeof jobSchema>;
export type Workflow = z.infer<typeof workflowSchema>;
export type RunDefaults = z.infer<typeof defaults>;

export function defaultInputs(declared: z.infer<typeof inputs>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(declared).map(([name, input]) => [name, input.default]));
}
