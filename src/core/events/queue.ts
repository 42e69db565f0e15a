import { z } from 'zod';
import { setbackSchema, workSchema } from '../outcome.js';
import { event } from './define.js';

/** A commit, and the id of its tree without the plan file. Verdicts are kept by that key. */
export const pointSchema = z.object({ commit: z.string(), key: z.string() });
export type Point = z.infer<typeof pointSchema>;

const conflictSchema = z.object({
  onto: z.string(),
  files: z.array(z.string()),
  evidence: z.string(),
  /** Only lock files conflict, and a command can make those again. */
  isMechanical: z.boolean().optional(),
});
export type Conflict = z.infer<typeof conflictSchema>;

const builtSchema = z.union([
  z.object({ entry: z.string(), candidate: pointSchema }),
  z.object({ entry: z.string(), conflict: conflictSchema }),
]);
export type Built = z.infer<typeof builtSchema>;

const purposeSchema = z.enum(['line', 'batch', 'bisect', 'retest', 'goal', 'regression', 'fresh']);
export type GatePurpose = z.infer<typeof purposeSchema>;

const gateFailureSchema = setbackSchema.extend({ name: z.string(), inSetup: z.boolean() });
export type GateFailure = z.infer<typeof gateFailureSchema>;

export const gateResultSchema = z.discriminatedUnion('verdict', [
  z.object({
    verdict: z.literal('green'),
    /** Gates that failed, and that a goal has yet to make pass. */
    excused: z.array(z.string()).optional(),
    /** What its checkout had kept from earlier trees: paths under `keep`, and REUSED_SETUP. */
    reused: z.array(z.string()).optional(),
  }),
  z.object({ verdict: z.literal('red'), failure: gateFailureSchema }),
  z.object({ verdict: z.literal('cancelled') }),
]);
export type GateResult = z.infer<typeof gateResultSchema>;

const landingSchema = z.object({
  point: pointSchema,
  entries: z.array(z.string()),
  items: z.array(z.object({ item: z.string(), commit: z.string() })),
});
export type Landing = z.infer<typeof landingSchema>;

const relationSchema = z.enum(['on-line', 'ahead', 'rewritten']);
export type Relation = z.infer<typeof relationSchema>;

/** A person's resolution: `work` is the merge of `theirs`, as one commit on `base`. With none, `base` stands. */
export const offerSchema = z.object({ theirs: z.string(), base: z.string(), work: workSchema.optional() });
export type Offer = z.infer<typeof offerSchema>;

const gate = z.number();

export const queueEvents = [
  event('build-started', { onto: z.string(), entries: z.array(z.string()) }),
  event('candidates-built', { onto: z.string(), built: z.array(builtSchema) }),
  event('gate-started', {
    gate,
    purpose: purposeSchema,
    point: pointSchema,
    items: z.array(z.string()),
    host: z.string().optional(),
  }),
  event('gate-cancelled', { gate }),
  event('gate-ended', { gate, result: gateResultSchema }),
  event('gate-flaky', { name: z.string(), commit: z.string() }),
  event('entry-refused', {
    entry: z.string(),
    item: z.string().optional(),
    setback: setbackSchema,
    /** Absent when a gate refused it. */
    conflicts: z.array(z.string()).optional(),
    /** It goes to the resolver, and costs the item no attempt yet. */
    toResolver: z.boolean().optional(),
  }),
  event('resolver-asked', { item: z.string(), hint: z.string() }),
  /** With no item, it settles the conflict between the target and the line. */
  event('resolution-offered', { item: z.string().optional(), offer: offerSchema }),
  event('landing-started', { landing: landingSchema }),
  event('landed', { landing: landingSchema, tag: z.string().optional() }),
  /** The line could not move, so the candidates stay where they are. */
  event('line-unmoved', {}),
  event('target-moved', { commit: z.string().nullable(), relation: relationSchema }),
  event('join-started', { commit: z.string() }),
  event('target-joined', { commit: z.string(), point: pointSchema }),
  event('join-conflicted', { commit: z.string(), files: z.array(z.string()) }),
  event('target-followed', { commit: z.string() }),
  event('target-held', { commit: z.string(), reason: z.string() }),
] as const;
