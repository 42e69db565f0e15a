import { plural } from '../../base/text.js';
import type { AssignedAttempt, Assignment } from '../../core/attempts/assignment.js';
import { describeFinding } from '../../core/attempts/findings.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { AttemptContext } from '../context.js';
import { allowableSecrets } from '../secrets/find-secrets.js';

/** Undefined if the audit refuses nothing. Uncertain findings are journalled, for the reviewer and the report. */
export async function auditAttempt(
  context: AttemptContext,
  { attempt, assignment }: AssignedAttempt,
): Promise<Outcome | undefined> {
  const { auditor, repository, settings, recorder } = context;
  const inDiff = !attempt.work
    ? []
    : await auditor.audit({
        git: repository.git,
        base: attempt.base,
        commit: attempt.work.commit,
        protect: settings.protect,
        allow: allowedRules(context, assignment),
        gates: [
          ...settings.gates.map(({ run }) => run),
          settings.precheck,
          settings.goal?.until,
          settings.regression?.run,
        ].filter((line) => line !== undefined),
        folder: settings.folder,
        // The commit's trailer holds the item's id, so no part of that can be kept secret.
        secrets: context.secrets.filter((value) => !attempt.item.includes(value)),
        allowableSecrets: allowableSecrets(repository.root, context.copies),
      });
  const findings = [...(attempt.findings ?? []), ...inDiff];
  const refusals = findings.filter(({ isCertain }) => isCertain).map(describeFinding);
  const [first] = refusals;
  if (first !== undefined) {
    const more = refusals.length > 1 ? `, and ${plural(refusals.length - 1, 'other')}` : '';
    return {
      kind: 'failed',
      reason: `the audit refused ${first}${more}`,
      evidence: (more && refusals.join('\n')) || undefined,
    };
  }
  const hasReviewer = settings.juries.reviewer.length > 0;
  const doubts = hasReviewer ? findings.map((finding) => ({ ...finding, isReviewed: true })) : findings;
  if (doubts.length > 0) recorder.record({ type: 'audit-doubted', attempt: attempt.id, findings: doubts });
  return undefined;
}

export function allowedRules({ settings }: AttemptContext, { item, allowed }: Assignment): string[] {
  return [...settings.allow, ...item.allow, ...allowed];
}
