import { z } from 'zod';
import type { DeepReadonly } from '../base/deep-readonly.js';

export function event<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** The type of data that is in the journal. It never changes, so the state and later events may share it. */
export type Stored<Schema extends z.ZodType> = DeepReadonly<z.infer<Schema>>;
