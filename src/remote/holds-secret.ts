import { AUDIT_RULES } from '../core/attempts/findings.js';
import type { AttemptContext } from '../engine/context.js';

/** Whether an attempt's commit adds a key. Work that the audit has not passed must be asked this before it is pushed. */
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
