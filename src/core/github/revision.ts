import type { Item } from '../plan/item.js';
import type { Revision } from '../scheduler/events.js';
import type { MutableState, State } from '../state.js';
import { isIssuePlan } from './plan-name.js';

/**
 * The scheduler's revision, as far as a plan of issues can take it. The issues are the maintainers' to rewrite or
 * close, and the scheduler read them, so it may not add a command or relax a check either.
 */
export function sparingIssues({ plan }: State, revision: Revision, split?: string): Revision {
  if (!isIssuePlan(plan.path)) return revision;
  const isOwn = (id: string | undefined): boolean => plan.items.get(id ?? '')?.item.issue === undefined;
  const plain = (item: Item): Item => ({
    ...item,
    after: item.after.filter((id) => id !== split || isOwn(id)),
    verify: undefined,
    allow: [],
    agent: undefined,
  });
  return {
    add: revision.add.map(plain),
    replace: revision.replace
      .filter(({ was }) => isOwn(was.id))
      .map(({ was, item }) => ({ was, item: plain(item) })),
    remove: revision.remove.filter(({ id }) => isOwn(id)),
  };
}

/** A split issue stays, and comes after all of its parts, so that it is closed only once the whole is done. */
export function noteParts({ plan, github }: MutableState, split: string, parts: string[]): void {
  const whole = plan.items.get(split);
  const issue = whole?.item.issue ?? github.parts.get(split);
  if (issue === undefined) return;
  for (const part of parts) github.parts.set(part, issue);
  if (whole?.item.issue !== undefined) whole.blockedOn.push(...parts);
}
