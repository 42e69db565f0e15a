import { z } from 'zod';

export const verdictSchema = z.object({ pass: z.boolean(), reason: z.string() });

export function majorityOf(jurors: number): number {
  return Math.floor(jurors / 2) + 1;
}

/**
 * Whether a majority of the whole jury is in favour, so a juror who gave no usable answer counts against.
 * Undefined while the jurors that have not been `asked` could decide it.
 */
export function tally({
  inFavour,
  asked,
  jurors,
}: {
  inFavour: number;
  asked: number;
  jurors: number;
}): boolean | undefined {
  if (inFavour >= majorityOf(jurors)) return true;
  return inFavour + jurors - asked >= majorityOf(jurors) ? undefined : false;
}
