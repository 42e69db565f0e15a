import { slug } from '../core/plan/item.js';

/** Ids go in commit trailers and in comma-separated lists. */
export function isValidId(id: string): boolean {
  return /^[^\s\p{Cc}\p{Cs}\p{Bidi_Control},`]+$/u.test(id);
}

export function validId(id: string): string {
  return isValidId(id) ? id : slug(id);
}

/** Hands out `base`, `base-2`, `base-3`… like `freeId`, but in linear time when one base repeats. */
export function uniqueIdGenerator(reserved: Iterable<string>): (base: string) => string {
  const taken = new Set(reserved);
  const repeats = new Map<string, number>();
  return (base) => {
    let repeat = repeats.get(base) ?? 1;
    let id = base;
    while (taken.has(id)) id = `${base}-${++repeat}`;
    repeats.set(base, repeat);
    taken.add(id);
    return id;
  };
}

interface IdInputs {
  title: string;
  explicitId?: string;
  /** A number or code before the title. */
  label?: string;
}

/**
 * Call the result once for each of `all`, in order. It returns the explicit id, or a free one from the label or
 * title.
 */
export function idAssigner(all: IdInputs[]): (inputs: IdInputs) => string {
  const nextId = uniqueIdGenerator(all.flatMap(({ explicitId }) => explicitId ?? []));
  return ({ explicitId, label, title }) => explicitId ?? nextId(label ?? slug(title));
}
