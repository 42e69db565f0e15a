import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Project } from './project.js';

const FIXTURES = fileURLToPath(new URL('../agents/fixtures', import.meta.url));

/**
 * Puts a `claude` on the project's PATH that runs `script`, with `$model` set and these functions:
 * `replay NAME` prints a recorded stream, `finish` does the item, and `first NAME` holds only once.
 */
export function standInClaude(project: Project, script: string, version = '1.0.0') {
  const program = `#!/bin/sh
[ "$1" = --version ] && { touch "$MARKS/version"; echo '${version} (Claude Code)'; exit; }
model=default
for argument; do case $argument in --model=*) model=\${argument#*=};; esac; done
echo "$SUPERVISE_ITEM $model" >> "$MARKS/launches"
# A recorded limit would have reset by now.
replay() { sed "s/\\(resetsAt.:\\)[0-9]*/\\1$(($(date +%s) + 7200))/" '${FIXTURES}'/claude-"$1".jsonl; }
finish() { echo "$model" > "$SUPERVISE_ITEM.txt"; replay done; exit; }
first() { mkdir "$MARKS/$1" 2> /dev/null; }
${script}
`;
  writeFileSync(join(project.bin, 'claude'), program, { mode: 0o755 });
}

export const CLAUDE_ALONE = { agent: 'claude', roles: { scheduler: 'off', reviewer: 'off' } };
