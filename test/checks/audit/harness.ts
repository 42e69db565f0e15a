import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { AuditRequest } from '../../../src/checks/audit/task.js';
import auditOnThisThread from '../../../src/checks/audit/worker.js';
import { Git } from '../../../src/git/git.js';

/** By path. `null` deletes a file; an object gives it another mode, such as a link's. */
export type Files = Record<string, string | null | { mode: string; text: string }>;

const folder = mkdtempSync(join(tmpdir(), 'supervise-audit-'));
export const git = Git.at(folder, { PATH: '/usr/bin:/bin', HOME: folder, GIT_CONFIG_NOSYSTEM: '1' });
await git.run(['init', '--quiet']);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let count = 0;

/** A request to audit two real commits: `before`, and `after` on top of it. */
export function requestFor(before: Files, after: Files, options: Partial<AuditRequest> = {}): AuditRequest {
  const [base, commit] = [`refs/heads/base-${++count}`, `refs/heads/work-${count}`];
  const quoted = (path: string) => JSON.stringify(path);
  const edits = (files: Files) =>
    Object.entries(files).map(([path, file]) => {
      if (file === null) return `D ${quoted(path)}\n`;
      const { mode, text } = typeof file === 'string' ? { mode: '100644', text: file } : file;
      return `M ${mode} inline ${quoted(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
    });
  const header = (ref: string) => `commit ${ref}\ncommitter Test <test@example.com> 0 +0000\ndata 0\n`;
  const input = [header(base), ...edits(before), header(commit), `from ${base}\n`, ...edits(after)].join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: git.cwd, env: git.env, input });
  return { git, base, commit, protect: [], allow: [], gates: [], secrets: [], ...options };
}

export function audit(before: Files, after: Files, options?: Partial<AuditRequest>) {
  const request = requestFor(before, after, options);
  const { cwd, env } = request.git;
  return auditOnThisThread({ ...request, cwd, env, scope: 'contents', gitDeadlineMs: Date.now() + 100_000 });
}

/** A title, the files before and after, and `refused PLACE`, `doubted PLACE` or `clean`. */
export type Row = [string, Files, Files, string, Partial<AuditRequest>?];

/** Each row gives its verdict under this rule, and nothing under any other. */
export function testRule(rule: string, rows: Row[]) {
  for (const [title, before, after, verdict, options] of rows) {
    test(`${rule}: ${title}: ${verdict}`, async () => {
      const found = (await audit(before, after, options)).map(
        (finding) =>
          `${finding.rule} ${finding.isCertain ? 'refused' : 'doubted'} ${finding.path}${finding.line ? `:${finding.line}` : ''}`,
      );
      expect(found).toEqual(verdict === 'clean' ? [] : [`${rule} ${verdict}`]);
    });
  }
}
