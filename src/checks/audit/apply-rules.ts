import { oneLine } from '../../base/text.js';
import type { AuditRule, Finding } from '../../core/attempts/findings.js';
import type { FileChange } from './diff.js';
import type { GateSteps } from './gates/follow-gates.js';
import { conflictMarkers } from './rules/conflict-marker.js';
import { dependencyFolders } from './rules/dependency-folder.js';
import { weakenedGates } from './rules/gate-weakening.js';
import { hugeFiles } from './rules/huge-file.js';
import { unreadParts } from './rules/incomplete-audit.js';
import { placeholders } from './rules/placeholder.js';
import { protectedPaths } from './rules/protected-path.js';
import { credentialPatterns, knownSecrets, redact } from './rules/secret.js';
import { suppressions } from './rules/suppression.js';
import { changedTests } from './rules/test-change.js';
import { removedTests } from './rules/test-removal.js';
import { skippedTests } from './rules/test-skip.js';
import type { TestCase } from './source/test-cases.js';

export interface RuleInputs {
  changes: FileChange[];
  steps: GateSteps;
  /** Tests in unchanged files that may be duplicates of deleted ones. */
  untouchedTests?: TestCase[];
  protect: string[];
  allow: string[];
  secrets: string[];
  allowableSecrets?: string[];
  /** Why some of the diff is missing from `changes`. */
  unread?: string;
}

const MAX_FINDINGS_PER_RULE = 10;
const MAX_MESSAGE_CHARACTERS = 300;

/** Each rule's findings up to a limit, the certain ones first. */
export function applyRules(inputs: RuleInputs): Finding[] {
  const { changes, steps, protect, allow, secrets, allowableSecrets = [], unread } = inputs;
  const unlessAllowed = (rule: AuditRule, find: (changes: FileChange[]) => Finding[]): Finding[] =>
    allow.includes(rule) ? [] : find(changes);

  const removals = removedTests(changes, inputs.untouchedTests);
  const skips = skippedTests(changes);

  return [
    unlessAllowed('protected-path', () => protectedPaths(changes, protect)),
    unlessAllowed('conflict-marker', conflictMarkers),
    unlessAllowed('placeholder', placeholders),
    unlessAllowed('test-removal', () => removals),
    unlessAllowed('test-skip', () => skips),
    unlessAllowed('test-change', () => changedTests(changes, [...removals, ...skips])),
    unlessAllowed('suppression', suppressions),
    unlessAllowed('gate-weakening', () => weakenedGates(changes, steps)),
    [
      ...knownSecrets(changes, secrets, allowableSecrets, allow.includes('secret')),
      ...unlessAllowed('secret', credentialPatterns),
    ],
    unlessAllowed('huge-file', hugeFiles),
    unlessAllowed('dependency-folder', dependencyFolders),
    unlessAllowed('incomplete-audit', () => unreadParts(changes, unread)),
  ]
    .flatMap(limitFindings)
    .sort(certainFirst)
    .map((finding) => ({
      ...finding,
      path: redact(finding.path, secrets),
      message: oneLine(redact(finding.message, secrets), MAX_MESSAGE_CHARACTERS),
    }));
}

function limitFindings(findings: Finding[]): Finding[] {
  const left = findings.length - MAX_FINDINGS_PER_RULE;
  return findings
    .toSorted(certainFirst)
    .slice(0, MAX_FINDINGS_PER_RULE)
    .map((finding, index) =>
      left > 0 && index === MAX_FINDINGS_PER_RULE - 1
        ? { ...finding, message: `${finding.message}; and ${left} more of this rule` }
        : finding,
    );
}

function certainFirst(a: Finding, b: Finding): number {
  return Number(b.isCertain) - Number(a.isCertain);
}
