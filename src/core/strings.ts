import { z } from 'zod';

/** Every string in an event says which kind it is, since only free text may be redacted. A test checks that. */
export const stringKinds = z.registry<{ kind: 'identifier' | 'free-text' }>();

/** A string that code compares or looks up: an id, a commit, a ref, a path. */
export const identifier: z.ZodString = z.string().register(stringKinds, { kind: 'identifier' });

/** A string that a person, a model or a command wrote, and that may therefore quote a secret. */
export const freeText: z.ZodString = z.string().register(stringKinds, { kind: 'free-text' });

/** A copy of `value` in which `change` has been applied to every string that its schema does not keep fixed. */
export function mapFreeText<Value>(
  schema: z.core.$ZodType,
  value: Value,
  change: (text: string) => string,
): Value {
  const map = (part: z.core.$ZodType | undefined, given: unknown): unknown => {
    if (!part || given === undefined || given === null) return given;
    const { def } = (part as z.core.$ZodTypes)._zod;
    switch (def.type) {
      case 'string':
        return typeof given === 'string' && stringKinds.get(part)?.kind !== 'identifier'
          ? change(given)
          : given;
      case 'array':
        return Array.isArray(given) ? given.map((member) => map(def.element, member)) : given;
      case 'object':
      case 'record':
        return Object.fromEntries(
          Object.entries(given).map(([key, member]) => [
            key,
            map(def.type === 'object' ? def.shape[key] : def.valueType, member),
          ]),
        );
      case 'union': {
        const matching = def.options.find((option) => z.safeParse(option, given).success);
        // A value that fits no option is redacted by each, so that a fault in it leaks nothing.
        return (matching ? [matching] : def.options).reduce<unknown>(
          (last, option) => map(option, last),
          given,
        );
      }
      default:
        return 'innerType' in def ? map(def.innerType, given) : given;
    }
  };
  return map(schema, value) as Value;
}
