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
