import { slug } from '../core/plan/item.js';

/** Ids go in commit trailers and in comma-separated lists. */
export function isValidId(id: string): boolean {
  return /^[^\s\p{Cc}\p{Cs}\p{Bidi_Control},`]+$/u.test(id);
}

export function validId(id: string): string {
  return isValidId(id) ? id : slug(id);
}

/** Hands out `base`, `base-2`, `base-3`… like `freeId`, but in linear time when one base repeats. */
export function idDispenser(reserved: Iterable<string>): (base: string) => string {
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

interface Named {
  title: string;
  explicitId?: string;
  /** A number or code before the title. */
  label?: string;
}

/** Gives each of `all`, asked once and in order, its own id or a free one from its label or title. */
export function namer(all: Named[]): (named: Named) => string {
  const nextId = idDispenser(all.flatMap(({ explicitId }) => explicitId ?? []));
  return ({ explicitId, label, title }) => explicitId ?? nextId(label ?? slug(title));
}
