import { z } from 'zod';
import { didYouMean } from '../base/did-you-mean.js';

// Every scalar arrives as the text that was typed, from the file and from flags alike.
// What `meta` holds is for the JSON Schema.
// An issue's message says what was expected; for an unknown key it is the remedy.

const MS_PER_UNIT: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const BYTES_PER_UNIT: Record<string, number> = { b: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30, tb: 2 ** 40 };
/** Node fires a longer timer at once. */
const MAX_DURATION_MS = 24 * 86_400_000;

export function scalar<Value>(
  expected: string,
  parse: (typed: string) => Value | undefined,
): z.ZodType<Value> {
  return z
    .string(expected)
    .transform((typed, context) => {
      const value = parse(typed.trim());
      if (value === undefined) context.issues.push({ code: 'custom', message: expected, input: typed });
      return value ?? z.NEVER;
    })
    .describe(expected);
}

export function text(expected: string): z.ZodType<string> {
  return scalar(expected, (typed) => (typed === '' || typed.includes('\0') ? undefined : typed));
}

export const shellLine = text('a shell line (in quotes if it holds ": " or starts with a symbol)');

export const INNER_PATH = 'a path or glob inside the repository, such as .env';

/** It may start with `../`, which `requireInsideRepository` checks once the project's folder is known. */
export const innerPath = scalar(INNER_PATH, (typed) =>
  typed === '' || /^\/|^~\/|(^|\/)\.\.(\/|$)|\0/.test(typed.replace(/^!?(\.\.\/)+(?=.)/, ''))
    ? undefined
    : typed,
);

export const variables = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/),
  z.string('text'),
  '"NAME: value" pairs of variables',
);

export const yesOrNo = scalar('true or false', (typed) =>
  /^(true|on|false|off)$/i.test(typed) ? /^(true|on)$/i.test(typed) : undefined,
).meta({ type: ['boolean', 'string'] });

export function count(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return scalar(`a whole number ${range}`, (typed) => {
    const value = numberIn(typed);
    return Number.isInteger(value) && value >= min && value <= max ? value : undefined;
  }).meta({ type: ['integer', 'string'], minimum: min, maximum: max, pattern: '^[0-9]' });
}

export function dollars({ mayBeZero }: { mayBeZero: boolean }): z.ZodType<number> {
  return scalar(`US dollars${mayBeZero ? '' : ' above 0'}, such as 2.50`, (typed) => {
    const value = numberIn(typed.replace(/^\$/, ''));
    return Number.isFinite(value) && (mayBeZero || value > 0) ? value : undefined;
  });
}

export function durationMs(minMs = 1): z.ZodType<number> {
  return scalar(`a duration from ${minMs}ms to 24d, such as 500ms, 90s, 30m or 12h`, (typed) => {
    const ms = quantity(typed, MS_PER_UNIT);
    return ms >= minMs && ms <= MAX_DURATION_MS ? ms : undefined;
  });
}

export const sizeBytes = scalar('a size, such as 64KB, 256MB or 8GB', (typed) => {
  const bytes = quantity(typed.replace(/ib$/i, 'b'), BYTES_PER_UNIT);
  return bytes >= 1 ? bytes : undefined;
});

/** One value stands for a list of one. */
export function list<Value>(element: z.ZodType<Value>): z.ZodType<Value[]> {
  return z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(element, 'a list'))
    .meta({ oneStandsForList: true });
}

export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `${didYouMean(issue.keys[0] ?? '', keys)}The keys here are ${keys.join(', ')}.`
        : `"key: value" pairs (${keys.join(', ')})`,
  });
}

/** Lets `value` stand for `{key: value}`. */
export function shorthand<Value>(key: string, longForm: z.ZodType<Value>): z.ZodType<Value> {
  return z
    .preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), longForm)
    .meta({ shorthandFor: key });
}

/** Unlike a union, it reports the faults of the one form that was meant. */
export function orWord<Value>(
  word: z.ZodType<string>,
  longForm: z.ZodType<Value>,
): z.ZodType<Value | string> {
  const { $schema: _, ...published } = z.toJSONSchema(longForm, { io: 'input', target: 'draft-7' });
  return z
    .unknown()
    .transform((value, context) => {
      const { data, error } = (typeof value === 'string' ? word : longForm).safeParse(value);
      context.issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
      return data ?? z.NEVER;
    })
    .meta({ anyOf: [{ type: 'string' }, published] });
}

/** Reads "off", and what YAML 1.1 tools rewrite it to, as null. */
export function orOff<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  const isOff = (value: unknown): boolean => typeof value === 'string' && /^(off|false)$/i.test(value);
  return z.preprocess((value) => (isOff(value) ? null : value), schema.nullable());
}

function numberIn(typed: string): number {
  return /^\d[\d_]*(\.\d+)?(e\+?\d+)?$/i.test(typed) ? Number(typed.replaceAll('_', '')) : Number.NaN;
}

/** The sum of parts such as `1h 30m`, or NaN. */
function quantity(typed: string, units: Record<string, number>): number {
  let total = 0;
  const rest = typed
    .toLowerCase()
    .replace(/(\d+(?:\.\d+)?) ?([a-z]{1,2}) ?/gy, (_, amount: string, unit: string) => {
      total += Number(amount) * (units[unit] ?? Number.NaN);
      return '';
    });
  return typed !== '' && rest === '' ? Math.round(total) : Number.NaN;
}
