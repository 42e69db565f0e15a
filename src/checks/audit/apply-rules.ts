import { oneLine } from '../../base/text.js';
import type { AuditRule, Finding } from '../../core/attempts/findings.js';
import type { FileChange } from './diff.js';
import type { GateSteps } from './gates/follow-gates.js';
import { conflictMarkers } from './rules/conflict-marker.js';
import { dependencyFolders } from './rules/dependency-folder.js';
import { weakenedGates } from './rules/gate-weakening.js';
import { hugeFiles } from './rules/huge-file.js';
import { placeholders } from './rules/placeholder.js';
import { protectedPaths } from './rules/protected-path.js';
import { credentialPatterns, knownSecrets, redact } from './rules/secret.js';
import { removedTests } from './rules/test-removal.js';
import { skippedTests } from './rules/test-skip.js';
import { languageOf, MAX_SOURCE_BYTES } from './source/source.js';

export interface RuleInputs {
  changes: FileChange[];
  steps: GateSteps;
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

  return [
    unlessAllowed('protected-path', () => protectedPaths(changes, protect)),
    unlessAllowed('conflict-marker', conflictMarkers),
    unlessAllowed('placeholder', placeholders),
    unlessAllowed('test-removal', removedTests),
    unlessAllowed('test-skip', skippedTests),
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

function unreadParts(changes: FileChange[], unread: string | undefined): Finding[] {
  const gap = (path: string, message: string): Finding => ({
    rule: 'incomplete-audit',
    path,
    message,
    isCertain: false,
  });
  return [
    ...(unread === undefined ? [] : [gap('.', unread)]),
    ...changes
      .filter(({ path, after }) => after && after.sizeBytes > MAX_SOURCE_BYTES && languageOf(path))
      .map(({ path }) => gap(path, 'this file is too large to check for placeholders and tests')),
  ];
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
