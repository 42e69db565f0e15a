import type { Item } from '../plan/item.js';

const PREFIX = 'github:';

/** The label in `github:LABEL`. Undefined for the name of a plan file. */
export function labelOf(plan: string | undefined): string | undefined {
  return plan?.startsWith(PREFIX) ? plan.slice(PREFIX.length).trim() : undefined;
}

export function isIssuePlan(plan: string | undefined): boolean {
  return labelOf(plan) !== undefined;
}

export function idOfIssue(number: number): string {
  return `issue-${number}`;
}

/** How a commit names the item's issue: `#12`, or `owner/name#12`. */
export function referenceTo({ issue, issueRepository = '' }: Item): string | undefined {
  return issue === undefined ? undefined : `${issueRepository}#${issue}`;
}
