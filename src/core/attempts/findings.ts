import { z } from 'zod';
import { didYouMean } from '../../base/did-you-mean.js';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

export const AUDIT_RULES = [
  'protected-path',
  'conflict-marker',
  'placeholder',
  'test-removal',
  'test-skip',
  'gate-weakening',
  'secret',
  'huge-file',
  'dependency-folder',
  'incomplete-audit',
  'ignored-source',
  'outside-link',
  'nested-repository',
  'undone-work',
  'notes-only',
  'test-change',
  'suppression',
] as const;

export type AuditRule = (typeof AUDIT_RULES)[number];

export const findingSchema = z.object({
  rule: z.enum(AUDIT_RULES),
  /** From the top of the repository; `.` for the diff as a whole. */
  path: identifier,
  /** In the new file, or in the old one for something that was removed. */
  line: z.number().int().positive().optional(),
  /** Never holds a secret's value. */
  message: freeText,
  /** A certain finding refuses the attempt. The others go to the reviewer and the report. */
  isCertain: z.boolean(),
  /** It is put to a reviewer before the work can land. The others are listed when the run ends. */
  isReviewed: z.boolean().optional(),
});

export type Finding = Stored<typeof findingSchema>;

/** `src/a.ts:12: a conflict marker is left (conflict-marker)`. */
export function describeFinding({ rule, path, line, message }: Finding): string {
  const place = line === undefined ? path : `${path}:${line}`;
  return `${path === '.' ? '' : `${place}: `}${message} (${rule})`;
}

/** `where` starts the message: a flag, or an item. */
export function requireAuditRules(names: readonly string[], where: string): void {
  const unknown = names.find((name) => !AUDIT_RULES.some((rule) => rule === name));
  if (unknown === undefined) return;
  throw new UserError(
    `${where} names the unknown audit rule "${oneLine(unknown)}"`,
    `${didYouMean(unknown, AUDIT_RULES)}The rules are ${AUDIT_RULES.join(', ')}.`,
  );
}
