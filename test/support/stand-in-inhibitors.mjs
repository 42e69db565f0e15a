import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Keeps a run from taking a sleep lock on the real machine. Like the real ones, these run the command after their options. */
export function writeStandInInhibitors(bin, first = '') {
  const script = `#!/bin/sh\n${first}\nwhile case $1 in -*) true ;; *) false ;; esac; do shift; done\nexec "$@"\n`;
  for (const name of ['caffeinate', 'systemd-inhibit'])
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  return bin;
}
