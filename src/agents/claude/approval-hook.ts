// Claude runs this program where it would ask a person. If it prints nothing, the call is denied.
import { readFileSync } from 'node:fs';
import { isApproved } from './approval.js';

if (isApproved(JSON.parse(readFileSync(0, 'utf8')), process.argv[2] ?? process.cwd())) {
  const decision = { behavior: 'allow' };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } }));
}
