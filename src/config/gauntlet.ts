import { z } from 'zod';
import { UserError } from '../base/user-error.js';
import type { Gauntlet, Piece } from '../core/gauntlet/spec.js';
import { refuseEmptyKeys } from './empty-keys.js';
import { explain, textOf } from './file.js';
import { count, list, scalar, section, shellLine, text } from './values.js';
import { readYaml } from './yaml.js';

const MAX_PIECES = 100;
const MAX_QUESTIONS = 30;

const number = scalar('a number', (typed) =>
  typed !== '' && Number.isFinite(Number(typed)) ? Number(typed) : undefined,
);

const bound = section({ min: number.optional(), max: number.optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, '"min", "max" or both')
  .refine(({ min, max }) => min === undefined || max === undefined || min <= max, '"min" at or below "max"');

const questions = list(text('a question')).refine(
  ({ length }) => length >= 1 && length <= MAX_QUESTIONS,
  `from 1 to ${MAX_QUESTIONS} questions`,
);

const piece = section({
  id: scalar('one word of letters, digits, "-" and "_"', (typed) =>
    /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,47}$/u.test(typed) ? typed : undefined,
  ),
  goal: text('what the builder is to make'),
  bar: section({
    shows: text('what the reference should show'),
    capture: text('a shell line that captures the real reference (a description is no bar)'),
    sha256: scalar('64 hex digits', (typed) =>
      /^[\da-f]{64}$/i.test(typed) ? typed.toLowerCase() : undefined,
    ).optional(),
  }),
  capture: shellLine,
  questions: questions.optional(),
  measure: shellLine.optional(),
  metrics: z.record(z.string(), bound, '"name: {min, max}" pairs').prefault({}),
  touches: list(text('a glob')).prefault([]),
});

const fileSchema = section({
  pieces: z
    .array(piece, 'a list of pieces')
    .min(1, 'at least one piece')
    .max(MAX_PIECES, `at most ${MAX_PIECES} pieces`),
  questions: questions.optional(),
  rounds: count(1, 100).default(6),
  confirm: list(text('the name of an agent')).prefault([]),
  protect: list(text('a glob')).prefault([]),
});

/** `name` is what messages call the file at `path`. */
export function readGauntlet(path: string, name: string): Omit<Gauntlet, 'file'> {
  const yaml = readYaml(textOf(path, name), name);
  const { data, error } = fileSchema.safeParse(yaml.data);
  if (!data) throw explain(error.issues, yaml);
  refuseEmptyKeys(fileSchema, yaml, data);
  const { questions: shared, ...rest } = data;

  const ids = data.pieces.map(({ id }) => id.toLowerCase());
  const pieces = data.pieces.map(({ questions = shared, ...typed }, index): Piece => {
    const refuse = (problem: string, remedy: string): UserError =>
      new UserError(`${yaml.locate(['pieces', index]).place}: the piece ${typed.id} ${problem}`, remedy);
    const hasMetrics = Object.keys(typed.metrics).length > 0;
    if (ids.indexOf(typed.id.toLowerCase()) < index) throw refuse('has the id of another', 'Rename one.');
    if (!questions) throw refuse('has no questions', 'Add "questions" to it, or at the top for all pieces.');
    if (hasMetrics && typed.measure === undefined)
      throw refuse('has metrics that nothing measures', 'Add "measure": a line that prints them as JSON.');
    if (!hasMetrics && typed.measure !== undefined)
      throw refuse('is measured against no bounds', 'Add "metrics", such as {bytes: {max: 1000}}.');
    return { ...typed, questions };
  });
  return { ...rest, kind: 'gauntlet', pieces };
}
