import type { Finding } from '../../core/attempts/findings.js';
import { applyRules } from './apply-rules.js';
import { commitReader } from './commit-reader.js';
import { diffArgs, LIST_CONTENTS, LIST_NAMES, parseDiff } from './diff.js';
import { followGates } from './gates/follow-gates.js';
import { possibleDuplicates } from './possible-duplicates.js';
import { GitTimeoutError, MAX_OUTPUT_MB, readGit } from './read-git.js';
import type { AuditTask } from './task.js';

/** What a pool thread does. Undefined when git ran out of time. */
export default async function audit(task: AuditTask): Promise<Finding[] | undefined> {
  try {
    const { output, isCutShort } = task.diff
      ? { output: Buffer.from(task.diff), isCutShort: false }
      : await readGit(task, diffArgs(task.scope === 'contents' ? LIST_CONTENTS : LIST_NAMES, task));
    const changes = parseDiff(output);
    const unread =
      task.scope === 'names'
        ? 'the audit ran out of time, and checked only the names of the files'
        : isCutShort
          ? `the changed files hold more than ${MAX_OUTPUT_MB} MB, and only their names were checked past that`
          : undefined;
    const gates = unread === undefined ? task.gates : [];
    const base = commitReader(task, task.base);
    const steps = await followGates(gates, changes, base.read, base.list, task.folder);
    const untouchedTests = task.allow.includes('test-removal')
      ? []
      : await possibleDuplicates(task, changes, base);
    return applyRules({ ...task, changes, steps, untouchedTests, unread });
  } catch (error) {
    if (error instanceof GitTimeoutError) return undefined;
    throw error;
  }
}
