import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import { holds, UNKNOWN } from '../github/expression.js';
import type { Trigger } from '../job.js';

export type Variables = Record<string, string>;

export const rulesSchema = z.array(
  z.object({ if: z.string().optional(), when: z.string().optional(), allow_failure: z.unknown().optional() }),
);
export const refsSchema = z.union([
  z.array(z.string()).transform((refs) => ({ refs, variables: undefined })),
  z.object({ refs: z.array(z.string()).optional(), variables: z.array(z.string()).optional() }),
]);
type Rule = z.infer<typeof rulesSchema>[number];
type Refs = z.infer<typeof refsSchema>;

const OPERAND = String.raw`\$\{?\w+\}?|"[^"]*"|'[^']*'|null|/(?:\\.|[^/\\])*/[a-z]*`;
const COMPARISON = new RegExp(`(${OPERAND})(?:\\s*([=!][=~])\\s*(${OPERAND}))?`, 'g');
/** Variables that every pipeline has, with a value that is not known here. */
const ALWAYS_SET = /^(CI_(PROJECT|SERVER)_\w+|GITLAB_USER_\w+)$/;
const MATCH_TIMEOUT_MS = 1000;

const COMMON = {
  CI: 'true',
  GITLAB_CI: 'true',
  CI_DEFAULT_BRANCH: 'main',
  CI_COMMIT_MESSAGE: 'change',
  CI_COMMIT_TITLE: 'change',
};
const MERGE_REQUEST = {
  ...COMMON,
  CI_PIPELINE_SOURCE: 'merge_request_event',
  CI_MERGE_REQUEST_ID: '1',
  CI_MERGE_REQUEST_IID: '1',
  CI_MERGE_REQUEST_EVENT_TYPE: 'detached',
  CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'change',
  CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
  CI_COMMIT_REF_NAME: 'change',
};

/** The predefined variables of each pipeline that counts. A merge request also shows its branch's pipeline. */
export function pipelinesFor(trigger: Trigger): Variables[] {
  const branches = trigger === 'push' ? ['change', 'main', 'master'] : ['change'];
  const pushes = branches.map((branch) => ({
    ...COMMON,
    CI_PIPELINE_SOURCE: 'push',
    CI_COMMIT_BRANCH: branch,
    CI_COMMIT_REF_NAME: branch,
  }));
  return [MERGE_REQUEST, ...pushes];
}

/** The first rule that matches. Any path may change, so `changes` and `exists` always do. */
export function matchingRule(rules: Rule[], variables: Variables): Rule | undefined {
  return rules.find((rule) => rule.if === undefined || conditionHolds(rule.if, variables));
}

/** Whether an `only` or an `except` names this pipeline, in each of the ways that it uses. */
export function matchesOf({ refs, variables: conditions }: Refs, variables: Variables): boolean[] {
  const branch = variables.CI_COMMIT_BRANCH;
  const isNamed = (ref: string): boolean =>
    branch === undefined
      ? ref === 'merge_requests'
      : ['branches', 'pushes', branch].includes(ref) || matches(branch, ref);
  return [
    refs?.some((ref) => isNamed(ref.replace(/@.*/, ''))),
    conditions?.some((each) => conditionHolds(each, variables)),
  ].filter((answer) => answer !== undefined);
}

/** Once each comparison is a truth value, what is left has the syntax of GitHub's expressions. */
function conditionHolds(condition: string, variables: Variables): boolean {
  const valueFrom = (operand: string): string | null => {
    if (operand.startsWith('$')) return variables[operand.replace(/\W/g, '')] ?? null;
    return operand === 'null' ? null : operand.replace(/^["']|["']$/g, '');
  };
  const decided = condition.replace(
    COMPARISON,
    (_, left: string, operator: string | undefined, right: string) => {
      // Such a test keeps forks from running a job.
      if (ALWAYS_SET.test(left.replace(/\W/g, ''))) return String(!operator?.startsWith('!'));
      if (operator === undefined) return String(Boolean(valueFrom(left)));
      const [a, b] = [valueFrom(left), valueFrom(right)];
      return String(
        (operator.endsWith('~') ? matches(a ?? '', b ?? '') : a === b) === operator.startsWith('='),
      );
    },
  );
  return holds(decided, () => UNKNOWN) === true;
}

function matches(text: string, literal: string): boolean {
  const [, source, flags] = /^\/(.*)\/([a-z]*)$/s.exec(literal) ?? [];
  if (source === undefined) return false;
  try {
    // GitLab's engine never backtracks, so a pattern that is harmless there could take for ever here.
    return (
      runInNewContext(
        'pattern.test(text)',
        { pattern: new RegExp(source, flags), text },
        { timeout: MATCH_TIMEOUT_MS },
      ) === true
    );
  } catch {
    return false;
  }
}
