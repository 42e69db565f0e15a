import { UserError } from '../base/user-error.js';
import { labelOf } from '../core/github/plan-name.js';
import { list, scalar, section } from './values.js';

const login = scalar('a GitHub login, such as maintainer or renovate[bot]', (typed) =>
  /^@?[A-Za-z\d][\w-]*(\[bot\])?$/.test(typed) ? typed.replace(/^@/, '') : undefined,
);

export const githubSchema = section({ trust: list(login).prefault([]) });

/** `github:LABEL` as it is, and any other plan through `absolute`. */
export function locatePlan(plan: string, absolute: (path: string) => string): string {
  const label = labelOf(plan);
  if (label === undefined) return absolute(plan);
  if (label === '')
    throw new UserError(
      'the plan github: names no label',
      'Name the label of the issues: --plan github:ready',
    );
  return `github:${label}`;
}
