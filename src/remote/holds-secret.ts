import { AUDIT_RULES } from '../core/attempts/findings.js';
import type { AttemptContext } from '../engine/context.js';

/** Whether an attempt's commit adds a key. Check this before pushing work that has not passed the audit. */
export async function holdsSecret(
  { auditor, repository, secrets }: AttemptContext,
  commit: string,
): Promise<boolean> {
  const findings = await auditor.audit({
    git: repository.git,
    base: await repository.git.run(['rev-parse', `${commit}^`]),
    commit,
    protect: [],
    allow: AUDIT_RULES.filter((rule) => rule !== 'secret'),
    gates: [],
    secrets,
  });
  return findings.some(({ isCertain }) => isCertain);
}
