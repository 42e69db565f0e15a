import type { z } from 'zod';
import { ALL_LIMITS, type Limit, type Limits } from './limit-table.js';
import { count, dollars, durationMs, section, sizeBytes } from './values.js';
export const limitsSchema: z.ZodType<Limits> = section(
  Object.fromEntries(ALL_LIMITS.map((limit) => [limit.setting, withDefault(limit)])),
).transform(
  (typed) => Object.fromEntries(ALL_LIMITS.map(({ field, setting }) => [field, typed[setting]])) as Limits,
);

export function schemaOfLimit({ type, min = 1 }: Limit): z.ZodType<number> {
  switch (type) {
    case 'count':
      return count(min);
    case 'duration':
      return durationMs(min);
    case 'size':
      return sizeBytes;
    case 'dollars':
      return dollars({ mayBeZero: false });
  }
}

function withDefault(limit: Limit): z.ZodType<number | undefined> {
  const schema = schemaOfLimit(limit);
  if (limit.default === undefined) return schema.optional();
  return typeof limit.default === 'number' ? schema.default(limit.default) : schema.prefault(limit.default);
}
